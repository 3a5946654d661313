import {isDeepStrictEqual} from 'node:util';
import {chargedUntil, formatQuota, usedOf} from '../admission/quota.ts';
import type {Controller, World} from '../world.ts';
import {hasNewSpec, recountedPodOf} from './changes.ts';

function sync(world: World, namespace: string): void {
	for (const quota of world.state.inNamespace('ResourceQuota', namespace)) {
		const used = Object.entries(usedOf(world, quota)).map(
			([name, amount]) => [name, formatQuota(name, amount)] as const,
		);
		const status = {hard: quota.spec.hard, used: {...quota.status.used, ...Object.fromEntries(used)}};
		if (!isDeepStrictEqual(status, quota.status)) {
			world.put({...quota, status});
		}
	}
}

function syncForPod(world: World, key: string): void {
	sync(world, key.slice(0, key.indexOf('/')));
}

export const quotaController: Controller = {
	notice(world, before, after) {
		const pod = recountedPodOf(before, after);
		if (after?.kind === 'ResourceQuota' && hasNewSpec(before, after)) {
			world.enqueue(sync, after.namespace);
		} else if (pod && world.state.inNamespace('ResourceQuota', pod.namespace).length > 0) {
			world.enqueue(sync, pod.namespace);
			if (!after) {
				world.cancelTimer(syncForPod, pod.key);
			} else if (pod.deletesAt !== undefined) {
				world.setTimer(syncForPod, pod.key, chargedUntil(pod));
			}
		}
	},
};
