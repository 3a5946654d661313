import {idOf, keyOf} from '../../api/kinds.ts';
import type {Node, Pod} from '../../api/records.ts';
import {cordonTaint, isTolerated} from '../../api/taints.ts';
import {ownerIdOf} from '../../state/workloads.ts';
import {deletePod} from '../api/removal.ts';
import {ControllerMemory, type Controller, type World} from '../world.ts';
import {leaverOf} from './changes.ts';
import {ailments, type Ailment} from './health.ts';

/** A pod that left and is not yet replaced, as it was just before. */
type Predecessor = {readonly pod: Pod; readonly ailment: Ailment | undefined};

/** By their controller's id. */
const predecessors = new ControllerMemory<readonly Predecessor[]>();

export const predecessorsOf = (world: World, ownerId: string): readonly Predecessor[] =>
	predecessors.in(world).get(ownerId) ?? [];

export function forgetPredecessor(world: World, pod: Pod): void {
	const others = predecessorsOf(world, ownerIdOf(pod)).filter((other) => other.pod.key !== pod.key);
	predecessors.in(world).write(ownerIdOf(pod), others.length > 0 ? others : undefined);
}

/** Deletes a pod that is no longer wanted, so that nothing takes after it. */
export function retirePod(world: World, pod: Pod): void {
	deletePod(world, pod);
	forgetPredecessor(world, pod);
}

export const predecessorKeeper: Controller = {
	onPod(world, before, after) {
		const pod = leaverOf(before, after);
		if (pod?.owner) {
			const predecessor = {pod, ailment: ailments.in(world).get(pod.key)};
			predecessors.in(world).write(ownerIdOf(pod), [...predecessorsOf(world, ownerIdOf(pod)), predecessor]);
		}
	},
	onWorkload(world, before, after) {
		if (before && !after) {
			predecessors.in(world).write(idOf(before), undefined);
		}
	},
};

/** By the key of a new pod that tolerates a cordon: the cordoned node that its predecessor left. */
const origins = new ControllerMemory<string>();

export function noteOrigin(world: World, pod: Pick<Pod, 'namespace' | 'name' | 'spec'>, {node}: Pod): void {
	if (node && isTolerated(cordonTaint, pod.spec.tolerations) && world.state.get('Node', node)?.isCordoned) {
		origins.in(world).write(keyOf(pod), node);
	}
}

export function forgetOrigin(world: World, {key}: Pod): void {
	if (origins.in(world).size > 0) {
		origins.in(world).write(key, undefined);
	}
}

const cordonedAt = ({taints}: Node) =>
	Date.parse(taints.find(({key}) => key === cordonTaint.key)?.timeAdded ?? '') || 0;

/**
The node that such a pod's predecessor left, then those cordoned with it or since.

Whether the real scheduler picks one turns on its draw and on which pods have stopped by then. A node that is wrongly
thought empty gets rebooted, so the model sends the pod to the first that it fits.
*/
export function drainedNodesFor(world: World, pod: Pod): string[] | undefined {
	const name = origins.in(world).get(pod.key);
	const origin = name === undefined ? undefined : world.state.get('Node', name);
	if (!origin?.isCordoned) {
		return undefined;
	}

	const others = world.state.nodes().filter((node) => node.isCordoned && cordonedAt(node) >= cordonedAt(origin));
	return [origin, ...others].map((node) => node.name);
}
