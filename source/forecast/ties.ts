import {groupBy, unique} from '../base/collections.ts';
import {claimsOf, priorityOf} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {requestedBy} from '../api/requests.ts';
import {matches} from '../api/selector.ts';
import type {ClusterState} from '../state/state.ts';
import type {Move} from '../state/timeline.ts';
import {requiredTerms} from '../placement/affinity-terms.ts';
import {Sieve} from '../placement/filters/index.ts';
import {hardSpreadsOf} from '../placement/spread-counts.ts';
import {alter, none, Subject} from '../placement/subject.ts';
import {smallCluster} from '../placement/ties.ts';
import {causes} from './causes.ts';
import {mayLackRoom, turnsOnNeighbours} from './fates.ts';
import {isAboutPlace} from './growth/index.ts';
import type {Rehearsal} from './rehearse.ts';
import type {Risk} from './types.ts';
import {worstOf} from './verdict.ts';

/** With fewer nodes than this to choose from, a pod is close to the last place. */
const plentyOfChoices = 4;

const effort = {narrow: {tries: 23, placements: 300}, ample: {tries: 4, placements: 60}};

const hardRulesOf = ({spec}: Pod) => [
	...requiredTerms(spec.affinity?.podAffinity),
	...requiredTerms(spec.affinity?.podAntiAffinity),
	...hardSpreadsOf(spec),
];

/** Whether the place that a pod got, or lacks, could have gone another way for want of room. */
function isRoomAtStake(state: ClusterState, pods: readonly Pod[]): boolean {
	const wanted = Object.entries(requestedBy(pods));
	const couldFill = (name: string) => {
		const [allocatable, requested] = [state.get('Node', name)?.allocatable, requestedBy(state.podsOn(name))];
		return wanted.some(([resource, amount]) => (requested[resource] ?? 0) + amount > (allocatable?.[resource] ?? 0));
	};

	const isShortOfRoom = (pod: Pod) => pod.node === undefined && mayLackRoom(pod);
	const nodes = unique(pods.flatMap((pod) => pod.node ?? []));
	return pods.some((pod) => isShortOfRoom(pod)) || nodes.some((node) => couldFill(node));
}

/** Whether one workload's pod can keep another's off a node: by a rule, a host port or a volume limit. */
function areEntangled(state: ClusterState, samples: readonly Pod[]): boolean {
	const hasPorts = ({spec}: Pod) => [...spec.containers, ...(spec.initContainers ?? [])].some(({ports}) => ports);
	const hasVolumes = (pod: Pod) => state.count('CSINode') > 0 && claimsOf(pod).length > 0;
	const isAboutOthers = (pod: Pod) =>
		hardRulesOf(pod).some(({labelSelector}) =>
			samples.some((other) => other !== pod && matches(labelSelector, other.labels)),
		);
	const areSeveral = (has: (pod: Pod) => boolean) => samples.filter((pod) => has(pod)).length > 1;
	return samples.some((pod) => isAboutOthers(pod)) || areSeveral(hasPorts) || areSeveral(hasVolumes);
}

/** Replicas are alike, so their order cannot matter; where the first goes can, if rules may then corner the next. */
const mayCorner = (replicas: readonly Pod[]): boolean =>
	replicas.length > 1 &&
	replicas.some((pod) => hardRulesOf(pod).length > 1 || pod.spec.affinity?.podAffinity !== undefined);

function effortFor({cluster, createdPods}: Rehearsal, hasVictims: boolean) {
	const {state} = cluster;
	const pods = [...createdPods].flatMap((key) => state.get('Pod', key) ?? []);
	const workloads = [...groupBy(pods, (pod) => pod.workload).values()];
	const samples = workloads.flatMap((replicas) => replicas.slice(0, 1));
	if (hasVictims || (samples.length > 1 && (isRoomAtStake(state, pods) || areEntangled(state, samples)))) {
		return cluster.fewestChoices < plentyOfChoices || hasVictims ? effort.narrow : effort.ample;
	}

	return workloads.some((replicas) => mayCorner(replicas)) ? effort.ample : undefined;
}

/** Whether the pods that are left waiting, preemption's victims aside, would have had no place even if they had gone first. */
function areHopeless({cluster: {state, placedPods}, createdPods}: Rehearsal, preempted: readonly Move[]): boolean {
	const podsAt = (keys: Iterable<string>) => [...keys].flatMap((key) => state.get('Pod', key) ?? []);
	const arrivals = groupBy(podsAt(placedPods), ({node}) => node);
	const victims = new Set(preempted.map(({pod}) => pod.workload));
	const waiting = podsAt(createdPods).filter((pod) => pod.node === undefined && !victims.has(pod.workload));
	const isHopeless = (pod: Pod) => {
		const sieve = new Sieve(new Subject(state, pod));
		return [...arrivals].every(([node, came]) => {
			const site = state.nodeInfos()[state.nodeOrder().placeOf(node) ?? -1];
			const movable = site?.usage.pods.filter((other) => came.includes(other) || priorityOf(other) < priorityOf(pod));
			const back = preempted.flatMap((move) =>
				move.from === node && priorityOf(move.pod) >= priorityOf(pod) ? move.pod : [],
			);
			const rejections = site && sieve.verdict(alter(site, back, movable ?? none));
			return rejections?.some(({reason}) => !turnsOnNeighbours(reason));
		});
	};

	return (
		waiting.length > 0 &&
		waiting.every((pod) => pod.unscheduled && !turnsOnNeighbours(pod.unscheduled.message) && isHopeless(pod))
	);
}

/** How many more orders to try, in case the scheduler's random ties decide the verdict. */
export function extraTriesFor(rehearsal: Rehearsal, risks: readonly Risk[]): number {
	const {cluster, createdPods, timeline} = rehearsal;
	const preempted = timeline.moves.filter(({cause}) => cause === 'preemption');
	const victims = new Set(preempted.map(({pod}) => pod.workload));
	const certain = risks.filter(({cause, workload}) => !causes[cause].isPlacement && !victims.has(workload));
	const isDecidedBy = (sure: readonly Risk[]) => risks.length > 0 && worstOf(sure) === worstOf(risks);
	const chosen = isDecidedBy(certain) || !cluster.isContested ? undefined : effortFor(rehearsal, victims.size > 0);
	// Even among thousands of pods, a narrow success deserves a second look.
	const fewest = Number(chosen === effort.narrow && risks.length === 0);
	const tries = chosen ? Math.max(fewest, Math.min(chosen.tries, Math.floor(chosen.placements / createdPods.size))) : 0;
	// Other orders are tried for a better verdict than a bad one, which none can give if the pods fit nowhere.
	const mayBeSure =
		tries > 0 &&
		cluster.state.count('Node') > smallCluster &&
		isDecidedBy(risks.filter((risk) => isAboutPlace(risk) && !victims.has(risk.workload)));
	return mayBeSure && areHopeless(rehearsal, preempted) ? 0 : tries;
}
