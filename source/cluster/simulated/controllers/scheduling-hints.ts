import type {PodSpec} from '../../../model/api.ts';
import {groupBy} from '../../../model/collections.ts';
import {memoize} from '../../../model/memo.ts';
import {affinityTermsOf, claimsOf, isActive, isFinished} from '../../../model/pods.ts';
import type {AnyRecord, Node, Pod} from '../../../model/records.ts';
import {matches} from '../../../model/selector.ts';
import type {ClusterState} from '../../../model/state.ts';
import {isTolerated} from '../../../model/taints.ts';
import {ofKind} from './changes.ts';

/** A change that may have made a place for pods that had none. */
export type Hint = {
	/** Errs towards yes. */
	readonly helps: (waiting: Pod) => boolean;
	/** If set, it can only help the pods there, and those whose rules reach into other namespaces. */
	readonly namespace?: string;
};

const anything: Hint = {helps: () => true};

export const hardSpreadsOf = memoize(
	(spec: PodSpec) => spec.topologySpreadConstraints?.filter((rule) => rule.whenUnsatisfiable === 'DoNotSchedule') ?? [],
);

export const reachesOtherNamespaces = memoize((spec: PodSpec) =>
	affinityTermsOf(spec).some((term) => term.namespaces ?? term.namespaceSelector),
);

const newTaint: Hint = {helps: ({spec}) => hardSpreadsOf(spec).some((rule) => rule.nodeTaintsPolicy === 'Honor')};

/** Whether one pod's rules about other pods may concern another. */
function concerns({namespace, spec}: Pod, other: Pod): boolean {
	return (
		(namespace === other.namespace || reachesOtherNamespaces(spec)) &&
		[...affinityTermsOf(spec), ...hardSpreadsOf(spec)].some((rule) => matches(rule.labelSelector, other.labels))
	);
}

const sharesClaim = (pod: Pod, other: Pod) => claimsOf(pod).some((claim) => claimsOf(other).includes(claim));

/** One for each set of taints, which interning makes few: all the pods that leave a dead zone give the same. */
const roomBehind = memoize((taints: Node['taints']): Hint => ({
	helps: ({spec}) =>
		taints.every((taint) => taint.effect === 'PreferNoSchedule' || isTolerated(taint, spec.tolerations)),
}));

function nodeHints(old: Node | undefined, node: Node | undefined): Hint[] {
	if (!old || old.labels !== node?.labels || old.allocatable !== node.allocatable) {
		return [anything];
	}

	const isKept = old.taints.every(({key, effect, value}) =>
		node.taints.some((taint) => taint.key === key && taint.effect === effect && taint.value === value),
	);
	if (!isKept || (old.isCordoned && !node.isCordoned)) {
		return [anything];
	}

	return old.taints === node.taints ? [] : [newTaint];
}

const roomHeldBy = (pod: Pod | undefined) => (pod && !isFinished(pod) ? (pod.node ?? pod.nominatedNode) : undefined);

const tiesTo = (pod: Pod): Hint => ({
	helps: (waiting) => concerns(waiting, pod) || concerns(pod, waiting) || sharesClaim(pod, waiting),
	namespace: reachesOtherNamespaces(pod.spec) ? undefined : pod.namespace,
});

function podHints(state: ClusterState, old: Pod | undefined, pod: Pod | undefined): Hint[] {
	const from = roomHeldBy(old);
	if (old && from !== undefined && from !== roomHeldBy(pod)) {
		return [roomBehind(state.get('Node', from)?.taints ?? []), tiesTo(old)];
	}

	if (old && pod?.node && pod.labels !== old.labels) {
		return [tiesTo(old), tiesTo(pod)];
	}

	return pod?.node && (pod.node !== old?.node || isActive(pod) !== isActive(old)) ? [tiesTo(pod)] : [];
}

const storageKinds = new Set(['PersistentVolumeClaim', 'PersistentVolume', 'CSINode']);

export function hintsOf(state: ClusterState, before: AnyRecord | undefined, after: AnyRecord | undefined): Hint[] {
	const kind = (after ?? before)?.kind ?? '';
	if (kind === 'Pod') {
		return podHints(state, ofKind('Pod', before), ofKind('Pod', after));
	}

	if (kind === 'Node') {
		return nodeHints(ofKind('Node', before), ofKind('Node', after));
	}

	return storageKinds.has(kind) || (kind === 'Namespace' && before && after) ? [anything] : [];
}

export function helpedBy(hints: readonly Hint[], waiting: readonly Pod[]): Pod[] {
	const distinct = [...new Set(hints)];
	const byNamespace = groupBy(distinct, (hint) => hint.namespace);
	return waiting.filter((pod) => {
		const isHelp = (hint: Hint) => hint.helps(pod);
		return reachesOtherNamespaces(pod.spec)
			? distinct.some(isHelp)
			: byNamespace.get(undefined)?.some(isHelp) || byNamespace.get(pod.namespace)?.some(isHelp);
	});
}
