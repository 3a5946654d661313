import type {Node} from './records.ts';
import {labelOf} from './selector.ts';

export const karpenterPoolLabel = 'karpenter.sh/nodepool';

const poolLabels = [
	karpenterPoolLabel,
	'eks.amazonaws.com/nodegroup',
	'alpha.eksctl.io/nodegroup-name',
	'cloud.google.com/gke-nodepool',
	'kubernetes.azure.com/agentpool',
	'kops.k8s.io/instancegroup',
	'doks.digitalocean.com/node-pool',
	'k8s.scaleway.com/pool-name',
	'lke.linode.com/pool-id',
];

/** What people write by hand. It names a pool to a reader, but says nothing of an autoscaler. */
const plainPoolLabels = ['agentpool', 'nodepool', 'node-pool', 'pool'];

export const isPoolLabel = (key: string): boolean => poolLabels.includes(key) || plainPoolLabels.includes(key);

/** The group of like machines that a node's platform made it in. */
export const nodePoolOf = ({labels}: Node): string | undefined =>
	poolLabels.map((key) => labelOf(labels, key)).find(Boolean);

export const poolNameOf = (node: Node): string | undefined =>
	nodePoolOf(node) ?? plainPoolLabels.map((key) => labelOf(node.labels, key)).find(Boolean);

/** What a roll puts on the nodes that it has yet to drain. */
export const steeringTaint = {key: 'kubedrill.dev/drains-later', effect: 'PreferNoSchedule'} as const;

/** Those that a new node of its pool would have too: not the marks of this one's health or of its being removed. */
export const lastingTaintsOf = ({taints}: Node) =>
	taints.filter(
		({key}) =>
			key !== steeringTaint.key && !/^node\.kubernetes\.io\/|ClusterAutoscaler$|^karpenter\.sh\/disrupt/.test(key),
	);
