// A soft taint on the nodes still to come sends replacements to those that are done, so that they move only once.
import {partition} from 'es-toolkit';
import {isNodeReady} from '../api/nodes.ts';
import {isActive} from '../api/pods.ts';
import type {Node} from '../api/records.ts';
import {steeringTaint} from '../api/node-pools.ts';
import {tally, unique} from '../base/collections.ts';
import {memoize, memoizePair} from '../base/memo.ts';
import {baseWith, type Base} from '../forecast/rehearse.ts';
import type {Action} from '../operations/action.ts';
import {journalOn} from '../operations/journal-format.ts';
import type {Run} from '../operations/run.ts';
import {isMember} from '../state/control-plane.ts';
import type {ClusterState} from '../state/state.ts';
import {barOf} from './pools.ts';
import {movablePodsOn} from './shortlist.ts';

/** The taint outweighs every preference for spreading, so it is set only while the finished nodes are enough. */
export const mostNodesPerHaven = 2;

const recordsOf = (state: ClusterState, names: readonly string[]) =>
	names.flatMap((name) => state.get('Node', name) ?? []);

/** The nodes like the wave's: those still to come, and the havens, which the roll has no more to do with. */
export function kinOf(state: ClusterState, wave: readonly string[], toCome: ReadonlySet<string>) {
	const [bars, out] = [new Set(recordsOf(state, wave).map((node) => barOf(node))), new Set(wave)];
	const kin = state.nodes().filter((node) => bars.has(barOf(node)) && !out.has(node.name));
	const [coming, others] = partition(kin, ({name}) => toCome.has(name));
	return {coming, havens: others.filter((node) => isNodeReady(node) && !node.isCordoned)};
}

/** Whether most of a workload would be on this node, and more of it than any node has now. */
function wouldPileUp(state: ClusterState, wave: readonly string[], haven: Node): boolean {
	const workloads = unique(wave.flatMap((node) => movablePodsOn(state, node).map(({workload}) => workload)));
	return workloads.some((workload) => {
		const pods = state.podsOf(workload).filter((pod) => isActive(pod));
		const piled = pods.filter(({node = ''}) => node === haven.name || wave.includes(node)).length;
		return piled > pods.length / 2 && piled > Math.max(...tally(pods, ({node}) => node).values());
	});
}

const hasHaven = memoizePair((nodes: readonly Node[], toCome: ReadonlySet<string>) =>
	nodes.some(({name}) => !toCome.has(name)),
);

/** Which of the nodes still to come have the taint while this wave is drained. The planner and the roll both ask here. */
export function steeredFrom(state: ClusterState, wave: readonly string[], toCome: ReadonlySet<string>): string[] {
	if (!hasHaven(state.nodes(), toCome)) {
		return [];
	}

	const {coming, havens} = kinOf(state, wave, toCome);
	const [only, another] = havens;
	const isEnough = only && havens.length * mostNodesPerHaven >= wave.length;
	// An emptied control-plane node seldom has a pod to send anywhere.
	const isIdle = recordsOf(state, wave).every(
		(node) => isMember(state, node) && movablePodsOn(state, node.name).length === 0,
	);
	return !isEnough || isIdle || (!another && wouldPileUp(state, wave, only)) ? [] : coming.map(({name}) => name);
}

export const steerAway = (nodes: readonly string[]): Action => ({type: 'taint', nodes, edit: {add: steeringTaint}});

export const isSteeredFrom = ({taints}: Node): boolean => taints.some(({key}) => key === steeringTaint.key);

const steeredAmong = memoize((nodes: readonly Node[]) => nodes.filter((node) => isSteeredFrom(node)));

/** A copy on which exactly these nodes have the taint. No time passes, so what is under way still is. */
export async function withSteering(base: Base, nodes: readonly string[]): Promise<Base> {
	const wanted = new Set(nodes);
	const all = base.settled.state.nodes();
	const wrong =
		wanted.size > 0 ? all.filter((node) => isSteeredFrom(node) !== wanted.has(node.name)) : steeredAmong(all);
	if (wrong.length === 0) {
		return base;
	}

	const [lacking, stale] = partition(
		wrong.map(({name}) => name),
		(name) => wanted.has(name),
	);
	return baseWith(base, [steerAway(lacking), {type: 'taint', nodes: stale, edit: {remove: steeringTaint}}]);
}

/** The runs whose journal has the taint on this node, whether or not someone has lifted it since. */
export const runsSteering = (node: Node): Run[] =>
	journalOn(node).changes.flatMap((change) =>
		change.field === 'taint' && change.key === steeringTaint.key ? change.run : [],
	);
