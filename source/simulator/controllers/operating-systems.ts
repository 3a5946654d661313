// The scheduler goes by selectors alone, so it may send a pod to a node whose operating system cannot run it.
import {osLabel} from '../../api/nodes.ts';
import type {Node, Pod} from '../../api/records.ts';
import {memoize} from '../../base/memo.ts';
import {fitsNodeAffinity} from '../../placement/node-selector.ts';
import type {ClusterState} from '../../state/state.ts';

const isWindows = (node: Node | undefined) => node?.labels[osLabel] === 'windows';
const systemOf = ({spec, labels}: Pod) => spec.operatingSystem ?? labels[osLabel];

/** Whether the node's kubelet rejects the pod. */
export function isForOtherSystem(pod: Pod, node: Node | undefined): boolean {
	const wanted = systemOf(pod);
	return wanted !== undefined && wanted !== (node?.labels[osLabel] ?? wanted);
}

/** The order of nodes outlasts cordons, and so does the answer. */
const findings = memoize((_order: ReturnType<ClusterState['nodeOrder']>): {windows?: readonly string[]} => ({}));

function windowsNodesIn(state: ClusterState): readonly string[] {
	const found = findings(state.nodeOrder());
	found.windows ??= state.nodes().flatMap((node) => (isWindows(node) ? node.name : []));
	return found.windows;
}

/** The nodes that reject a pod. One that names no system is for Linux, unless something shows it to be meant for Windows. */
export function foreignNodesFor(state: ClusterState, pod: Pod): readonly string[] {
	const windows = windowsNodesIn(state);
	if (windows.length === 0 || systemOf(pod) === 'linux') {
		return windows;
	}

	if (systemOf(pod)) {
		return state.nodes().flatMap((node) => (isForOtherSystem(pod, node) ? node.name : []));
	}

	// To tolerate a Windows node's taint shows it too.
	const open = windows.filter((name) =>
		state.get('Node', name)?.taints.every(({effect}) => effect === 'PreferNoSchedule'),
	);
	const mayBeForLinux =
		open.length > 0 &&
		state.nodes().some((node) => !isWindows(node) && fitsNodeAffinity(pod.spec, node)) &&
		!state.podsOf(pod.workload).some(({phase, node = ''}) => phase === 'Running' && isWindows(state.get('Node', node)));
	return mayBeForLinux ? open : [];
}
