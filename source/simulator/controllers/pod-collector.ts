import {isNodeReady} from '../../api/nodes.ts';
import {isTerminating} from '../../api/pods.ts';
import type {Node} from '../../api/records.ts';
import {deletePod} from '../api/removal.ts';
import {watch, type Controller, type World} from '../world.ts';

const disruption = {reason: 'DeletionByPodGC', message: 'PodGC: node no longer exists'};

const isOutOfService = (node: Node | undefined) =>
	node !== undefined && !isNodeReady(node) && node.taints.some(({key}) => key === 'node.kubernetes.io/out-of-service');

function collect(world: World, name: string): void {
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
	watches: [
		watch(['Node'], (world, before, after) => {
			if (before && !after) {
				world.setTimer(collect, before.name, world.now + world.timings.orphanDelay);
			} else if (after && isOutOfService(after)) {
				world.enqueue(collect, after.name);
			}
		}),
		watch(['Pod'], (world, before, after) => {
			if (after?.node && after.deletesAt !== before?.deletesAt && isOutOfService(world.state.get('Node', after.node))) {
				world.enqueue(collect, after.node);
			}
		}),
	],
};
