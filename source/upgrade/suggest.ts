// Looks for the settings that finish soonest while staying safe, by playing them.
import {maxBy, minBy, range} from 'es-toolkit';
import {domainOf, zoneKeyOf} from '../api/nodes.ts';
import {isDaemon} from '../api/pods.ts';
import {tally, unique} from '../base/collections.ts';
import {message} from '../base/message.ts';
import {causes} from '../forecast/causes.ts';
import type {Base} from '../forecast/rehearse.ts';
import type {Risk} from '../forecast/types.ts';
import type {UpgradeOptions} from './forecast.ts';
import {waitsIn} from './notes.ts';
import {exposedIn, sizeOf} from './orders.ts';
import {flagsFor} from './platforms/flags.ts';
import {addsUp} from './platforms/pace.ts';
import type {Platform} from './platforms/platform.ts';
import type {Pool} from './platforms/recognise.ts';
import {mainPlatformOf, rollsOf} from './rolls.ts';
import type {Trial} from './trial.ts';
import {worstTrial} from './trials.ts';
import type {Roll, Suggestion} from './types.ts';

/** In the units of `sizeOf`. However large the cluster, two settings are tried. */
const workOnSettings = 40_000;
const fewestTries = 2;

/** More nodes at once are not worth a gain smaller than this. */
const leastGain = 1.03;

type Counts = Pick<Suggestion, 'maxSurge' | 'maxUnavailable'>;
type Choice = {readonly atOnce: number; readonly spares?: number; readonly timeout?: number};
type Found = {readonly choice: Choice; readonly trial: Trial};

/** How a platform is told to take so many nodes at once, without running short of them where it can help it. */
const countsFor = (platform: Platform, {atOnce, spares}: Choice): Counts =>
	addsUp(platform)
		? {maxSurge: atOnce, maxUnavailable: 0}
		: {maxSurge: platform.method === 'in-place' ? (spares ?? 0) : undefined, maxUnavailable: atOnce};

/** The most nodes that a roll could take at once. */
function widthOf({present}: Base, {platform, nodes}: Roll): number {
	const zoneKey = zoneKeyOf(present.nodes());
	return Math.max(
		...tally(nodes, (name) => platform.zoneByZone && domainOf(present.get('Node', name), zoneKey)).values(),
	);
}

/** No budget opens again sooner than a drain asks. */
const shortestTurn = 5000;

/** Beyond this many nodes at once, they would only queue for the busiest budget, and run into their timeouts. */
function mostUsefulFor({settled: {state}}: Base, {nodes, nodeTime}: Roll): number {
	const drawn = tally(
		nodes.flatMap((node) => state.podsOn(node).flatMap((pod) => (isDaemon(pod) ? [] : state.budgetsCovering(pod)))),
		(budget) => budget,
	);
	const turns = [...drawn].map(([{status}, count]) => count / Math.max(1, status.disruptionsAllowed ?? 0));
	return Math.ceil((2 * nodes.length * (nodeTime + shortestTurn)) / (shortestTurn * (maxBy(turns, Number) ?? 1)));
}

/** Widest first, each the least that needs so few turns. A random order may take any nodes together, which sets a limit. */
function widthsFor(base: Base, rolls: readonly Roll[]): number[] {
	const widest = Math.max(...rolls.map((roll) => widthOf(base, roll)));
	const atRandom = rolls
		.filter(({platform}) => platform.order === 'random' && !platform.zoneByZone)
		.map(({nodes}) => new Set(nodes));
	const exposed = exposedIn(base).filter(({hosts}) => atRandom.some((nodes) => hosts.every((name) => nodes.has(name))));
	const useful = Math.max(...rolls.map((roll) => mostUsefulFor(base, roll)));
	const limit = Math.max(2, minBy(exposed, ({hosts}) => hosts.length)?.hosts.length ?? Infinity);
	return unique(range(1, widest + 1).map((turns) => Math.ceil(widest / turns))).filter(
		(width) => width < limit && width <= useful,
	);
}

/** The first of the choices that holds. The first of all is the likeliest, and the rest are found by halving. */
async function firstSafe(choices: readonly Choice[], prove: (choice: Choice) => Promise<Found | undefined>) {
	let [low, high] = [0, choices.length];
	let best: Found | undefined;
	for (let index = 0; low < high; index = Math.floor((low + high) / 2)) {
		const found = await prove(choices[index]!);
		[best, low, high] = found ? [found, low, index] : [best, index + 1, high];
	}

	for (const choice of choices.slice(high + 1)) {
		const found = await prove(choice);
		if (!found || found.trial.seconds > best!.trial.seconds * leastGain) {
			break;
		}

		best = found;
	}

	return best;
}

function suggestionOf(base: Base, rolls: readonly Roll[], {choice, trial}: Found, isCurrent: boolean): Suggestion {
	const commands = rolls.flatMap((roll) => {
		const counts = countsFor(roll.platform, {...choice, atOnce: Math.min(choice.atOnce, widthOf(base, roll))});
		const own = {...counts, maxSurge: addsUp(roll.platform) ? counts.maxSurge : undefined};
		return flagsFor(roll.platform, roll.name, {...own, drainTimeout: choice.timeout}) ?? [];
	});
	return {
		...countsFor(mainPlatformOf(rolls), choice),
		timeout: choice.timeout,
		isCurrent,
		seconds: trial.seconds,
		extraNodes: trial.extraNodes,
		commands: unique(commands),
		needsSpares: Boolean(choice.spares),
	};
}

/** Whether a risk comes with a pod, at any pace. */
export const isBeyondSettings = (risks: readonly Risk[]): boolean => risks.some(({cause}) => causes[cause].isInherent);

/** Undefined if none that was tried is safe. No setting that leaves more pods Pending than these do is suggested. */
export async function suggest(base: Base, pools: readonly Pool[], current: Trial, options: UpgradeOptions) {
	const {settings = {}, onProgress} = options;
	const rolls = rollsOf(base.present, pools, settings).filter(({isControlPlane}) => !isControlPlane);
	if (rolls.length === 0 || isBeyondSettings(current.risks)) {
		return undefined;
	}

	const waiting = new Set(waitsIn(current).map(({workload}) => workload));
	const total = Math.max(fewestTries, Math.floor(workOnSettings / sizeOf(base, rolls)));
	let [plays, done] = [0, 0];
	async function prove(choice: Choice): Promise<Found | undefined> {
		if (plays >= total) {
			return undefined;
		}

		onProgress?.({
			phase: message('playing-settings'),
			done: done++,
			total: Math.max(done, Math.min(total, widths.length)),
		});
		const given = ({platform}: Pool) => ({
			...settings,
			timeout: choice.timeout ?? settings.timeout,
			...countsFor(platform, choice),
		});
		const trial = await worstTrial(base, rollsOf(base.present, pools, given), {
			...options,
			onProgress: undefined,
			isHasty: true,
		});
		plays += trial.orders.tried;
		const isNoWorse = waitsIn(trial).every(({workload}) => waiting.has(workload) && choice.atOnce <= usualWidth);
		return trial.verdict === 'safe' && isNoWorse ? {choice, trial} : undefined;
	}

	const usualWidth = Math.max(...rolls.map(({pace}) => pace.atOnce));
	const mayWaitLonger =
		current.risks.some(({cause}) => cause === 'timeout') && rolls.every(({platform}) => platform.flags?.drainTimeout);
	const timeout = mayWaitLonger ? 4 * Math.max(...rolls.map((roll) => roll.timeout)) : undefined;
	const widths = widthsFor(base, rolls);
	let best = await firstSafe(
		widths.map((atOnce) => ({atOnce, timeout})),
		prove,
	);
	const isInPlace = rolls.some(({platform}) => platform.method === 'in-place');
	for (const spares of isInPlace ? [1, 2, 3] : []) {
		best ??= await prove({atOnce: 1, spares, timeout});
	}

	const isBetter = best && (current.verdict !== 'safe' || best.trial.seconds * leastGain < current.seconds);
	const isSame = best?.choice.atOnce === usualWidth && best.trial.seconds === current.seconds;
	return best && (isBetter || isSame) ? suggestionOf(base, rolls, best, !isBetter) : undefined;
}
