import {uniq} from 'es-toolkit';
import type {Sayable} from '../../base/message.ts';
import {together, type Observation, type Scene} from '../expect/observation.ts';
import type {HandoutCheckpoint, Sign} from '../schema/handout.ts';
import {listOf, substitute, variablesIn} from '../variables.ts';
import {isEvidence, observeSign} from './signs.ts';

/** The node that each variable stands for. */
export type Cast = Readonly<Record<string, string>>;

type Pattern = {readonly sign: Sign; readonly variables: readonly string[]};

/** One reading of what the student is doing: these nodes, and so many moments seen, the last of them at `since`. */
type Lead = {readonly cast: Cast; readonly stage: number; readonly since: number};

/** Beyond this, the signs hardly tell one node from another, and more readings would add nothing. */
const mostReadings = 50;

const filled = <Written>(written: Written, cast: Cast) => substitute(written, (name) => cast[name]) as Written;

/** Signs that name no node come first, as they rule out every cast at once. */
const patternsOf = (moment: Sign | Sign[] | undefined): Pattern[] =>
	listOf(moment)
		.map((sign) => ({sign, variables: uniq(variablesIn(JSON.stringify(sign)))}))
		.toSorted((a, b) => Math.sign(a.variables.length) - Math.sign(b.variables.length));

/** The ways to give the remaining variables a node each, so that every sign holds. */
function* castsFor(patterns: readonly Pattern[], cast: Cast, scene: Scene): Generator<Cast> {
	const [first, ...rest] = patterns;
	const open = first?.variables.find((name) => !Object.hasOwn(cast, name));
	if (!first) {
		yield cast;
	} else if (open !== undefined) {
		const taken = Object.values(cast);
		for (const {name} of scene.state.nodes().filter(({name}) => !taken.includes(name))) {
			yield* castsFor(patterns, {...cast, [open]: name}, scene);
		}
	} else if (observeSign(filled(first.sign, cast), scene).holds) {
		yield* castsFor(rest, cast, scene);
	}
}

function readings(patterns: readonly Pattern[], cast: Cast, scene: Scene): Cast[] {
	const found: Cast[] = [];
	for (const each of castsFor(patterns, cast, scene)) {
		if (found.push(each) >= mostReadings) {
			break;
		}
	}

	return found;
}

/** Watches for one checkpoint of a handout, on whichever nodes it comes true. */
export class Pursuit {
	/** `skipped`: it cannot happen on this cluster. */
	result: 'pending' | 'running' | 'passed' | 'skipped' = 'pending';
	cast: Cast = {};
	saw: Sayable = '';
	/** How many of its moments have been seen. */
	stage = 0;
	readonly #moments: Pattern[][];
	readonly #unless: Pattern[];
	readonly #leads = new Map<string, Lead>();
	/** The casts for which the first moment has been true ever since the first look. */
	#alwaysTrue: Set<string> | undefined;

	constructor(
		{after = [], see, unless}: HandoutCheckpoint,
		since: number,
		/** Whether the student has yet to begin, so that what is there already is somebody else's. */
		private readonly isFresh: boolean,
	) {
		this.#moments = [...after, see].map((moment) => patternsOf(moment));
		this.#unless = patternsOf(unless);
		this.#leads.set('', {cast: {}, stage: 0, since});
	}

	get isOver(): boolean {
		return this.result === 'passed' || this.result === 'skipped';
	}

	look(scene: Scene, now: number): void {
		// A lead that is added here is visited too, since one change may bring several moments.
		for (const lead of this.#leads.values()) {
			for (const cast of this.isOver ? [] : this.#advances(lead, {...scene, since: lead.since})) {
				const stage = lead.stage + 1;
				const key = JSON.stringify([stage, cast]);
				if (!this.#leads.has(key) && !this.isOver) {
					this.#leads.set(key, {cast, stage, since: now});
					this.#note(lead, cast, scene);
				}
			}
		}

		const [moot] = this.isOver || this.#unless.length === 0 ? [] : castsFor(this.#unless, {}, scene);
		if (moot) {
			this.result = 'skipped';
			this.saw = this.#observe(this.#unless, moot, scene).saw;
		}
	}

	#advances({cast, stage}: Lead, scene: Scene): Cast[] {
		const patterns = this.#moments[stage] ?? [];
		const casts = readings(patterns, cast, scene);
		if (stage > 0) {
			return casts;
		}

		const always = new Set(
			casts.map((each) => JSON.stringify(each)).filter((key) => this.#alwaysTrue?.has(key) ?? true),
		);
		this.#alwaysTrue = always;
		return casts.filter(
			(each) => !always.has(JSON.stringify(each)) || patterns.some(({sign}) => isEvidence(filled(sign, each), scene)),
		);
	}

	#observe(patterns: readonly Pattern[], cast: Cast, scene: Scene): Observation {
		return together(patterns.map(({sign}) => observeSign(filled(sign, cast), scene)));
	}

	#note({stage, since}: Lead, cast: Cast, scene: Scene): void {
		const isLeftOver =
			this.isFresh && stage === 0 && this.#moments.length > 1 && this.#alwaysTrue?.has(JSON.stringify(cast));
		if (stage >= this.stage && !isLeftOver) {
			this.stage = stage + 1;
			this.cast = cast;
			this.saw = this.#observe(this.#moments[stage] ?? [], cast, {...scene, since}).saw;
			this.result = this.stage === this.#moments.length ? 'passed' : 'running';
		}
	}
}
