import type {PodSpec, SpreadConstraint} from '../../api/objects.ts';
import {affinityTermsOf, areReplicas, claimsOf, isActive, isFinished, isLocalTerm} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {matches} from '../../api/selector.ts';
import {isTolerated} from '../../api/taints.ts';
import {filterRuns, groupBy} from '../../base/collections.ts';
import {memoize, memoizePair} from '../../base/memo.ts';
import {letsIn} from '../../placement/node-selector.ts';
import {hardSpreadsOf} from '../../placement/spread-counts.ts';
import type {ClusterState} from '../../state/state.ts';
import {notReadyKey, unreachableKey} from '../admission/pod.ts';
import {ControllerMemory, type World} from '../world.ts';

/** A change that may have made a place for pods that had none. */
export type Hint = {
	/** Errs towards yes. */
	readonly helps: (waiting: Pod) => boolean;
	/** If set, it can only help pods that are tied to this one. Otherwise it reads only how they take taints. */
	readonly about?: Pod;
};

export const anything: Hint = {helps: () => true};

export const reachesOtherNamespaces = memoize((spec: PodSpec) =>
	affinityTermsOf(spec).some((term) => !isLocalTerm(term)),
);

const honoursTaints = (spec: PodSpec) => hardSpreadsOf(spec).some((rule) => rule.nodeTaintsPolicy === 'Honor');

const newTaint: Hint = {helps: ({spec}) => honoursTaints(spec)};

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
	about: pod,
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

type Parked = {readonly pod: Pod; readonly turn: number};

/** By key: the pods that found no place, and are tried again only when something changes in their favour. */
const unschedulable = new ControllerMemory<Parked>();

/** The same by workload, so that a hint reaches only those it may concern. */
const rows = new ControllerMemory<readonly Parked[]>();

/** For each way of taking taints, one such pod and how many there are. */
const manners = new ControllerMemory<{readonly sample: Pod; readonly count: number}>();

const mannerOf = memoize((spec: PodSpec) => JSON.stringify([spec.tolerations, honoursTaints(spec)]));

function countManner(world: World, sample: Pod, step: number): void {
	const count = (manners.in(world).get(mannerOf(sample.spec))?.count ?? 0) + step;
	manners.in(world).write(mannerOf(sample.spec), count > 0 ? {sample, count} : undefined);
}

export const hasUnschedulable = (world: World): boolean => unschedulable.in(world).size > 0;

/** The first of a workload's parked pods that passes a test, as it is now. */
export function findParked(world: World, workload: string, isWanted: (pod: Pod) => boolean): Pod | undefined {
	for (const parked of rows.in(world).get(workload) ?? []) {
		const pod = world.state.get('Pod', parked.pod.key);
		if (pod && isWanted(pod)) {
			return pod;
		}
	}

	return undefined;
}

export const isUnschedulable = (world: World, {key}: Pod): boolean => unschedulable.in(world).get(key) !== undefined;

export function clearUnschedulable(world: World, {key}: Pod): void {
	const parked = unschedulable.in(world).get(key);
	if (parked) {
		const row = rows.in(world).get(parked.pod.workload)!;
		unschedulable.in(world).write(key, undefined);
		rows.in(world).write(parked.pod.workload, row.length > 1 ? row.toSpliced(row.indexOf(parked), 1) : undefined);
		countManner(world, parked.pod, -1);
	}
}

let lastTurn = 0;

export function markUnschedulable(world: World, pod: Pod): void {
	if (!isUnschedulable(world, pod)) {
		const parked = {pod, turn: ++lastTurn};
		unschedulable.in(world).write(pod.key, parked);
		rows.in(world).write(pod.workload, [...(rows.in(world).get(pod.workload) ?? []), parked]);
		countManner(world, pod, 1);
	}
}

/** The workloads that a hint may help. Undefined for any. */
function reachOf(world: World, {about, helps}: Hint): readonly string[] | undefined {
	const {state} = world;
	if (!about) {
		return manners
			.in(world)
			.list()
			.some(({sample}) => helps(sample))
			? undefined
			: [];
	}

	const named = affinityTermsOf(about.spec).flatMap(({labelSelector}) =>
		labelSelector ? state.workloadsNear(about.namespace, labelSelector) : [],
	);
	return reachesOtherNamespaces(about.spec) ? undefined : [...named, ...state.workloadsTiedTo(about)];
}

/** An ephemeral claim is named after its pod, so one spec does not mean the same claims. */
const areAlike = ({pod: a}: Parked, {pod: b}: Parked) => areReplicas(a, b) && !a.spec.volumes;

/** In the order in which they were parked. */
export function helpedBy(world: World, hints: readonly Hint[]): Pod[] {
	const scopes = [...new Set(hints)].map((hint) => ({hint, workloads: reachOf(world, hint)}));
	const general = scopes.filter(({workloads}) => !workloads);
	const byWorkload = groupBy(
		scopes.flatMap(({hint, workloads = []}) => workloads.map((workload) => ({hint, workload}))),
		({workload}) => workload,
	);
	const helped = (general.length > 0 ? rows.in(world).keys() : [...byWorkload.keys()]).flatMap((workload) => {
		const own = [...general, ...(byWorkload.get(workload) ?? [])];
		return filterRuns(rows.in(world).get(workload) ?? [], areAlike, ({pod}) => own.some(({hint}) => hint.helps(pod)));
	});
	return helped.toSorted((a, b) => a.turn - b.turn).map(({pod}) => pod);
}
