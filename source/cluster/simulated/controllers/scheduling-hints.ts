import type {PodSpec} from '../../../model/api.ts';
import {memoize} from '../../../model/memo.ts';
import {affinityTermsOf, claimsOf, isActive, isFinished} from '../../../model/pods.ts';
import type {AnyRecord, Node, Pod} from '../../../model/records.ts';
import {matches} from '../../../model/selector.ts';
import type {ClusterState} from '../../../model/state.ts';
import {isTolerated} from '../../../model/taints.ts';
import {ofKind} from './changes.ts';

/** Whether a change may have made a place for a pod that had none. It errs towards yes. */
export type Hint = (waiting: Pod) => boolean;

const always: Hint = () => true;

const hardSpreadsOf = memoize(
	(spec: PodSpec) => spec.topologySpreadConstraints?.filter((rule) => rule.whenUnsatisfiable === 'DoNotSchedule') ?? [],
);

const countsByTaints: Hint = ({spec}) => hardSpreadsOf(spec).some((rule) => rule.nodeTaintsPolicy === 'Honor');

/** Whether one pod's rules about other pods, or its claims, concern another. */
export function concerns(pod: Pod, other: Pod): boolean {
	const isNeighbour = pod.namespace === other.namespace;
	return (
		affinityTermsOf(pod.spec).some(
			(term) =>
				(isNeighbour || (term.namespaces ?? term.namespaceSelector)) && matches(term.labelSelector, other.labels),
		) ||
		(isNeighbour && hardSpreadsOf(pod.spec).some((rule) => matches(rule.labelSelector, other.labels)))
	);
}

const sharesClaim = (pod: Pod, other: Pod) =>
	pod.namespace === other.namespace && claimsOf(pod).some((claim) => claimsOf(other).includes(claim));

function roomOn(node: Node | undefined): Hint {
	return ({spec}) =>
		node?.taints.every((taint) => taint.effect === 'PreferNoSchedule' || isTolerated(taint, spec.tolerations)) ?? false;
}

function nodeHint(old: Node | undefined, node: Node | undefined): Hint | undefined {
	if (!old || !node || old.labels !== node.labels || old.allocatable !== node.allocatable) {
		return always;
	}

	const isKept = old.taints.every(({key, effect, value}) =>
		node.taints.some((taint) => taint.key === key && taint.effect === effect && taint.value === value),
	);
	if (!isKept || (old.isCordoned && !node.isCordoned)) {
		return always;
	}

	return old.taints === node.taints ? undefined : countsByTaints;
}

const holdsRoom = (pod: Pod | undefined) => (pod && !isFinished(pod) ? (pod.node ?? pod.nominatedNode) : undefined);

function podHint(state: ClusterState, old: Pod | undefined, pod: Pod | undefined): Hint | undefined {
	const [from, to] = [holdsRoom(old), holdsRoom(pod)];
	if (old && from !== undefined && from !== to) {
		const hasRoom = roomOn(state.get('Node', from));
		return (waiting) =>
			hasRoom(waiting) || concerns(waiting, old) || concerns(old, waiting) || sharesClaim(old, waiting);
	}

	const isNews = pod?.node && (pod.node !== old?.node || pod.labels !== old.labels || isActive(pod) !== isActive(old));
	return isNews ? (waiting) => concerns(waiting, pod) || (old !== undefined && concerns(waiting, old)) : undefined;
}

const storageKinds = new Set(['PersistentVolumeClaim', 'PersistentVolume', 'CSINode']);

export function hintOf(state: ClusterState, before: AnyRecord | undefined, after: AnyRecord | undefined) {
	const kind = (after ?? before)?.kind ?? '';
	if (kind === 'Pod') {
		return podHint(state, ofKind('Pod', before), ofKind('Pod', after));
	}

	if (kind === 'Node') {
		return nodeHint(ofKind('Node', before), ofKind('Node', after));
	}

	return storageKinds.has(kind) || (kind === 'Namespace' && before && after) ? always : undefined;
}
