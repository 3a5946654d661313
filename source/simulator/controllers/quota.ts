import {isDeepStrictEqual} from 'node:util';
import {isFinished} from '../../api/pods.ts';
import {sumResources} from '../../api/quantity.ts';
import type {Pod, Quota} from '../../api/records.ts';
import {chargesTo, formatQuota, noUsageOf, usages, usedOf} from '../admission/quota.ts';
import {watch, type Controller, type World} from '../world.ts';
import {watchSpec} from './changes.ts';

const quotasOver = ({state}: World, pod: Pod) => state.quotasIn(pod.namespace);

function publish(world: World, key: string): void {
	const quota = world.state.get('ResourceQuota', key);
	if (!quota) {
		return;
	}

	const used = Object.entries(usedOf(world, quota)).map(([name, amount]) => [name, formatQuota(name, amount)] as const);
	const {spec, status} = quota;
	const isSame = status.used && used.every(([name, quantity]) => status.used?.[name] === quantity);
	if (!isSame || !isDeepStrictEqual(status.hard, spec.hard)) {
		world.put(quota, {status: {hard: spec.hard, used: {...status.used, ...Object.fromEntries(used)}}});
	}
}

function charge(world: World, pod: Pod, sign: 1 | -1): void {
	for (const quota of quotasOver(world, pod)) {
		const charges = chargesTo(quota, pod);
		const used = Object.entries(usedOf(world, quota)).map(
			([name, amount]) => [name, amount + sign * (charges[name] ?? 0)] as const,
		);
		usages.in(world).write(quota.uid, Object.fromEntries(used));
		world.enqueue(publish, quota.key);
	}
}

function writeOff(world: World, key: string): void {
	const pod = world.state.get('Pod', key);
	if (pod) {
		charge(world, pod, -1);
	}
}

/** A pod that is stuck terminating stops counting one grace period after it should have gone. */
function planWriteOff(world: World, pod: Pod): void {
	const at = (pod.deletesAt ?? Infinity) + pod.spec.terminationGracePeriodSeconds * 1000;
	if (at !== Infinity && at >= world.now && !isFinished(pod)) {
		world.setTimer(writeOff, pod.key, at);
	}
}

const isCharged = (world: World, pod: Pod) =>
	!isFinished(pod) && (pod.deletesAt === undefined || world.hasTimer(writeOff, pod.key));

function noticePod(world: World, old: Pod | undefined, pod: Pod | undefined): void {
	const wasCharged = old !== undefined && isCharged(world, old);
	if (!old && pod) {
		charge(world, pod, 1);
	} else if (wasCharged && (!pod || isFinished(pod))) {
		world.cancelTimer(writeOff, old.key);
		charge(world, old, -1);
	} else if (wasCharged && pod && pod.deletesAt !== old.deletesAt) {
		planWriteOff(world, pod);
	}
}

function recount(world: World, quota: Quota): void {
	const pods = world.state.inNamespace('Pod', quota.namespace);
	for (const pod of pods) {
		planWriteOff(world, pod);
	}

	const charges = pods.filter((pod) => isCharged(world, pod)).map((pod) => chargesTo(quota, pod));
	usages.in(world).write(quota.uid, sumResources([noUsageOf(quota), ...charges]));
	world.enqueue(publish, quota.key);
}

/** Counts a namespace's pods only for a new quota. After that each pod is charged as it comes, and refunded as it goes. */
export const quotaController: Controller = {
	watches: [
		watch(['Pod'], (world, before, after) => {
			const pod = after ?? before;
			if (pod && quotasOver(world, pod).length > 0) {
				noticePod(world, before, after);
			}
		}),
		watchSpec(['ResourceQuota'], (world, after) => {
			recount(world, after);
		}),
	],
	resume(world, {unhealthy}) {
		for (const quota of world.state.all('ResourceQuota').filter(({status}) => !status.used)) {
			recount(world, quota);
		}

		for (const pod of unhealthy.filter((pod) => quotasOver(world, pod).length > 0)) {
			planWriteOff(world, pod);
		}
	},
};
