import {idOf, workloadKinds} from '../../api/kinds.ts';
import type {Pod} from '../../api/records.ts';
import {ownerIdOf} from '../../state/workloads.ts';
import {deletePod} from '../api/removal.ts';
import {ControllerMemory, watch, type Controller, type World} from '../world.ts';
import {leaverOf} from './changes.ts';
import {ailments, type Ailment} from './health.ts';

/** A pod that left and is not yet replaced, as it was just before. */
export type Predecessor = {readonly pod: Pod; readonly ailment: Ailment | undefined};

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
	watches: [
		watch(['Pod'], (world, before, after) => {
			const pod = leaverOf(before, after);
			if (pod?.owner) {
				const id = ownerIdOf(pod);
				predecessors
					.in(world)
					.write(id, [...predecessorsOf(world, id), {pod, ailment: ailments.in(world).get(pod.key)}]);
			}
		}),
		watch(workloadKinds, (world, before, after) => {
			if (before && !after) {
				predecessors.in(world).write(idOf(before), undefined);
			}
		}),
	],
};
