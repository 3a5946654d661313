import {memoize} from '../base/memo.ts';
import type {Node} from './records.ts';
import {labelOf} from './selector.ts';

export const hostnameLabel = 'kubernetes.io/hostname';
export const osLabel = 'kubernetes.io/os';
export const zoneLabel = 'topology.kubernetes.io/zone';
/** What clusters from before Kubernetes 1.17 wrote, and some still do. */
export const legacyZoneLabel = 'failure-domain.beta.kubernetes.io/zone';

const rolePrefix = 'node-role.kubernetes.io/';

export const rolesOf = (node: Node): string[] =>
	Object.keys(node.labels)
		.filter((key) => key.startsWith(rolePrefix))
		.map((key) => key.slice(rolePrefix.length));

export const isControlPlane = (node: Node): boolean =>
	rolesOf(node).some((role) => role === 'control-plane' || role === 'master');

export const isNodeReady = (node: Node): boolean => node.ready === 'True';

/** Whether a pod with no toleration can be placed there. */
export const isSchedulable = (node: Node): boolean =>
	isNodeReady(node) && !node.isCordoned && node.taints.every((taint) => taint.effect === 'PreferNoSchedule');

/** The label that names zones in this cluster: the standard one, else the legacy one, else the plain `zone` of many labs. */
export const zoneKeyOf = memoize(
	(nodes: readonly Node[]): string =>
		[zoneLabel, legacyZoneLabel, 'zone'].find((key) => nodes.some((node) => labelOf(node.labels, key) !== undefined)) ??
		zoneLabel,
);

/** The group that a label puts a node in. A node with only the legacy label is in that zone all the same. */
export const domainOf = (node: Pick<Node, 'labels'> | undefined, key: string): string | undefined =>
	node && (labelOf(node.labels, key) ?? (key === zoneLabel ? labelOf(node.labels, legacyZoneLabel) : undefined));

/** As kubectl prints it: `Ready`, `NotReady,SchedulingDisabled`. */
export const nodeStatusOf = (node: Node): string =>
	`${isNodeReady(node) ? 'Ready' : 'NotReady'}${node.isCordoned ? ',SchedulingDisabled' : ''}`;
