import {tally} from '../base/collections.ts';
import type {Node} from './records.ts';

/** The kubelet, a cloud or an agent sets these on each new node. */
const automatic =
	/^([\w.-]+\.)?(kubernetes\.io|k8s\.io|k8s\.aws|amazonaws\.com|google\.com|gke\.io|azure\.com|nvidia\.com)\/|topology|zone/;

/** A pool's template gives all its nodes the same labels, so one that only some have was put there by hand. */
export function handLabelled(nodes: readonly Node[]) {
	const counts = tally(
		nodes.flatMap(({labels}) => Object.keys(labels)),
		String,
	);
	return nodes.flatMap((node) => {
		const keys = Object.keys(node.labels).filter((key) => counts.get(key)! < nodes.length && !automatic.test(key));
		return keys.length > 0 ? {node, keys} : [];
	});
}
