import {RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {isActive, isDaemon, isFinished} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import {cordonTaint, isTolerated} from '../api/taints.ts';
import {controllerOf, desiredOf} from '../state/workloads.ts';
import type {Actor, DrainOptions, Obstacle} from './action.ts';
import {classifyPods, occupantsOf} from './drain-filters.ts';
import {Evacuation} from './evacuation.ts';
import {setCordon} from './nodes.ts';
import {endLeftoverSurges} from './surge/index.ts';

const cordonWait = 2000;

// Longer than the ten seconds for which a Job holds a replacement back.
const replacementWait = 15_000;

/** Such a pod may come straight back, so a second look at the node would evict it again. */
const ignoresCordon = (state: ClusterState, pod: Pod) =>
	isTolerated(cordonTaint, pod.spec.tolerations) || Boolean(controllerOf(state, pod)?.spec.template.spec.nodeName);

/** Evicts pods. Where a replacement could take the same node, as a StatefulSet's may once the pod has gone, awaits it. */
async function evacuate(actor: Actor, pods: readonly Pod[], options: DrainOptions, deadline: number) {
	const {cluster, signal} = actor;
	const {state} = cluster;
	const mayReturn = pods
		.filter((pod) => pod.owner && !isDaemon(pod) && !isFinished(pod) && ignoresCordon(state, pod))
		.map(({workload}) => ({workload, desired: desiredOf(state, workload)}));
	const obstacles = await new Evacuation(actor, pods, options).run(deadline);
	if (obstacles.length === 0 && mayReturn.length > 0) {
		const isScheduled = (pod: Pod) => isActive(pod) && (pod.node ?? pod.unscheduled) !== undefined;
		const scheduledIn = (workload: string) => state.podsOf(workload).filter((pod) => isScheduled(pod)).length;
		const areReplaced = () => mayReturn.every(({workload, desired}) => scheduledIn(workload) >= desired);
		await cluster.until(areReplaced, {deadline: cluster.now() + replacementWait, signal});
	}

	return obstacles;
}

/** Adds to `spared` the UIDs of the pods that it leaves alone because another on their node was refused. */
async function emptyNodes(actor: Actor, nodes: readonly string[], options: DrainOptions, spared: Set<string>) {
	const {cluster, report} = actor;
	const {state} = cluster;
	const deadline = options.timeout ? cluster.now() + options.timeout : Infinity;
	const classify = () => nodes.map((node) => classifyPods(state, node, options, cluster.now()));
	const first = classify();
	const refused = first.flatMap(({refused}) => refused);
	for (const obstacle of refused) {
		report?.({type: 'blocked', ...obstacle});
	}

	for (const skipped of first.flatMap(({skipped}) => skipped)) {
		report?.({type: 'skipped', ...skipped});
	}

	for (const {uid} of first.flatMap(({evict, refused}) => (refused.length > 0 ? evict : []))) {
		spared.add(uid);
	}

	const pods = first.flatMap(({evict, refused}) => (refused.length > 0 ? [] : evict));
	const obstacles = [...refused, ...(await evacuate(actor, pods, options, deadline))];
	if (obstacles.length > 0) {
		return obstacles;
	}

	// A pod that was bound just as the cordon landed shows up after the first look.
	const second = classify();
	const late = second.flatMap(({evict}) => evict).filter((pod) => !ignoresCordon(state, pod));
	return [...second.flatMap(({refused}) => refused), ...(await new Evacuation(actor, late, options).run(deadline))];
}

function returnedTo(state: ClusterState, node: string, pod: Pod): Obstacle {
	const isOpen = state.get('Node', node)?.isCordoned === false;
	const pastCordon = isTolerated(cordonTaint, pod.spec.tolerations) ? 'pod-tolerates-cordon' : 'pod-bound-past-cordon';
	return {pod, cause: 'returned', reason: message(isOpen ? 'uncordoned-under-drain' : pastCordon, node)};
}

/** As kubectl does: cordons every node, then empties each, carrying on after one that fails. Never uncordons. */
export async function drain(actor: Actor, nodes: readonly string[], options: DrainOptions): Promise<Obstacle[]> {
	const {cluster, signal, report} = actor;
	const {state} = cluster;
	const gap = state.gaps.get('Pod');
	if (gap !== undefined && options.namespace === undefined && !actor.isRehearsal) {
		throw new RefusalError(message('drain-cannot-see-pods', gap));
	}

	await setCordon(actor, nodes, true);
	// Someone else's cordon, made a moment ago, must not be taken for one that was lifted.
	const areCordoned = () => nodes.every((node) => state.get('Node', node)?.isCordoned !== false);
	await cluster.until(areCordoned, {deadline: cluster.now() + cordonWait, signal});
	const obstacles: Obstacle[] = [];
	const spared = new Set<string>();
	for (const group of options.isParallel ? [nodes] : nodes.map((node) => [node])) {
		obstacles.push(...(await emptyNodes(actor, group, options, spared)));
	}

	// A run may be resumed without `--surge`, and its forecast counts on the extra pods until the nodes are empty.
	const mayHaveSurged = options.surge || (!actor.isRehearsal && options.namespace === undefined);
	await (mayHaveSurged && endLeftoverSurges(actor));

	// Last of all, since the pods of one node may land on another. A drain of one namespace never claims to empty a node.
	const known = new Set([...spared, ...obstacles.map(({pod}) => pod.uid)]);
	for (const node of options.namespace === undefined ? nodes : []) {
		for (const pod of occupantsOf(state, node, options, cluster.now()).filter(({uid}) => !known.has(uid))) {
			const obstacle = returnedTo(state, node, pod);
			obstacles.push(obstacle);
			report?.({type: 'blocked', ...obstacle});
		}
	}

	return obstacles;
}
