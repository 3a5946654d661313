import type {Workload} from '../../api/records.ts';
import {idOf, workloadKinds} from '../../api/kinds.ts';
import {deleteRecord} from '../api/removal.ts';
import {ControllerMemory, watch, type Controller, type World} from '../world.ts';
import {deleteClaims} from './claims.ts';
import {isOwnedBy, podsOwnedBy} from './ownership.ts';
import {retirePod} from './predecessors.ts';

/** By UID: workloads that were removed, until their dependents have followed. */
const removed = new ControllerMemory<Workload>();

function collect(world: World, uid: string): void {
	const owner = removed.in(world).write(uid, undefined);
	if (!owner) {
		return;
	}

	for (const set of world.state.replicaSetsOf(idOf(owner)).filter((set) => isOwnedBy(set, owner))) {
		deleteRecord(world, set);
	}

	for (const pod of podsOwnedBy(world, owner)) {
		retirePod(world, pod);
	}

	if (owner.spec.persistentVolumeClaimRetentionPolicy?.whenDeleted === 'Delete') {
		deleteClaims(world, owner);
	}
}

/** Only owners that are seen to go count: one that was never in the state may simply have been left out of it. */
export const garbageCollector: Controller = {
	watches: [
		watch(workloadKinds, (world, before, after) => {
			if (before && !after) {
				removed.in(world).write(before.uid, before);
				world.enqueue(collect, before.uid);
			}
		}),
	],
};
