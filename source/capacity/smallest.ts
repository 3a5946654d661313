// The smallest counts that meet each aim. Every count given has been forecast, and the one below it has failed.
import {message} from '../base/message.ts';
import type {Watched} from '../forecast/types.ts';
import type {Losses, Scope} from './losses.ts';
import type {Outlook} from './outlook.ts';
import type {Sizings} from './sizing.ts';

/** `none`: not even the most that were tried. Unset: the search had done too much work, or there is no zone. */
export type Count = number | 'none' | undefined;

export type Counts = {readonly fits: Count; readonly survivesNode: Count; readonly survivesZone: Count};

export type Smallest = Counts & {
	readonly safe: Count;
	readonly atMaximum: Counts | undefined;
	readonly mostTried: number;
};

export type Search = Watched & {
	readonly sizings: Sizings;
	readonly losses: Losses;
	/** Counts to try before any other, in turn, until one passes. */
	readonly ceilings: readonly number[];
	/** The other nodes look too small for the pool's pods. Zero, the slowest count to forecast, is then tried last. */
	readonly isNeeded: boolean;
	readonly hasPeak: boolean;
	readonly hasZones: boolean;
	readonly isSpent: () => boolean;
};

type Test = (count: number) => Promise<boolean>;

/** While searching, a count is judged by its fullest nodes. The one that is found is then judged by all. */
const fewPlaces = 3;

async function lowest({ceilings, isNeeded, isSpent}: Search, floor: number, passes: Test): Promise<Count> {
	const firsts = floor === 0 && isNeeded ? ceilings : [floor, ...ceilings];
	let [failing, passing] = [floor - 1, Infinity];
	while (passing - failing > 1) {
		const above = failing;
		const next =
			passing === Infinity ? firsts.find((each) => each > above) : Math.floor((Math.max(0, failing) + passing) / 2);
		if (next === undefined || isSpent()) {
			return next === undefined ? 'none' : undefined;
		}

		[failing, passing] = (await passes(next)) ? [failing, next] : [next, passing];
	}

	return passing;
}

async function countsFor(
	search: Search,
	floor: Count,
	outlookAt: (count: number) => Promise<Outlook>,
): Promise<Counts> {
	const from = async (start: Count, passes: Test) =>
		typeof start === 'number' ? lowest(search, start, passes) : start;
	const fits = await from(floor, async (count) => {
		const {unplaced} = await outlookAt(count);
		return unplaced.length === 0;
	});
	const surviving = async (start: Count, scope: Scope) => {
		const within = (most?: number) => async (count: number) =>
			search.losses.survives(await outlookAt(count), scope, most);
		return from(await from(start, within(fewPlaces)), within());
	};

	const survivesNode = await surviving(fits, 'node');
	return {fits, survivesNode, survivesZone: search.hasZones ? await surviving(survivesNode, 'zone') : undefined};
}

export async function smallestOf(search: Search): Promise<Smallest> {
	let done = 0;
	const sizingAt = async (count: number) => {
		search.onProgress?.({phase: message('trying-counts'), done: done++, total: Math.max(done, 50)});
		return search.sizings(count);
	};

	const safe = await lowest(search, 0, async (count) => {
		const {forecast} = await sizingAt(count);
		return forecast.verdict === 'safe';
	});
	const now = await countsFor(search, 0, async (count) => {
		const sizing = await sizingAt(count);
		return sizing.now;
	});
	const atPeak = async (count: number) => {
		const {peak} = await sizingAt(count);
		return peak();
	};

	const atMaximum = search.hasPeak ? await countsFor(search, now.fits, atPeak) : undefined;
	return {safe, ...now, atMaximum, mostTried: Math.max(...search.ceilings)};
}
