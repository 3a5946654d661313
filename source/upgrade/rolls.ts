import {maxBy, partition, sumBy} from 'es-toolkit';
import {domainOf, zoneKeyOf} from '../api/nodes.ts';
import {groupBy, unique} from '../base/collections.ts';
import {parseDuration} from '../base/duration.ts';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {membersOf} from '../state/control-plane.ts';
import type {ClusterState} from '../state/state.ts';
import {paceOf} from './platforms/pace.ts';
import type {Amount, Platform} from './platforms/platform.ts';
import type {Pool} from './platforms/recognise.ts';
import type {Roll, Settings} from './types.ts';

const settingNames = ['maxSurge', 'maxUnavailable', 'timeout', 'nodeTime', 'soak'] as const;

const isNone = (amount: Amount) => Number.parseInt(String(amount), 10) === 0;

function rollOf(state: ClusterState, {name, platform, nodes, read, isFrozen}: Pool, given: Settings): Roll {
	const {maxSurge = platform.maxSurge, maxUnavailable = platform.maxUnavailable} = given;
	if ((given.maxSurge ?? given.maxUnavailable) !== undefined && isNone(maxSurge) && isNone(maxUnavailable)) {
		throw new InputError(message('upgrade-cannot-move', platform.name));
	}

	const known = new Set<string>(read.map((field) => (field === 'drainTimeout' ? 'timeout' : field)));
	const isForced = given.force && ['fail', 'skip'].includes(platform.drain.onTimeout);
	const zoneKey = zoneKeyOf(state.nodes());
	const zones = unique(nodes.map((node) => domainOf(node, zoneKey))).length;
	return {
		name,
		platform: isForced ? {...platform, drain: {...platform.drain, onTimeout: 'force'}} : platform,
		nodes: nodes.map((node) => node.name),
		isControlPlane: false,
		isFrozen: isFrozen && given.maxUnavailable === undefined,
		maxSurge,
		maxUnavailable,
		pace: paceOf(platform, {nodes: nodes.length, zones}, given),
		timeout: given.timeout ?? parseDuration(platform.drain.timeout ?? '0'),
		nodeTime: given.nodeTime ?? parseDuration(platform.bootTime),
		soak: given.soak ?? parseDuration(platform.poolSoak ?? platform.soak ?? '0'),
		assumed: settingNames.filter((setting) => given[setting] === undefined && !known.has(setting)),
	};
}

/** Whatever the workers' pace, a member goes alone, and one that is replaced leaves only once the new one has joined. */
function controlPlaneRollOf(state: ClusterState, pools: readonly Pool[], given: Settings): Roll {
	const {platform} = pools[0]!;
	const surge = Number(platform.method === 'replace');
	const pool = {...pools[0]!, name: 'control-plane', nodes: pools.flatMap(({nodes}) => nodes)};
	const roll = rollOf(state, pool, {...given, maxSurge: surge, maxUnavailable: 1 - surge});
	return {...roll, isControlPlane: true, pace: {surge, unavailable: 1 - surge, atOnce: 1}};
}

/** How these pools are rolled, the control plane first. */
export function rollsOf(
	state: ClusterState,
	pools: readonly Pool[],
	settings: Settings | ((pool: Pool) => Settings) = {},
): Roll[] {
	const givenFor = (pool: Pool) => (typeof settings === 'function' ? settings(pool) : settings);
	const members = new Set(membersOf(state).map(({name}) => name));
	const parts = pools.map((pool) =>
		partition(pool.nodes, ({name}) => members.has(name)).map((nodes) => ({...pool, nodes})),
	);
	const poolsAt = (index: number) => parts.map((both) => both[index]!).filter(({nodes}) => nodes.length > 0);
	return [
		...[...groupBy(poolsAt(0), ({platform}) => platform.name).values()].map((own) =>
			controlPlaneRollOf(state, own, givenFor(own[0]!)),
		),
		...poolsAt(1).map((pool) => rollOf(state, pool, givenFor(pool))),
	];
}

export const countNodes = (rolls: readonly Roll[]): number => sumBy(rolls, ({nodes}) => nodes.length);

/** The one that rolls the most nodes. */
export const mainPlatformOf = (rolls: readonly Roll[]): Platform =>
	maxBy([...groupBy(rolls, ({platform}) => platform.name).values()], countNodes)![0]!.platform;
