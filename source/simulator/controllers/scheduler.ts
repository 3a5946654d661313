import {hostnameLabel} from '../../api/nodes.ts';
import {areReplicas, claimsOf, isActive, priorityOf} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {requiredTerms} from '../../placement/affinity-terms.ts';
import type {Preemption} from '../../placement/preemption.ts';
import {schedule, type Unplaced} from '../../placement/schedule.ts';
import {hardSpreadsOf} from '../../placement/spread-counts.ts';
import {smallCluster} from '../../placement/ties.ts';
import {doubtsOf} from '../../placement/unknowns.ts';
import {deletePod} from '../api/removal.ts';
import {inform, warn} from '../events.ts';
import {ControllerMemory, taskFor, type Controller, type World} from '../world.ts';
import {isDead} from './health.ts';
import {pastPitfalls} from './pitfalls.ts';
import {drainedNodesFor, forgetOrigin} from './predecessors.ts';
import {retryLater} from './refusals.ts';
import {
	anything,
	clearUnschedulable,
	findParked,
	hasUnschedulable,
	helpedBy,
	isUnschedulable,
	markUnschedulable,
	nodeHints,
	podHints,
	reachesOtherNamespaces,
	type Hint,
} from './unschedulable-pods.ts';

/** What has changed since they were last looked over. */
const hints = new ControllerMemory<Hint>();

const isWaiting = (pod: Pod) => pod.node === undefined && isActive(pod);

function enqueue(world: World, pod: Pod): void {
	clearUnschedulable(world, pod);
	world.enqueueScheduling(attempt, pod.key, priorityOf(pod));
}

function reviewUnschedulable(world: World): void {
	const news = hints.in(world).list();
	hints.clear(world);
	for (const pod of helpedBy(world, news)) {
		enqueue(world, pod);
	}
}

const workloadOf = ({workload}: Pod) => workload;

/** One pod of another workload can close a whole zone to such a pod, however many nodes it had to choose from. */
function isEntangled({state}: World, pod: Pod): boolean {
	const {affinity} = pod.spec;
	const rules = [
		...requiredTerms(affinity?.podAffinity),
		...[...requiredTerms(affinity?.podAntiAffinity), ...hardSpreadsOf(pod.spec)].filter(
			(rule) => rule.topologyKey !== hostnameLabel,
		),
	];
	return rules.some(
		(rule) =>
			reachesOtherNamespaces(pod.spec) ||
			[...state.tallyMatching(pod.namespace, rule.labelSelector, workloadOf).keys()].some((id) => id !== pod.workload),
	);
}

const retryBinding = taskFor('Pod', enqueue);

function bind(world: World, pod: Pod, node: string): void {
	const refusal = world.refusalOf({operation: 'CREATE', record: pod, subresource: 'binding'});
	if (refusal) {
		const message = `running Bind plugin "DefaultBinder": ${refusal.message}`;
		world.put(pod, {unscheduled: {reason: 'SchedulerError', message}});
		warn(world, pod, 'FailedScheduling', message);
		retryLater(world, pod, retryBinding);
		return;
	}

	const start = isDead(world, node) ? {} : {startedAt: world.now, waitingReason: 'ContainerCreating'};
	world.put(pod, {node, unscheduled: undefined, ...start});
	inform(world, pod, 'Scheduled', `Successfully assigned ${pod.key} to ${node}`);
}

function preempt(world: World, pod: Pod, {node, victims}: Preemption): void {
	const message = `${pod.spec.schedulerName}: preempting to accommodate a higher priority pod`;
	for (const victim of victims) {
		inform(world, victim, 'Preempted', `Preempted by pod ${pod.uid} on node ${node}`);
		deletePod(world, victim, {disruption: {reason: 'PreemptionByScheduler', message}});
	}

	for (const other of world.state.nominees()) {
		if (other.nominatedNode === node && priorityOf(other) < priorityOf(pod)) {
			enqueue(world, world.put(other, {nominatedNode: undefined}));
		}
	}
}

type Failure = Pick<Unplaced, 'fullMessage' | 'preemption' | 'noPreemption'> & {readonly reason: string};

function fail(world: World, pod: Pod, {reason, fullMessage: message, preemption, noPreemption}: Failure): void {
	const nominatedNode = preemption?.node ?? (noPreemption === 'useless' ? undefined : pod.nominatedNode);
	if (pod.unscheduled?.message !== message || nominatedNode !== pod.nominatedNode) {
		world.put(pod, {nominatedNode, unscheduled: {reason, message}});
		warn(world, pod, 'FailedScheduling', message);
	}

	markUnschedulable(world, pod);
	if (preemption) {
		preempt(world, pod, preemption);
	}
}

const isPlain = (pod: Pod) => pod.nominatedNode === undefined && claimsOf(pod).length === 0;

/** Whether another pod waits too, and is bound to get the same answer. */
const isTwin = (other: Pod, pod: Pod) => isWaiting(other) && areReplicas(other, pod) && isPlain(other);

const twinsOf = ({state}: World, pod: Pod): readonly Pod[] =>
	isPlain(pod) ? state.podsOf(pod.workload).filter((other) => isTwin(other, pod)) : [pod];

/** In a large cluster, a failure looks at every node only to say again what an unschedulable replica already says. */
function joinFailedTwin(world: World, pod: Pod): boolean {
	const isWorthIt = hasUnschedulable(world) && world.state.count('Node') > smallCluster && isPlain(pod);
	const twin = isWorthIt ? findParked(world, pod.workload, (other) => isTwin(other, pod)) : undefined;
	if (twin?.unscheduled) {
		fail(world, pod, {reason: twin.unscheduled.reason, fullMessage: twin.unscheduled.message});
	}

	return twin?.unscheduled !== undefined;
}

function attempt(world: World, key: string): void {
	const {state, placements} = world;
	const pod = state.get('Pod', key);
	if (!pod || !isWaiting(pod) || isUnschedulable(world, pod)) {
		return;
	}

	for (const doubt of doubtsOf(state, pod)) {
		world.doubt(doubt);
	}

	if (joinFailedTwin(world, pod)) {
		placements.count++;
		placements.fewestChoices = 0;
		return;
	}

	const favourites = drainedNodesFor(world, pod);
	const placement = schedule(state, pod, {
		tieBreak: () => world.random.next(),
		version: world.options.version,
		favourites,
	});
	placements.count++;
	placements.fewestChoices = Math.min(placements.fewestChoices, placement.node === undefined ? 0 : placement.feasible);
	placements.isEntangled ||= isEntangled(world, pod);
	if (placement.node ?? placement.preemption) {
		placements.given.push(pod.key);
	}

	if (placement.node === undefined) {
		for (const each of placement.preemption ? [pod] : twinsOf(world, pod)) {
			fail(world, each, placement);
		}
	} else {
		bind(world, pod, pastPitfalls(world, pod, placement.node));
	}
}

/** Room that comes free goes by priority to all who wait. The scheduler's own bindings are reviewed in one go. */
function noteHints(world: World, news: readonly Hint[], isBinding = false): void {
	for (const hint of hasUnschedulable(world) ? news : []) {
		hints.in(world).write(String(hints.in(world).size), hint);
		world.enqueueScheduling(reviewUnschedulable, isBinding ? 'last' : 'first', isBinding ? -Infinity : Infinity);
	}
}

function noticeStorage(world: World): void {
	noteHints(world, [anything]);
}

export const scheduler: Controller = {
	onPod(world, old, pod) {
		if (pod && isWaiting(pod) && (pod.spec !== old?.spec || pod.labels !== old.labels)) {
			enqueue(world, pod);
		} else if (old && isWaiting(old) && !(pod && isWaiting(pod))) {
			clearUnschedulable(world, old);
			forgetOrigin(world, old);
		}

		if (hasUnschedulable(world)) {
			const isBinding = old !== undefined && old.node === undefined && pod?.node !== undefined;
			noteHints(world, podHints(world.state, old, pod), isBinding);
		}
	},
	onNode(world, before, after) {
		noteHints(world, nodeHints(before, after));
	},
	onPersistentVolumeClaim: noticeStorage,
	onPersistentVolume: noticeStorage,
	onCSINode: noticeStorage, // eslint-disable-line @typescript-eslint/naming-convention
	onNamespace(world, before, after) {
		noteHints(world, before && after ? [anything] : []);
	},
	resume(world) {
		// A pod that waits for something unknown, such as another scheduler, may well go on waiting.
		const isUnderstood = (pod: Pod) => pod.spec.schedulerName === 'default-scheduler' && !pod.spec.resourceClaims;
		for (const pod of world.state.unscheduledPods().filter((pod) => isWaiting(pod) && isUnderstood(pod))) {
			enqueue(world, pod);
		}
	},
};
