// What makes a finding the same one in another audit, when pods and nodes have come and gone.
import {splitWorkloadId, workloadId} from '../../api/kinds.ts';

/** People name these. The name of anything else may have been generated. */
const namedKinds = new Set(['Deployment', 'StatefulSet', 'DaemonSet', 'Rollout']);

/** A CronJob's minute, a hash, or the letters that Kubernetes draws for `generateName`. */
const generated = /(?:-(?:\d{8,}|[\da-f]{8,}|[bcdfghj-np-tv-xz24-9]{5,10}))+$/;

/** A workload's id with `*` for what changes from run to run: `shop/Job/report-*`. A static pod ends in its node's name. */
export function lastingIdOf(workload: string, nodes: ReadonlySet<string>): string {
	const {namespace, kind, name} = splitWorkloadId(workload);
	if (workload === '' || namedKinds.has(kind)) {
		return workload;
	}

	const dash = kind === 'Pod' && [...name.matchAll(/-/g)].find(({index}) => nodes.has(name.slice(index + 1)));
	return workloadId(namespace, kind, dash ? `${name.slice(0, dash.index)}-*` : name.replace(generated, '-*'));
}

/** One weakness goes by several causes, by where its pods are or by the release that found it. */
const families = new Map([
	['one-node', 'all-replicas'],
	['one-zone', 'all-replicas'],
	['placement-rules', 'no-room'],
]);

export const familyOf = (cause: string): string => families.get(cause) ?? cause;
