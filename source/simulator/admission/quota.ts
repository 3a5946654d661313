import type {PodSpec} from '../../api/objects.ts';
import {memoize, memoizePair} from '../../base/memo.ts';
import {affinityTermsOf} from '../../api/pods.ts';
import {formatAmount, parseAmount, type Resources} from '../../api/quantity.ts';
import type {Pod, Quota} from '../../api/records.ts';
import {limitsOf, qosOf, requestsOf} from '../../api/requests.ts';
import {satisfies} from '../../api/selector.ts';
import {compareText} from '../../base/text.ts';
import {forbidden} from '../api/statuses.ts';
import {ControllerMemory, type World} from '../world.ts';

const podResource = /^(count\/)?pods$|^(cpu|memory|ephemeral-storage|hugepages-.*)$|^(limits\.|requests\.(?!storage$))/;
const mustBeStated = /^(?:(requests|limits)\.)?(cpu|memory)$/;

const unitOf = (name: string) => name.replace(/^(requests|limits)\./, '');

export const formatQuota = (name: string, amount: number): string => formatAmount(unitOf(name), amount);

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
	[
		'CrossNamespacePodAffinity',
		(spec) => affinityTermsOf(spec).some((term) => term.namespaces ?? term.namespaceSelector),
	],
]);

function covers({scopes = [], scopeSelector}: Quota['spec'], spec: PodSpec): boolean {
	const requirements = [
		...scopes.map((scopeName) => ({scopeName, operator: 'Exists'})),
		...(scopeSelector?.matchExpressions ?? []),
	];
	return requirements.every(({scopeName, ...requirement}) =>
		scopeName === 'PriorityClass'
			? satisfies({key: scopeName, ...requirement}, spec.priorityClassName)
			: scopeTests.get(scopeName)?.(spec),
	);
}

/** By UID: the usage of the quotas that pods have been charged to here. Any other's is in its status. */
export const usages = new ControllerMemory<Resources>();

export const usedOf = (world: World, {uid, spec, status}: Quota): Resources =>
	usages.in(world).get(uid) ??
	Object.fromEntries(podLimitsOf(spec).map(({name}) => [name, parseAmount(unitOf(name), status.used?.[name] ?? '0')]));

function unstatedIn(spec: PodSpec, quota: Quota['spec']): string[] {
	return podLimitsOf(quota).flatMap(({name}) => {
		const [, field, resource] = mustBeStated.exec(name) ?? [];
		const silent = [...spec.containers, ...(spec.initContainers ?? [])].filter(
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

export const chargesTo = (quota: Quota, pod: Pod): Resources => billOf(quota.spec, pod.spec).charges;

/** What a quota counts when no pod uses it. */
export const noUsageOf = (quota: Quota): Resources =>
	Object.fromEntries(podLimitsOf(quota.spec).map(({name}) => [name, 0]));

export function checkQuotas(world: World, pod: Pod): void {
	for (const quota of world.state.quotasIn(pod.namespace)) {
		const {charges, unstated} = billOf(quota.spec, pod.spec);
		if (unstated.length > 0) {
			throw forbidden(pod, `failed quota: ${quota.name}: must specify ${unstated.join('; ')}`);
		}

		const used = usedOf(world, quota);
		const exceeded = podLimitsOf(quota.spec)
			.map(({name, most}) => ({name, limited: most, used: used[name] ?? 0, requested: charges[name] ?? 0}))
			.filter(({limited, used, requested}) => requested > 0 && used + requested > limited);
		if (exceeded.length > 0) {
			const figures = (['requested', 'used', 'limited'] as const).map(
				(field) =>
					`${field}: ${exceeded.map((line) => `${line.name}=${formatQuota(line.name, line[field])}`).join(',')}`,
			);
			throw forbidden(pod, `exceeded quota: ${quota.name}, ${figures.join(', ')}`);
		}
	}
}
