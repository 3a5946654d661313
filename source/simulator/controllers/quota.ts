import {isDeepStrictEqual} from 'node:util';
import {mapValues} from 'es-toolkit';
import type {PodSpec} from '../../api/objects.ts';
import {affinityTermsOf, isFinished, isLocalTerm} from '../../api/pods.ts';
import {formatAmount, parseAmount, sumResources, type Resources} from '../../api/quantity.ts';
import {isPruned} from '../../api/read/unapplied.ts';
import type {Pod, Quota} from '../../api/records.ts';
import {limitsOf, qosOf, requestsOf} from '../../api/requests.ts';
import {satisfies} from '../../api/selector.ts';
import {memoize, memoizePair} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import {compareText} from '../../base/text.ts';
import {controllerOf, ownerIdOf} from '../../state/workloads.ts';
import {containersOf} from '../admission/validation.ts';
import {forbidden} from '../api/statuses.ts';
import {ControllerMemory, taskFor, type Controller, type World} from '../world.ts';
import {hasNewSpec} from './changes.ts';
import {checkObjectQuotas, noticeObject} from './object-quota.ts';
import {predecessorsOf} from './predecessors.ts';

const podResource = /^(count\/)?pods$|^(cpu|memory|ephemeral-storage|hugepages-.*)$|^(limits\.|requests\.(?!storage$))/;
const mustBeStated = /^(?:(requests|limits)\.)?(cpu|memory)$/;

const unitOf = (name: string) => name.replace(/^(requests|limits)\./, '');

const formatQuota = (name: string, amount: number): string => formatAmount(unitOf(name), amount);

/** The limits of a quota that pods count against, by name. */
const podLimitsOf = memoize(({hard = {}}: Quota['spec']) =>
	Object.entries(hard)
		.filter(([name]) => podResource.test(name))
		.map(([name, quantity]) => ({name, most: parseAmount(unitOf(name), quantity)}))
		.toSorted((a, b) => compareText(a.name, b.name)),
);

function chargeOf(spec: PodSpec, name: string): number {
	return name.endsWith('pods') ? 1 : ((name.startsWith('limits.') ? limitsOf : requestsOf)(spec)[unitOf(name)] ?? 0);
}

// Records do not keep `activeDeadlineSeconds`, so every pod counts as one without a deadline.
const scopeTests = new Map<string, (spec: PodSpec) => boolean>([
	['BestEffort', (spec) => qosOf(spec) === 'BestEffort'],
	['NotBestEffort', (spec) => qosOf(spec) !== 'BestEffort'],
	['NotTerminating', () => true],
	['CrossNamespacePodAffinity', (spec) => affinityTermsOf(spec).some((term) => !isLocalTerm(term))],
]);

function covers({scopes = [], scopeSelector}: Quota['spec'], spec: PodSpec, granted?: string): boolean {
	const requirements = [
		...scopes.map((scopeName) => ({scopeName, operator: 'Exists'})),
		...(scopeSelector?.matchExpressions ?? []),
	];
	return requirements.every(({scopeName, ...requirement}) =>
		scopeName === 'PriorityClass'
			? satisfies({key: scopeName, ...requirement}, spec.priorityClassName)
			: scopeName === granted || scopeTests.get(scopeName)?.(spec),
	);
}

/** By UID: the usage of the quotas that pods have been charged to here. Any other's is in its status. */
const usages = new ControllerMemory<Resources>();

const usedOf = (world: World, {uid, spec, status}: Quota): Resources =>
	usages.in(world).get(uid) ??
	Object.fromEntries(podLimitsOf(spec).map(({name}) => [name, parseAmount(unitOf(name), status.used?.[name] ?? '0')]));

function unstatedIn(spec: PodSpec, quota: Quota['spec']): string[] {
	return podLimitsOf(quota).flatMap(({name}) => {
		const [, field, resource] = mustBeStated.exec(name) ?? [];
		const silent = containersOf(spec).filter(
			({resources}) => resource && resources?.[field === 'limits' ? field : 'requests']?.[resource] === undefined,
		);
		const names = silent.map((container) => container.name).toSorted(compareText);
		return names.length > 0 && !spec.resources ? `${name} for: ${names.join(',')}` : [];
	});
}

/** What a quota takes from a pod, and what it misses in it. Nothing, if it does not cover the pod. */
const billOf = memoizePair((quota: Quota['spec'], spec: PodSpec) => {
	const limits = covers(quota, spec) ? podLimitsOf(quota) : [];
	const charges: Resources = Object.fromEntries(limits.map(({name}) => [name, chargeOf(spec, name)]));
	return {charges, unstated: limits.length > 0 ? unstatedIn(spec, quota) : []};
});

/** Only a pod that is meant to end can have a deadline, and then reading has dropped it from the template. */
function mayHaveDeadline({state}: World, pod: Pod): boolean {
	const template = pod.spec.restartPolicy !== 'Always' && controllerOf(state, pod)?.spec.template;
	return template === undefined || isPruned(template);
}

/** Whether a quota on pods with deadlines would refuse this one, if it had one. A replacement takes no more room. */
function mayRefuse(world: World, quota: Quota, pod: Pod): boolean {
	if (covers(quota.spec, pod.spec) || !covers(quota.spec, pod.spec, 'Terminating')) {
		return false;
	}

	const isReplacement = pod.owner !== undefined && predecessorsOf(world, ownerIdOf(pod)).length > 0;
	const count = isReplacement ? 0 : 1 + (world.creations.get(pod.workload) ?? 0);
	const used = usedOf(world, quota);
	const isOver = ({name, most}: {name: string; most: number}) =>
		chargeOf(pod.spec, name) > 0 && (used[name] ?? 0) + count * chargeOf(pod.spec, name) > most;
	return (
		podLimitsOf(quota.spec).some((limit) => isOver(limit)) || (count > 0 && unstatedIn(pod.spec, quota.spec).length > 0)
	);
}

export function checkQuotas(world: World, pod: Pod): void {
	for (const quota of world.state.quotasIn(pod.namespace)) {
		if (mayHaveDeadline(world, pod) && mayRefuse(world, quota, pod)) {
			world.doubt({text: message('quota-may-cover', quota.key, pod.workload), workload: pod.workload});
		}

		const {charges, unstated} = billOf(quota.spec, pod.spec);
		if (unstated.length > 0) {
			throw forbidden(pod, `failed quota: ${quota.name}: must specify ${unstated.join('; ')}`);
		}

		const used = usedOf(world, quota);
		const exceeded = podLimitsOf(quota.spec)
			.map(({name, most}) => ({name, limited: most, used: used[name] ?? 0, requested: charges[name] ?? 0}))
			.filter(({limited, used, requested}) => requested > 0 && used + requested > limited);
		if (exceeded.length > 0) {
			const figuresOf = (field: 'requested' | 'used' | 'limited') =>
				exceeded.map((line) => `${line.name}=${formatQuota(line.name, line[field])}`).join(',');
			const figures = `requested: ${figuresOf('requested')}, used: ${figuresOf('used')}, limited: ${figuresOf('limited')}`;
			throw forbidden(pod, `exceeded quota: ${quota.name}, ${figures}`);
		}
	}
}

const quotasOver = ({state}: World, pod: Pod) => state.quotasIn(pod.namespace);

const publish = taskFor('ResourceQuota', (world, quota) => {
	const used = mapValues(usedOf(world, quota), (amount, name) => formatQuota(name, amount));
	const {spec, status} = quota;
	const isSame = status.used && Object.entries(used).every(([name, quantity]) => status.used?.[name] === quantity);
	if (!isSame || !isDeepStrictEqual(status.hard, spec.hard)) {
		world.put(quota, {status: {hard: spec.hard, used: {...status.used, ...used}}});
	}
});

function charge(world: World, pod: Pod, sign: 1 | -1): void {
	for (const quota of quotasOver(world, pod)) {
		const {charges} = billOf(quota.spec, pod.spec);
		const used = mapValues(usedOf(world, quota), (amount, name) => amount + sign * (charges[name] ?? 0));
		usages.in(world).write(quota.uid, used);
		world.enqueue(publish, quota.key);
	}
}

const writeOff = taskFor('Pod', (world, pod) => {
	charge(world, pod, -1);
});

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

	const charges = pods.filter((pod) => isCharged(world, pod)).map((pod) => billOf(quota.spec, pod.spec).charges);
	const unused = Object.fromEntries(podLimitsOf(quota.spec).map(({name}) => [name, 0]));
	usages.in(world).write(quota.uid, sumResources([unused, ...charges]));
	world.enqueue(publish, quota.key);
}

/** Counts a namespace's pods only for a new quota. After that each pod is charged as it comes, and refunded as it goes. */
export const quotaController: Controller = {
	admit: checkObjectQuotas,
	onAnyKind: noticeObject,
	onPod(world, before, after) {
		const pod = after ?? before;
		if (pod && quotasOver(world, pod).length > 0) {
			noticePod(world, before, after);
		}
	},
	onResourceQuota(world, before, after) {
		if (after && hasNewSpec(before, after)) {
			recount(world, after);
		}
	},
	resume(world, {unhealthy}) {
		for (const quota of world.state.all('ResourceQuota').filter(({status}) => !status.used)) {
			recount(world, quota);
		}

		for (const pod of unhealthy.filter((pod) => quotasOver(world, pod).length > 0)) {
			planWriteOff(world, pod);
		}
	},
};
