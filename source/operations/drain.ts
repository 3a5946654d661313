import {RefusalError} from '../base/errors.ts';
import type {Pod} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import {cordonTaint, isTolerated} from '../api/taints.ts';
import {controllerOf} from '../state/workloads.ts';
import type {Actor, DrainOptions, Obstacle} from './action.ts';
import {classifyPods} from './drain-filters.ts';
import {Evacuation} from './evacuation.ts';
import {setCordon} from './nodes.ts';

/** Such a pod may come straight back, so a second look at the node would evict it again. */
const ignoresCordon = (state: ClusterState, pod: Pod) =>
	isTolerated(cordonTaint, pod.spec.tolerations) || controllerOf(state, pod)?.spec.template.spec.nodeName !== undefined;

async function emptyNodes(actor: Actor, nodes: readonly string[], options: DrainOptions): Promise<Obstacle[]> {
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

	const pods = first.flatMap(({evict, refused}) => (refused.length > 0 ? [] : evict));
	const obstacles = [...refused, ...(await new Evacuation(actor, pods, options).run(deadline))];
	if (obstacles.length > 0) {
		return obstacles;
	}

	// A pod that was bound just as the cordon landed shows up after the first look.
	const second = classify();
	const late = second.flatMap(({evict}) => evict).filter((pod) => !ignoresCordon(state, pod));
	return [...second.flatMap(({refused}) => refused), ...(await new Evacuation(actor, late, options).run(deadline))];
}

/** As kubectl does: cordons every node, then empties each, carrying on after one that fails. Never uncordons. */
export async function drain(actor: Actor, nodes: readonly string[], options: DrainOptions): Promise<Obstacle[]> {
	const gap = actor.cluster.state.gaps.get('Pod');
	if (gap !== undefined && options.namespace === undefined && !actor.isRehearsal) {
		throw new RefusalError(
			`Not every pod can be seen (${gap}), so a drain could leave some behind.`,
			'Use an account that may list pods in all namespaces.',
		);
	}

	await setCordon(actor, nodes, true);
	const obstacles: Obstacle[] = [];
	for (const group of options.isParallel ? [nodes] : nodes.map((node) => [node])) {
		obstacles.push(...(await emptyNodes(actor, group, options)));
	}

	return obstacles;
}
