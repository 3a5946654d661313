// The quotas on objects other than pods: how many there may be, and how much storage they may claim.
import {kinds} from '../../api/kinds.ts';
import {formatAmount, parseAmount, sumResources, type Resources} from '../../api/quantity.ts';
import type {AnyRecord, Quota} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {sizeOf} from '../admission/immutable.ts';
import {forbidden, resourceOf} from '../api/statuses.ts';
import {ControllerMemory, type Notice, type Request, type World} from '../world.ts';

const [storage, loadBalancers] = ['requests.storage', 'services.loadbalancers'];

/** By each name that a quota may have for it. */
function chargesOf({state}: World, record: AnyRecord | undefined): Resources {
	if (!record) {
		return {};
	}

	const counts = {[`count/${resourceOf(record.kind)}`]: 1, [kinds[record.kind].resource]: 1};
	if (record.kind === 'Service') {
		return {...counts, [loadBalancers]: Number(record.spec.type === 'LoadBalancer')};
	}

	if (record.kind !== 'PersistentVolumeClaim') {
		return counts;
	}

	const usual = state
		.all('StorageClass')
		.find(({annotations}) => annotations['storageclass.kubernetes.io/is-default-class'] === 'true');
	// A bare claim, as a simulated StatefulSet makes, has yet to show its class.
	const className = record.spec.storageClassName ?? (record.spec.accessModes && usual?.name);
	const ofClass = `${className}.storageclass.storage.k8s.io/`;
	const size = sizeOf(record) ?? 0;
	return {
		...counts,
		[storage]: size,
		[ofClass + storage]: size,
		[`${ofClass}persistentvolumeclaims`]: 1,
	};
}

/** A ConfigMap or Secret that was not listed is there all the same, and counted, if a running pod needs it. */
const isInUse = ({state}: World, {kind, key, namespace, name}: AnyRecord) =>
	(kind === 'ConfigMap' || kind === 'Secret') &&
	!state.lacks(kind, key) &&
	state
		.inNamespace('Pod', namespace)
		.some(
			({isReady, spec}) => isReady && spec.configReferences?.some((each) => each.kind === kind && each.name === name),
		);

function growthOf(world: World, old: AnyRecord | undefined, record: AnyRecord | undefined): Resources {
	if (!old && record && isInUse(world, record)) {
		return {};
	}

	const refund = Object.entries(chargesOf(world, old)).map(([name, amount]) => [name, -amount] as const);
	return sumResources([chargesOf(world, record), Object.fromEntries(refund)]);
}

/** By a quota's UID: what has been added here to the usage in its status. */
const additions = new ControllerMemory<Resources>();

function usedOf(world: World, {uid, namespace, status}: Quota, name: string, {kind}: AnyRecord): number {
	const reported = status.used?.[name];
	return reported === undefined
		? (sumResources(world.state.inNamespace(kind, namespace).map((each) => chargesOf(world, each)))[name] ?? 0)
		: parseAmount('', reported) + (additions.in(world).get(uid)?.[name] ?? 0);
}

/** Only pods, and claims by their attributes, have scopes. */
const quotasOver = ({state}: World, {kind, namespace}: AnyRecord) =>
	kind === 'Pod' || !namespace ? [] : state.quotasIn(namespace).filter(({spec}) => !spec.scopes && !spec.scopeSelector);

/** The limits that the growth bears on. */
function linesOf(world: World, quota: Quota, record: AnyRecord, growth: Resources) {
	return Object.entries(quota.spec.hard ?? {})
		.filter(([name]) => (growth[name] ?? 0) > 0)
		.map(([name, most]) => ({
			name,
			most: parseAmount('', most),
			asked: growth[name]!,
			used: usedOf(world, quota, name, record),
		}));
}

const mayExceed = (world: World, quota: Quota, {kind, key}: AnyRecord) => {
	world.doubt({text: message('quota-may-refuse', quota.key, kind, key)});
};

/** The server's answer, if a quota has no room for the record. */
export function quotaRefusalOf(world: World, record: AnyRecord, old?: AnyRecord): Error | undefined {
	for (const quota of quotasOver(world, record)) {
		const lines = linesOf(world, quota, record, growthOf(world, old, record));
		const excess = lines.find(({most, asked, used}) => used + asked > most);
		if (excess && !old && !world.state.lacks(record.kind, record.key)) {
			// It may be there already, and counted.
			mayExceed(world, quota, record);
		} else if (excess) {
			const {name, most, asked, used} = excess;
			const figure = (amount: number) => `${name}=${formatAmount(name, amount)}`;
			const figures = `requested: ${figure(asked)}, used: ${figure(used)}, limited: ${figure(most)}`;
			return forbidden(record, `exceeded quota: ${quota.name}, ${figures}`);
		}
	}

	return undefined;
}

export function checkObjectQuotas(world: World, {operation, record, old}: Request): void {
	const refusal = operation !== 'DELETE' && quotaRefusalOf(world, record, old);
	if (refusal) {
		throw refusal;
	}
}

/** A Deployment's ReplicaSets do not go through admission here, so one too many is only noticed. */
export const noticeObject: Notice = (world, before, after) => {
	const record = after ?? before;
	const mayGrow = !before || !after || after.kind === 'PersistentVolumeClaim' || after.kind === 'Service';
	if (!record || record.kind === 'Pod' || !mayGrow) {
		return;
	}

	for (const quota of quotasOver(world, record)) {
		const growth = growthOf(world, before, after);
		additions.in(world).write(quota.uid, sumResources([additions.in(world).get(quota.uid) ?? {}, growth]));
		if (after && world.hasResumed && linesOf(world, quota, after, growth).some(({most, used}) => used > most)) {
			mayExceed(world, quota, after);
		}
	}
};
