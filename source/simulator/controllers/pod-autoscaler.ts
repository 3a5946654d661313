// Load is not modelled, so an autoscaler only brings a workload back within its bounds.
import {idOf} from '../../api/kinds.ts';
import {traitsOf} from '../../api/owners.ts';
import {ApiError} from '../../base/errors.ts';
import {autoscalersOf, targetOf} from '../../state/pod-autoscalers.ts';
import {patchObject} from '../api/writes.ts';
import type {Controller, Task, World} from '../world.ts';

/** `--horizontal-pod-autoscaler-sync-period`. */
const syncPeriod = 15_000;

/** The count that a workload is to be given, if it is out of bounds. Zero replicas switch its autoscaler off. */
function correctionOf({state}: World, id: string): number | undefined {
	const [autoscaler] = autoscalersOf(state, id);
	const workload = autoscaler && state.workload(id);
	const current = workload && traitsOf(workload).canScale ? (workload.spec.replicas ?? 1) : 0;
	const {minReplicas = 1, maxReplicas = Infinity} = autoscaler?.spec ?? {};
	const bounded = Math.min(maxReplicas, Math.max(minReplicas, current));
	return current > 0 && bounded !== current ? bounded : undefined;
}

const sync: Task = (world, id) => {
	const [workload, replicas] = [world.state.workload(id), correctionOf(world, id)];
	try {
		if (workload && replicas !== undefined) {
			patchObject(world, workload, {spec: {replicas}}, {});
		}
	} catch (error) {
		// The real one reports FailedRescale, and the count stays.
		if (!(error instanceof ApiError)) {
			throw error;
		}
	}
};

function review(world: World, id: string): void {
	if (correctionOf(world, id) !== undefined && !world.hasTimer(sync, id)) {
		world.setTimer(sync, id, world.now + syncPeriod);
	}
}

export const podAutoscaler: Controller = {
	onHorizontalPodAutoscaler(world, _before, after) {
		if (after) {
			review(world, targetOf(after));
		}
	},
	onWorkload(world, before, after) {
		if (after && before?.spec !== after.spec && world.state.count('HorizontalPodAutoscaler') > 0) {
			review(world, idOf(after));
		}
	},
	resume(world) {
		for (const autoscaler of world.state.all('HorizontalPodAutoscaler')) {
			review(world, targetOf(autoscaler));
		}
	},
};
