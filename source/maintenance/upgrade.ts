// `--until`: which nodes still need a build, and how many have it.
import {isDeepStrictEqual} from 'node:util';
import {hasBuild, partsOf, type Build, type Upgrade} from '../api/node-build.ts';
import type {Node} from '../api/records.ts';
import {unique} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import {message, type Message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {checkNodes} from '../operations/nodes.ts';
import {plan, type Plan, type PlanOptions} from '../plan/plan.ts';
import type {ClusterState} from '../state/state.ts';

export type Until = {readonly until?: Build};

export type Tally = {
	readonly until: Build;
	readonly upgraded: number;
	readonly total: number;
	readonly behind: readonly Node[];
};

export const describeBuild = (build: Build): Message =>
	message(
		'several',
		partsOf(build).map(({part, wanted}) => message('build-part', part, wanted)),
	);

const upgradeOf = (cluster: Cluster, nodes: readonly string[], until?: Build): Upgrade | undefined =>
	until && {until, nodes: unique(nodes), since: cluster.now()};

/** Undefined if there is no build to reach, or no such node. */
export function isUpgraded(state: ClusterState, name: string, until?: Build): boolean | undefined {
	const node = state.get('Node', name);
	return node && until && hasBuild(node, until);
}

/** `assumed` are the nodes that a simulated roll has done. */
export function tallyUpgrade(state: ClusterState, upgrade: Upgrade, assumed: readonly string[] = []): Tally {
	const {until, nodes, since} = upgrade;
	const chosen = new Set(nodes);
	const present = nodes.flatMap((name) => state.get('Node', name) ?? []);
	const replacements = state
		.nodes()
		.filter(({name, createdAt = 0}) => !chosen.has(name) && createdAt > since - 1000)
		.toSorted((a, b) => Number(hasBuild(b, until)) - Number(hasBuild(a, until)))
		.slice(0, nodes.length - present.length);
	const all = [...present, ...replacements];
	const excused = new Set(assumed);
	const behind = all.filter((node) => !hasBuild(node, until) && !excused.has(node.name));
	return {until, upgraded: all.length - behind.length, total: all.length, behind};
}

export const tallyOfPlan = ({state}: Cluster, {upgrade}: Plan): Tally | undefined =>
	upgrade && tallyUpgrade(state, upgrade);

/** Plans those of the chosen nodes that still need the build. */
export async function planUpgrade(cluster: Cluster, options: PlanOptions & Until): Promise<Plan> {
	await cluster.loaded();
	const {state} = cluster;
	const chosen = options.nodes ?? state.nodes().map(({name}) => name);
	checkNodes(state, chosen);
	const nodes = chosen.filter((name) => !isUpgraded(state, name, options.until));
	return {...(await plan(cluster, {...options, nodes})), upgrade: upgradeOf(cluster, chosen, options.until)};
}

/** A saved plan without the nodes that have the build by now, unless a roll has yet to give them back. */
export function stillToUpgrade(
	cluster: Cluster,
	saved: Plan,
	given?: Build,
	isInHand?: (node: string) => boolean,
): Plan {
	if (given && saved.upgrade && !isDeepStrictEqual(given, saved.upgrade.until)) {
		throw new InputError(message('plan-for-other-build', describeBuild(saved.upgrade.until)));
	}

	const chosen = [...saved.waves.flat(), ...saved.blocked.map(({name}) => name)];
	const upgrade = saved.upgrade ?? upgradeOf(cluster, chosen, given);
	const isLeft = (node: string) => !isUpgraded(cluster.state, node, upgrade?.until) || isInHand?.(node);
	const waves = saved.waves.map((wave) => wave.filter((node) => isLeft(node))).filter((wave) => wave.length > 0);
	return {...saved, upgrade, waves, blocked: saved.blocked.filter(({name}) => isLeft(name))};
}
