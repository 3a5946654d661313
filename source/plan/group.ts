// The fewest waves found for nodes that may share one.
import {difference} from 'es-toolkit';
import {unique} from '../base/collections.ts';
import {memoize} from '../base/memo.ts';
import {causes} from '../forecast/causes.ts';
import {smallCluster} from '../placement/ties.ts';
import {hostsOf, needlessRisks, wastedMoves} from './harm.ts';
import {
	isSafe,
	nodesIn,
	stageAfter,
	steeredFor,
	tryWave,
	type Stage,
	type Trial,
	type Wave,
	type WaveRules,
} from './search.ts';
import {looksTroubled, looksZoneBound, movablePodsOn, screen} from './shortlist.ts';
import {kinOf} from './steering.ts';

export type GroupRules = WaveRules & {
	readonly maxParallel: number;
	/** A node waits if its Job or single replica would land on one that is still to come. */
	readonly isPatient: boolean;
	/** Gains the nodes that prove unsafe even alone, and those on which such a pod would have landed. */
	readonly found: {readonly stuck: Set<string>; readonly landings: Set<string>};
	readonly onWave?: (wave: Wave) => void;
};

/** Waves for some nodes, and the roll once those are all back. */
type WaveOrder = {readonly waves: readonly Wave[]; readonly after: Stage};

const mostRemembered = 20;

const knownAlone = memoize((_stage: Stage) => new Map<string, Trial>());

async function alone(stage: Stage, node: string, rules: GroupRules): Promise<Trial> {
	const trial = knownAlone(stage).get(node) ?? (await tryWave(await steeredFor(stage, [node]), [node], rules));
	// Each holds a copy of the cluster.
	if (knownAlone(stage).size < mostRemembered) {
		knownAlone(stage).set(node, trial);
	}

	if (!isSafe(trial)) {
		rules.found.stuck.add(node);
	}

	return trial;
}

/** The taint is only a preference, and may be refused: nodes do not go together on the strength of it alone. */
async function tryAt(stage: Stage, nodes: readonly string[], rules: GroupRules): Promise<Trial> {
	const [first, second] = nodes;
	if (first !== undefined && second === undefined) {
		return alone(stage, first, rules);
	}

	const base = await steeredFor(stage, nodes);
	const trial = await tryWave(base, nodes, rules);
	const plain = isSafe(trial) && stage.plain && stage.plain !== base ? await tryWave(stage.plain, nodes, rules) : trial;
	return isSafe(plain) ? trial : plain;
}

/** The nodes of a safe wave whose pods it harms more than another order might. */
async function spoilersOf(stage: Stage, wave: Wave, rules: GroupRules): Promise<string[]> {
	const {state} = stage.base.settled;
	// In a large cluster a destination is a matter of chance, so all that tells is whether any node is done.
	const isTelling = () =>
		state.count('Node') <= smallCluster || kinOf(state, wave.nodes, stage.toCome).havens.length === 0;
	const wasted = rules.isPatient && isTelling() ? wastedMoves(state, wave, stage.toCome) : [];
	for (const {to} of wasted) {
		rules.found.landings.add(to);
	}

	const needless = await needlessRisks(state, wave, async (node) => alone(stage, node, rules));
	return unique([...wasted.map(({from}) => from), ...hostsOf(state, wave.nodes, needless)]);
}

async function isGood(stage: Stage, wave: Wave, rules: GroupRules): Promise<boolean> {
	const spoilers = isSafe(wave) ? await spoilersOf(stage, wave, rules) : undefined;
	return spoilers?.length === 0;
}

async function hopelessAmong(stage: Stage, nodes: readonly string[], rules: GroupRules): Promise<string[]> {
	const hopeless: string[] = [];
	for (const node of nodes) {
		hopeless.push(...((await isGood(stage, await alone(stage, node, rules), rules)) ? [] : [node]));
	}

	return hopeless;
}

/** The sets of nodes that have each been tried alone. Once is enough to find out a cluster that is short of room. */
const screened = new WeakSet<ReadonlySet<string>>();

/** Halves a wave until it is good. Nodes that are no use even alone are dropped from `left`. */
async function shrink(stage: Stage, left: Set<string>, most: number, rules: GroupRules): Promise<Trial | undefined> {
	const {state} = stage.base.settled;
	const pick = () => screen(state, left, most, rules.accept);
	let isHalved = false;
	for (let nodes = pick(); nodes.length > 0;) {
		const trial = await tryAt(stage, nodes, rules);
		const spoilers = isSafe(trial) ? await spoilersOf(stage, trial, rules) : undefined;
		if (spoilers?.length === 0) {
			return trial;
		}

		const {risks} = trial.forecast;
		const inherent = risks.filter(({cause}) => causes[cause].isInherent);
		const suspects = spoilers ?? hostsOf(state, nodes, inherent);
		const hopeless = nodes.length === 1 ? nodes : await hopelessAmong(stage, suspects, rules);
		// Halving found one, at the cost of the whole wave. Where it is not the only one, trying each alone costs less.
		const isScreening = nodes.length === 1 && isHalved && state.count('Node') > smallCluster && !screened.has(left);
		if (isScreening) {
			screened.add(left);
		}

		const others = isScreening ? await hopelessAmong(stage, difference([...left], hopeless), rules) : [];
		for (const node of [...hopeless, ...others]) {
			left.delete(node);
		}

		// The half that stays takes every other culprit, so that the half that waits is no worse off.
		const culprits = new Set(spoilers ?? hostsOf(state, nodes, risks));
		const ordered = nodes.toSorted((a, b) => Number(culprits.has(a)) - Number(culprits.has(b)));
		isHalved = hopeless.length === 0;
		nodes = hopeless.length > 0 ? pick() : ordered.filter((_, index) => index % 2 === 0);
	}

	return undefined;
}

/** Adds each other node that leaves the wave good. */
async function grow(stage: Stage, start: Trial, left: ReadonlySet<string>, rules: GroupRules): Promise<Trial> {
	let best = start;
	for (const node of left) {
		const nodes = [...best.nodes, node];
		if (!best.nodes.includes(node) && nodes.length <= rules.maxParallel) {
			const trial = await tryAt(stage, nodes, rules);
			best = (await isGood(stage, trial, rules)) ? trial : best;
		}
	}

	return best;
}

type Strategy = {readonly firstSize: number; readonly isGreedy: boolean};

async function roll(start: Stage, nodes: readonly string[], strategy: Strategy, rules: GroupRules): Promise<WaveOrder> {
	const waves: Wave[] = [];
	const left = new Set(nodes);
	let stage = start;
	for (let size = strategy.firstSize; left.size > 0;) {
		const good = await shrink(stage, left, Math.min(size, rules.maxParallel), rules);
		if (good) {
			const trial = strategy.isGreedy ? await grow(stage, good, left, rules) : good;
			const wave = {nodes: trial.nodes, forecast: trial.forecast};
			waves.push(wave);
			rules.onWave?.(wave);
			stage = await stageAfter(stage, trial, rules);
			size = trial.nodes.length * 2 + 1;
			for (const node of trial.nodes) {
				left.delete(node);
			}
		}
	}

	return {waves, after: stage};
}

/** Beyond this many pods, a forecast that is likely to fail is too dear to try. */
const mostPodsOnOffChance = 2000;

/** Growing waves node by node costs about nodes × pods. */
const mostGreedyWork = 20_000;

/** The fewest waves found for as many as possible of these nodes. */
export async function rollGroup(stage: Stage, group: readonly string[], rules: GroupRules): Promise<WaveOrder> {
	const {state} = stage.base.settled;
	const suspects = group.length > 1 ? group.filter((node) => looksTroubled(state, node)) : [];
	const hopeless = new Set(await hopelessAmong(stage, suspects, rules));
	const nodes = group.filter((node) => !hopeless.has(node));
	const pods = nodes.flatMap((node) => movablePodsOn(state, node));
	const isTooMuch = pods.length > mostPodsOnOffChance && pods.some((pod) => looksZoneBound(pod));
	const firstSize = isTooMuch ? Math.ceil(nodes.length / 2) : nodes.length;
	const halved = await roll(stage, nodes, {firstSize, isGreedy: false}, rules);
	const fewest = Math.max(2, Math.ceil(nodes.length / rules.maxParallel));
	const size = nodesIn(halved.waves).length;
	if ((halved.waves.length <= fewest && size === nodes.length) || nodes.length * pods.length > mostGreedyWork) {
		return halved;
	}

	const greedy = await roll(stage, nodes, {firstSize, isGreedy: true}, {...rules, onWave: undefined});
	return (nodesIn(greedy.waves).length - size || halved.waves.length - greedy.waves.length) > 0 ? greedy : halved;
}
