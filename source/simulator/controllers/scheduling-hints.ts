import type {PodSpec, SpreadConstraint} from '../../api/objects.ts';
import {memoize, memoizePair} from '../../base/memo.ts';
import {affinityTermsOf, claimsOf, isActive, isFinished, isLocalTerm} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {matches} from '../../api/selector.ts';
import {letsIn} from '../../placement/filters/taints.ts';
import type {ClusterState} from '../../state/state.ts';
import {isTolerated} from '../../api/taints.ts';
import {hardSpreadsOf} from '../../placement/spread-counts.ts';
import {notReadyKey, unreachableKey} from '../admission/pod.ts';

/** A change that may have made a place for pods that had none. */
export type Hint = {
	/** Errs towards yes. */
	readonly helps: (waiting: Pod) => boolean;
	/** If set, it can only help the pods there, and the far-sighted. */
	readonly namespace?: string;
};

export const anything: Hint = {helps: () => true};

export const reachesOtherNamespaces = memoize((spec: PodSpec) =>
	affinityTermsOf(spec).some((term) => !isLocalTerm(term)),
);

const honoursTaints = (spec: PodSpec) => hardSpreadsOf(spec).some((rule) => rule.nodeTaintsPolicy === 'Honor');

/** Whether a pod can be helped by a pod of another namespace coming or going, or by a node being tainted. */
export const isFarSighted = memoize((spec: PodSpec) => reachesOtherNamespaces(spec) || honoursTaints(spec));

const newTaint: Hint = {helps: ({spec}) => honoursTaints(spec), namespace: ''};

/** Whether one pod's rules about other pods can reach another at all. */
const reaches = ({namespace, spec}: Pod, other: Pod) => namespace === other.namespace || reachesOtherNamespaces(spec);

const hasTermAbout = (pod: Pod, other: Pod) =>
	pod.spec.affinity !== undefined &&
	reaches(pod, other) &&
	affinityTermsOf(pod.spec).some((term) => matches(term.labelSelector, other.labels));

const sharesClaim = (pod: Pod, other: Pod) =>
	pod.spec.volumes !== undefined && claimsOf(pod).some((claim) => claimsOf(other).includes(claim));

/** One for each set of taints, which interning makes few: all the pods that leave a dead zone give the same. */
const roomBehind = memoize((taints: Node['taints']): Hint => ({helps: ({spec}) => letsIn(taints, spec.tolerations)}));

export function nodeHints(old: Node | undefined, node: Node | undefined): Hint[] {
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

const always = () => true;

/** A spread binds only its own pod, where anti-affinity binds both. */
const tiesTo = (pod: Pod, counts: (spread: SpreadConstraint, waiting: Pod) => boolean = always): Hint => ({
	helps: (waiting) =>
		hasTermAbout(waiting, pod) ||
		hasTermAbout(pod, waiting) ||
		(reaches(waiting, pod) &&
			hardSpreadsOf(waiting.spec).some(
				(spread) => matches(spread.labelSelector, pod.labels) && counts(spread, waiting),
			)) ||
		sharesClaim(pod, waiting),
	namespace: reachesOtherNamespaces(pod.spec) ? undefined : pod.namespace,
});

const readyDomainsOf = memoizePair(
	(readiness: readonly boolean[], domains: readonly number[]) =>
		new Set(domains.filter((_, place) => readiness[place])),
);

const toleratesFailure = memoize(({tolerations}: PodSpec) =>
	[notReadyKey, unreachableKey].some((key) => isTolerated({key, effect: 'NoSchedule'}, tolerations)),
);

/** One pod fewer in a domain helps a spread only if a pod could go there, which hardly any can in a zone that is down. */
function departureOf(state: ClusterState, pod: Pod): Hint {
	const [readiness, order] = [state.nodeReadiness(), state.nodeOrder()];
	return tiesTo(pod, ({topologyKey}, {spec}) => {
		const domains = order.domains(topologyKey);
		return (
			toleratesFailure(spec) || readyDomainsOf(readiness, domains).has(domains[order.placeOf(pod.node) ?? -1] ?? 0)
		);
	});
}

export function podHints(state: ClusterState, old: Pod | undefined, pod: Pod | undefined): Hint[] {
	const from = roomHeldBy(old);
	if (old && from !== undefined && from !== roomHeldBy(pod)) {
		return [roomBehind(state.get('Node', from)?.taints ?? []), tiesTo(old)];
	}

	if (old && pod?.node && pod.labels !== old.labels) {
		return [tiesTo(old), tiesTo(pod)];
	}

	if (pod?.node && pod.node !== old?.node) {
		return [tiesTo(pod)];
	}

	return old && pod?.node && isActive(pod) !== isActive(old) ? [departureOf(state, pod)] : [];
}
