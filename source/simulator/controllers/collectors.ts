import {idOf, kindNames} from '../../api/kinds.ts';
import {isNodeReady} from '../../api/nodes.ts';
import {isTerminating} from '../../api/pods.ts';
import type {Node, Workload} from '../../api/records.ts';
import {deletePod, deleteRecord, release} from '../api/removal.ts';
import {ControllerMemory, type Controller, type World} from '../world.ts';
import {retirePod} from './predecessors.ts';
import {deleteClaims} from './stateful-set.ts';
import {isOwnedBy, podsOwnedBy} from './workloads.ts';

/** By UID: workloads that were removed, until their dependents have followed. */
const removed = new ControllerMemory<Workload>();

function collectDependents(world: World, uid: string): void {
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
	onWorkload(world, before, after) {
		if (before && !after) {
			removed.in(world).write(before.uid, before);
			world.enqueue(collectDependents, before.uid);
		}
	},
};

const disruption = {reason: 'DeletionByPodGC', message: 'PodGC: node no longer exists'};

const isOutOfService = (node: Node | undefined) =>
	node !== undefined && !isNodeReady(node) && node.taints.some(({key}) => key === 'node.kubernetes.io/out-of-service');

function collectPodsOn(world: World, name: string): void {
	const node = world.state.get('Node', name);
	for (const pod of world.state.podsOn(name)) {
		if (!node) {
			deletePod(world, pod, {gracePeriodSeconds: 0, disruption});
		} else if (isTerminating(pod) && isOutOfService(node)) {
			deletePod(world, pod, {gracePeriodSeconds: 0});
		}
	}
}

/** Removes the pods that no kubelet will: those of a deleted node, and terminating ones of a node declared out of service. */
export const podCollector: Controller = {
	onNode(world, before, after) {
		if (before && !after) {
			world.setTimer(collectPodsOn, before.name, world.now + world.timings.orphanDelay);
		} else if (after && isOutOfService(after)) {
			world.enqueue(collectPodsOn, after.name);
		}
	},
	onPod(world, before, after) {
		if (after?.node && after.deletesAt !== before?.deletesAt && isOutOfService(world.state.get('Node', after.node))) {
			world.enqueue(collectPodsOn, after.node);
		}
	},
};

const contentsOf = ({state}: World, name: string) => kindNames.flatMap((kind) => state.inNamespace(kind, name));

function finishNamespace(world: World, name: string): void {
	const namespace = world.state.get('Namespace', name);
	if (
		namespace?.deletesAt !== undefined &&
		!world.hasTimer(emptyNamespace, name) &&
		contentsOf(world, name).length === 0
	) {
		release(world, namespace);
	}
}

function emptyNamespace(world: World, name: string): void {
	for (const record of contentsOf(world, name)) {
		if (record.kind === 'Pod') {
			retirePod(world, record);
		} else {
			deleteRecord(world, record);
		}
	}

	world.enqueue(finishNamespace, name);
}

export const namespaceController: Controller = {
	onNamespace(world, before, after) {
		if (after && after.deletesAt !== before?.deletesAt) {
			world.setTimer(emptyNamespace, after.name, world.now + world.timings.namespaceDelay);
		}
	},
	onAnyKind(world, before, after) {
		if (before && !after && world.state.get('Namespace', before.namespace)?.deletesAt !== undefined) {
			world.enqueue(finishNamespace, before.namespace);
		}
	},
	resume(world) {
		for (const {name, deletesAt} of world.state.all('Namespace')) {
			if (deletesAt !== undefined) {
				world.setTimer(emptyNamespace, name, deletesAt + world.timings.namespaceDelay);
			}
		}
	},
};
