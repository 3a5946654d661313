import {partition} from 'es-toolkit';
import {isWorkloadKind} from '../api/kinds.ts';
import type {ApiObject} from '../api/objects.ts';
import type {AnyRecord} from '../api/records.ts';
import {ApiError, InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {ClusterFiles} from '../files/cluster-files.ts';
import {admit, replaceObject} from './api/writes.ts';
import {uidOfDescribed} from './described-uid.ts';
import {SimulatedCluster, worldFor, type SimulationOptions} from './index.ts';
import type {World} from './world.ts';

export const standalone = {mode: 'simulated', namespace: 'default', isReadonly: false} as const;

/** What admission reads comes before what it checks, and what counts pods comes after them. */
function stageOf({kind}: ApiObject): number {
	return isWorkloadKind(kind) ? 4 : ['Pod', 'ResourceQuota', 'PodDisruptionBudget'].indexOf(kind) + 1;
}

/** A pod that someone wrote down on a node, with no word on how it fares, is running there. */
function asDescribed(world: World, record: AnyRecord, {status}: ApiObject): AnyRecord {
	const {phase = 'Running', conditions} = (status ?? {}) as {phase?: string; conditions?: unknown};
	return record.kind === 'Pod' && record.node && phase === 'Running' && !conditions
		? {...record, phase, isReady: true, startedAt: record.startedAt ?? world.now}
		: record;
}

function install(world: World, manifest: ApiObject): void {
	const record = admit(world, manifest);
	if (!record) {
		return;
	}

	if (isWorkloadKind(record.kind) && world.state.get(record.kind, record.key)) {
		replaceObject(world, manifest, {});
	} else if (record.kind === 'Pod' || record.kind === 'Node') {
		// No controller hears of these: they describe the cluster as it is, and stay so until it is set going.
		const uid = record.kind === 'Node' ? uidOfDescribed(record) : record.uid;
		world.state.put({...asDescribed(world, record, manifest), uid, resourceVersion: '1'});
	} else {
		world.put(record);
	}
}

function installAll(world: World, manifests: readonly ApiObject[]): void {
	for (const manifest of manifests.toSorted((a, b) => stageOf(a) - stageOf(b))) {
		try {
			install(world, manifest);
		} catch (error) {
			throw error instanceof ApiError ? new InputError(message('manifest-refused', error.text)) : error;
		}

		// One workload at a time, in the order given, as if each had been applied by hand.
		while (world.step());
	}

	while (world.isBusy && !world.isLooping) {
		world.now = world.nextTimerAt;
		while (world.step());
	}
}

/** Admits manifests, and runs the world until the workloads among them have their pods. */
export function populate(world: World, manifests: readonly ApiObject[]): void {
	// A webhook comes once everything runs, or it could refuse the very pods that are to answer it.
	const [webhooks, others] = partition(manifests, ({kind}) => kind.endsWith('WebhookConfiguration'));
	installAll(world, others);
	if (webhooks.length > 0) {
		installAll(world, webhooks);
	}
}

/** A simulated cluster from what `readClusterFiles` gives. */
export function simulateFile(loaded: ClusterFiles, options: Pick<SimulationOptions, 'pace' | 'settings'>) {
	const {state, manifests, capturedAt, name, version, basis} = loaded;
	const identity = {...standalone, name, origin: name, version, basis};
	const world = worldFor(state, {...options, identity, now: capturedAt});
	populate(world, manifests);
	return new SimulatedCluster(world, {...options, identity, now: world.now});
}
