// Tells when a real cluster of generated workloads has nothing left to do, from what its objects say.
import {claimsOf, isDaemon, isHealthy, isTerminating} from '../../source/api/pods.ts';
import {cordonTaint, isTolerated} from '../../source/api/taints.ts';
import {idOf} from '../../source/api/kinds.ts';
import {schedule} from '../../source/placement/schedule.ts';
import {pod as podManifest} from '../support/manifests.js';
import {refusalOf} from './admission.js';
import {drillTaint} from './random-workloads.js';

// The server now and then deletes a new pod that takes the name of one just deleted, so each has its own.
let barriers = 0;

const repels = (node, spec) =>
	node.taints.some(({key}) => key === drillTaint.key) && !isTolerated(drillTaint, spec.tolerations);

const isDead = (node) => node.ready !== 'True';

const isFencedOff = ({taints}) =>
	taints.some(({key, effect}) => key === 'node.kubernetes.io/unreachable' && effect === 'NoExecute');

function awaitsDisk(state, pod) {
	const isSingle = (name) =>
		state.get('PersistentVolumeClaim', `default/${name}`).spec.accessModes.includes('ReadWriteOnce');
	const holders = state
		.all('Pod')
		.filter(({node, phase}) => node !== pod.node && (phase === 'Running' || (node && isDead(state.get('Node', node)))));
	return claimsOf(pod).some((name) => isSingle(name) && holders.some((other) => claimsOf(other).includes(name)));
}

function isPodAtRest(state, pod) {
	if (!pod.node) {
		return !isTerminating(pod) && pod.unscheduled !== undefined;
	}

	const node = state.get('Node', pod.node);
	if (isDead(node)) {
		return isTerminating(pod) || isDaemon(pod);
	}

	const hasStarted = pod.phase === 'Running' && pod.isReady === (pod.labels['kubelet.test/state'] !== 'unready');
	return (
		!isTerminating(pod) &&
		!repels(node, pod.spec) &&
		(hasStarted || (pod.phase === 'Pending' && awaitsDisk(state, pod)))
	);
}

/** A DaemonSet's pod names its node before it is placed. */
const nodeMeantFor = ({node, spec}) =>
	node ??
	spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields[0]
		.values[0];

/** How many pods its controller has yet to create: less than none if it has some to delete. */
function shortfallOf(state, workload) {
	const {kind, name, spec} = workload;
	const pods = state.podsOf(idOf(workload));
	if (kind === 'DaemonSet') {
		const isWanted = (node) =>
			isDead(node) ? pods.some((pod) => nodeMeantFor(pod) === node.name) : !repels(node, spec.template.spec);
		return state.nodes().filter((node) => isWanted(node)).length - pods.length;
	}

	if (kind !== 'StatefulSet') {
		return (spec.replicas ?? spec.parallelism) - pods.filter((pod) => !isTerminating(pod)).length;
	}

	if (spec.podManagementPolicy !== 'OrderedReady') {
		return spec.replicas - pods.length;
	}

	const members = Array.from({length: spec.replicas}, (_, index) => state.get('Pod', `default/${name}-${index}`));
	const firstUnready = members.findIndex((pod) => !pod?.isReady);
	return firstUnready === -1 || members[firstUnready] !== undefined ? 0 : 1;
}

const workloadsIn = (state) => ['Deployment', 'StatefulSet', 'DaemonSet', 'Job'].flatMap((kind) => state.all(kind));

/** A Job has its word on every pod that stopped, and makes none for an index that failed. */
function jobStanding({spec, status}, pods) {
	const {conditions = [], failedIndexes, uncountedTerminatedPods = {}, active = 0, terminating = 0} = status;
	const leaving = pods.filter((pod) => isTerminating(pod)).length;
	if (active !== pods.length - leaving || terminating !== leaving || uncountedTerminatedPods.failed) {
		return 'busy';
	}

	if (conditions.some(({type}) => type === 'FailureTarget' || type === 'Failed')) {
		return active === 0 ? 'done' : 'busy';
	}

	const ranges = failedIndexes ? failedIndexes.split(',').map((range) => range.split('-')) : [];
	const failed = ranges.reduce((sum, [first, last = first]) => sum + (last - first + 1), 0);
	return active + failed + (spec.podReplacementPolicy === 'Failed' ? leaving : 0) === spec.parallelism
		? 'done'
		: 'short';
}

/** Whether a workload is short of pods for good. If not, its controller is woken, lest it sleep on after earlier refusals. */
async function staysShort(cluster, state, workload) {
	const object = await cluster.get(workload.kind, workload.name);
	const standing = workload.kind === 'Job' ? jobStanding(object, state.podsOf(idOf(workload))) : 'short';
	if (standing !== 'short') {
		return standing === 'done';
	}

	if (await refusalOf(cluster, object.spec.template)) {
		return true;
	}

	const sets = state.all('ReplicaSet').filter(({owner}) => owner?.name === workload.name);
	for (const {kind, name} of workload.kind === 'Deployment' ? sets : [workload]) {
		await cluster.patch(kind, name, {metadata: {annotations: {woken: String(Date.now())}}});
	}

	return false;
}

/** What the watched state cannot tell: whether admission refuses the missing pods, and the autoscaler is content. */
async function isSettled(cluster, state, autoscalers) {
	const short = workloadsIn(state).filter((workload) => shortfallOf(state, workload) > 0 || workload.kind === 'Job');
	const answers = await Promise.all(short.map((workload) => staysShort(cluster, state, workload)));
	const isWithin = ({scaleTargetRef: {kind, name}, minReplicas, maxReplicas}) => {
		const {replicas} = state.get(kind, `default/${name}`).spec;
		return replicas >= minReplicas && replicas <= maxReplicas;
	};

	return !answers.includes(false) && autoscalers.every(({spec}) => isWithin(spec));
}

function isBudgetCurrent(state, {namespace, generation, spec, status}) {
	const pods = state.podsMatching(namespace, spec.selector);
	// A pod's change wakes only one of its budgets, and under two it cannot be evicted whatever they say.
	if (pods.some((pod) => state.budgetsCovering(pod).length > 1)) {
		return status.observedGeneration === generation;
	}

	return (
		status.observedGeneration === generation &&
		!status.disruptedPods &&
		status.expectedPods >= pods.filter((pod) => !isTerminating(pod)).length &&
		status.currentHealthy === pods.filter((pod) => isHealthy(pod)).length
	);
}

const busyObjects = (state) => [
	...state.all('Pod').filter((pod) => !isPodAtRest(state, pod) || (pod.owner && !state.workload(pod.workload))),
	...workloadsIn(state).filter((workload) => shortfallOf(state, workload) < 0),
	...state.nodes().filter((node) => isDead(node) !== isFencedOff(node)),
	...state.all('PodDisruptionBudget').filter((budget) => !isBudgetCurrent(state, budget)),
	...state.all('PersistentVolumeClaim').filter(({status}) => status.phase !== 'Bound'),
	...state.nodes().filter((node) => node.isCordoned !== node.taints.some(({key}) => key === cordonTaint.key)),
];

/** A pod that is refused after it was created shows that the scheduler has caught up. The second outwaits retries. */
async function passBarrier(cluster, live) {
	// Out of the reach of the trial's admission rules.
	const namespace = 'kube-public';
	async function awaitBarrier(name, wanted, isSo) {
		const seen = () => live.state.get('Pod', `${namespace}/${name}`);
		if (!(await live.until(() => isSo(seen()), {deadline: live.now() + 150_000}))) {
			throw new Error(`The barrier was never ${wanted}: ${JSON.stringify(seen())}`);
		}
	}

	for (let round = 0; round < 2; round++) {
		const name = `barrier-${++barriers}`;
		await cluster.create(podManifest(name, {namespace, nodeSelector: {nowhere: 'true'}}));
		await awaitBarrier(name, 'refused', (pod) => pod?.unscheduled);
		await cluster.remove('Pod', `${namespace}/${name}`);
		await awaitBarrier(name, 'gone', (pod) => !pod);
	}
}

function couldBePlaced(state, pod) {
	const {node, preemption} = schedule(state, pod);
	return (node ?? preemption) !== undefined;
}

/** Resolves once controllers, kubelets and the scheduler have all finished. */
export async function comeToRest(cluster, live) {
	const {state} = live;
	const outline = () =>
		state
			.all('Pod')
			.map(
				({uid, node, nominatedNode, isReady, deletesAt}) => `${uid} ${node} ${nominatedNode} ${isReady} ${deletesAt}`,
			)
			.toSorted()
			.join(',');
	const autoscalers = await cluster.list('HorizontalPodAutoscaler');
	const deadline = live.now() + 150_000;
	const isQuiet = () => busyObjects(state).length === 0;
	while (live.now() < deadline && (await live.until(isQuiet, {deadline}))) {
		const before = outline();
		if (!(await isSettled(cluster, state, autoscalers))) {
			await live.until(() => outline() !== before, {deadline: live.now() + 300});
			continue;
		}

		if (state.unscheduledPods().length > 0) {
			// The model can only make this wait longer, up to the scheduler's longest backoff.
			await live.until(() => !state.unscheduledPods().some((pod) => couldBePlaced(state, pod)), {
				deadline: live.now() + 12_000,
			});
			await passBarrier(cluster, live);
		}

		if (outline() === before && isQuiet()) {
			return;
		}
	}

	const short = workloadsIn(state).filter((workload) => shortfallOf(state, workload) > 0);
	throw new Error(`Never at rest: ${JSON.stringify([...busyObjects(state), ...short])}`);
}
