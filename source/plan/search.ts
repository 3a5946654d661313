import {difference} from 'es-toolkit';
import type {DrainOptions} from '../operations/action.ts';
import {drainOf} from '../audit/audit.ts';
import {causes} from '../forecast/causes.ts';
import {baseAfter, rehearse, type Base} from '../forecast/rehearse.ts';
import type {Forecast} from '../forecast/types.ts';
import {forecastWaiting} from '../forecast/waiting.ts';
import {isAcceptedBy} from './accept.ts';
import {looksTroubled, looksZoneBound, movablePodsOn, memberNames, screen} from './shortlist.ts';

type WaveRules = {readonly drain: DrainOptions; readonly accept: readonly string[]; readonly signal?: AbortSignal};
export type Rules = WaveRules & {readonly maxParallel: number};

export type Wave = {readonly nodes: readonly string[]; readonly forecast: Forecast};
type Trial = Wave & {readonly after: Base};

/** Waves for some nodes, and the cluster once those are all back. */
type WaveOrder = {readonly waves: readonly Wave[]; readonly after: Base};

export const waveDrainOf = (nodes: readonly string[], drain: DrainOptions) =>
	drainOf(nodes, {...drain, isParallel: true});

export async function tryWave(base: Base, nodes: readonly string[], rules: WaveRules): Promise<Trial> {
	const options = {signal: rules.signal, isAccepted: isAcceptedBy(rules.accept), isHasty: nodes.length > 1};
	return {nodes, ...(await forecastWaiting(base, [waveDrainOf(nodes, rules.drain)], options))};
}

export const nodesIn = (waves: readonly Wave[]): string[] => waves.flatMap(({nodes}) => nodes);

export const isSafe = ({forecast}: Wave): boolean => forecast.verdict === 'safe';

export async function unsafeAlone(base: Base, nodes: readonly string[], rules: WaveRules): Promise<string[]> {
	const unsafe: string[] = [];
	for (const node of nodes) {
		if (!isSafe(await tryWave(base, [node], rules))) {
			unsafe.push(node);
		}
	}

	return unsafe;
}

export const bringBack = async ({after}: Trial, nodes: readonly string[], {signal}: Rules): Promise<Base> =>
	baseAfter(await rehearse(after, [{type: 'uncordon', nodes}], {signal}));

/** The nodes of a wave that hold the pods at risk. */
function culpritsOf(base: Base, {nodes, forecast}: Wave, isInherent: boolean): string[] {
	const pods = forecast.risks.filter(({cause}) => !isInherent || causes[cause].isInherent).flatMap(({pods}) => pods);
	const hosts = new Set(pods.map((key) => base.settled.state.get('Pod', key)?.node));
	return nodes.filter((node) => hosts.has(node));
}

/** Halves a wave until it is safe. Nodes that are no use even alone are dropped from `left`. */
async function shrink(base: Base, left: Set<string>, most: number, rules: Rules): Promise<Trial | undefined> {
	const pick = () => screen(base.settled.state, left, most, rules.accept);
	for (let nodes = pick(); nodes.length > 0;) {
		const trial = await tryWave(base, nodes, rules);
		if (isSafe(trial)) {
			return trial;
		}

		const hopeless = nodes.length === 1 ? nodes : await unsafeAlone(base, culpritsOf(base, trial, true), rules);
		for (const node of hopeless) {
			left.delete(node);
		}

		// The half that stays takes every other culprit, so that the half that waits is no worse off.
		const culprits = new Set(culpritsOf(base, trial, false));
		const ordered = nodes.toSorted((a, b) => Number(culprits.has(a)) - Number(culprits.has(b)));
		nodes = hopeless.length > 0 ? pick() : ordered.filter((_, index) => index % 2 === 0);
	}

	return undefined;
}

/** Adds each other node that leaves the wave safe. */
async function grow(base: Base, start: Trial, left: ReadonlySet<string>, rules: Rules): Promise<Trial> {
	let best = start;
	for (const node of left) {
		const nodes = [...best.nodes, node];
		if (!best.nodes.includes(node) && nodes.length <= rules.maxParallel) {
			const trial = await tryWave(base, nodes, rules);
			best = isSafe(trial) ? trial : best;
		}
	}

	return best;
}

type Strategy = {readonly firstSize: number; readonly isGreedy: boolean; readonly onWave?: (wave: Wave) => void};

async function roll(start: Base, nodes: readonly string[], strategy: Strategy, rules: Rules): Promise<WaveOrder> {
	const waves: Wave[] = [];
	const left = new Set(nodes);
	let base = start;
	for (let size = strategy.firstSize; left.size > 0;) {
		const safe = await shrink(base, left, Math.min(size, rules.maxParallel), rules);
		if (safe) {
			const trial = strategy.isGreedy ? await grow(base, safe, left, rules) : safe;
			const wave = {nodes: trial.nodes, forecast: trial.forecast};
			waves.push(wave);
			strategy.onWave?.(wave);
			const {state} = base.settled;
			const wereOpen = trial.nodes.filter((node) => !state.get('Node', node)?.isCordoned);
			base = await bringBack(trial, wereOpen, rules);
			size = trial.nodes.length * 2 + 1;
			for (const node of trial.nodes) {
				left.delete(node);
			}
		}
	}

	return {waves, after: base};
}

/** Beyond this many pods, a forecast that is likely to fail is too dear to try. */
const mostPodsOnOffChance = 2000;

/** Growing waves node by node costs about nodes × pods. */
const mostGreedyWork = 20_000;

/** The fewest waves found for as many as possible of these nodes. */
export async function rollGroup(base: Base, group: readonly string[], rules: Rules, onWave: Strategy['onWave']) {
	const {state} = base.settled;
	const members = memberNames(state);
	const suspects = group.filter((node) => members.has(node) || looksTroubled(state, node));
	const hopeful = difference(group, await unsafeAlone(base, suspects, rules));

	// Each wave can take only one control-plane node, so each is offered one first.
	const nodes = hopeful.toSorted((a, b) => Number(members.has(b)) - Number(members.has(a)));
	const pods = nodes.flatMap((node) => movablePodsOn(state, node));
	const isTooMuch = pods.length > mostPodsOnOffChance && pods.some((pod) => looksZoneBound(pod));
	const firstSize = isTooMuch ? Math.ceil(nodes.length / 2) : nodes.length;
	const halved = await roll(base, nodes, {firstSize, isGreedy: false, onWave}, rules);
	const fewest = Math.max(2, Math.ceil(nodes.length / rules.maxParallel));
	const size = nodesIn(halved.waves).length;
	if ((halved.waves.length <= fewest && size === nodes.length) || nodes.length * pods.length > mostGreedyWork) {
		return halved;
	}

	const greedy = await roll(base, nodes, {firstSize, isGreedy: true}, rules);
	return (nodesIn(greedy.waves).length - size || halved.waves.length - greedy.waves.length) > 0 ? greedy : halved;
}
