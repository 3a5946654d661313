// Tells when a real cluster of generated workloads has nothing left to do, from what its objects say.
import {isHealthy, isTerminating} from '../../source/api/pods.ts';
import {cordonTaint, isTolerated} from '../../source/api/taints.ts';
import {idOf} from '../../source/api/kinds.ts';
import {schedule} from '../../source/placement/schedule.ts';
import {pod as podManifest} from '../support/manifests.js';
import {drillTaint} from './random-workloads.js';

// The server now and then deletes a new pod that takes the name of one just deleted, so each has its own.
let barriers = 0;

const repels = (node, spec) =>
	node.taints.some(({key}) => key === drillTaint.key) && !isTolerated(drillTaint, spec.tolerations);

function isPodAtRest(state, pod) {
	if (isTerminating(pod) || !pod.node) {
		return !isTerminating(pod) && pod.unscheduled !== undefined;
	}

	return pod.phase === 'Running' && !repels(state.get('Node', pod.node), pod.spec);
}

function hasItsPods(state, workload) {
	const {kind, name, spec} = workload;
	const pods = state.podsOf(idOf(workload));
	if (kind === 'DaemonSet') {
		return pods.length === state.nodes().filter((node) => !repels(node, spec.template.spec)).length;
	}

	if (spec.podManagementPolicy !== 'OrderedReady') {
		return pods.length === spec.replicas;
	}

	const members = Array.from({length: spec.replicas}, (_, index) => state.get('Pod', `default/${name}-${index}`));
	const firstUnready = members.findIndex((pod) => !pod?.isReady);
	return firstUnready === -1 || members[firstUnready] !== undefined;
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
		status.expectedPods >= pods.length &&
		status.currentHealthy === pods.filter((pod) => isHealthy(pod)).length
	);
}

const busyObjects = (state) => [
	...state.all('Pod').filter((pod) => !isPodAtRest(state, pod) || (pod.owner && !state.workload(pod.workload))),
	...['Deployment', 'StatefulSet', 'DaemonSet']
		.flatMap((kind) => state.all(kind))
		.filter((workload) => !hasItsPods(state, workload)),
	...state.all('PodDisruptionBudget').filter((budget) => !isBudgetCurrent(state, budget)),
	...state.all('PersistentVolumeClaim').filter(({status}) => status.phase !== 'Bound'),
	...state.nodes().filter((node) => node.isCordoned !== node.taints.some(({key}) => key === cordonTaint.key)),
];

/** A pod that is refused after it was created shows that the scheduler has caught up. The second outwaits retries. */
async function passBarrier(cluster, live) {
	async function awaitBarrier(name, wanted, isSo) {
		const seen = () => live.state.get('Pod', `default/${name}`);
		if (!(await live.until(() => isSo(seen()), {deadline: live.now() + 150_000}))) {
			throw new Error(`The barrier was never ${wanted}: ${JSON.stringify(seen())}`);
		}
	}

	for (let round = 0; round < 2; round++) {
		const name = `barrier-${++barriers}`;
		await cluster.create(podManifest(name, {nodeSelector: {nowhere: 'true'}}));
		await awaitBarrier(name, 'refused', (pod) => pod?.unscheduled);
		await cluster.remove('Pod', name);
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
			.map(({uid, node, nominatedNode}) => `${uid} ${node} ${nominatedNode}`)
			.toSorted()
			.join(',');
	for (;;) {
		if (!(await live.until(() => busyObjects(state).length === 0, {deadline: live.now() + 150_000}))) {
			throw new Error(`Never at rest: ${JSON.stringify(busyObjects(state))}`);
		}

		if (state.unscheduledPods().length === 0) {
			return;
		}

		const before = outline();
		// The model can only make this wait longer, up to the scheduler's longest backoff.
		await live.until(() => !state.unscheduledPods().some((pod) => couldBePlaced(state, pod)), {
			deadline: live.now() + 12_000,
		});
		await passBarrier(cluster, live);
		if (outline() === before && busyObjects(state).length === 0) {
			return;
		}
	}
}
