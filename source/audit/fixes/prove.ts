import {uniqBy} from 'es-toolkit';
import {message, messageKey} from '../../base/message.ts';
import {forecastOn} from '../../forecast/forecast.ts';
import type {Base} from '../../forecast/rehearse.ts';
import type {Fix} from '../../forecast/types.ts';
import {fixOf} from './offer.ts';
import type {Ladder} from './remedy.ts';

const mostFixes = 3;

/** What is left after a change: nothing, something worse, or another problem and the changes that might cure it. */
export type Result = 'cured' | 'failed' | readonly Ladder[];

type Proof = {readonly check: (fixed: Base) => Promise<Result> | Result; readonly signal?: AbortSignal};
type Halfway = {readonly fix: Fix; readonly base: Base; readonly next: readonly Ladder[]};

const together = (first: Fix, second: Fix): Fix => ({
	title: message('fix-pair', first.title, second.title),
	actions: [...first.actions, ...second.actions],
	commands: [...first.commands, ...second.commands],
	patches: [...first.patches, ...second.patches],
	costs: [...first.costs, ...second.costs],
	revertedBy: uniqBy([...first.revertedBy, ...second.revertedBy], ({object}) => object),
});

/** On each ladder, the first change that does no harm itself and passes the check, or else the first that helps. */
async function climb(base: Base, ladders: readonly Ladder[], most: number, {check, signal}: Proof) {
	const fixes: Fix[] = [];
	const halfways = new Map<Ladder, Halfway>();
	for (const ladder of ladders) {
		for (const candidate of fixes.length < most ? ladder : []) {
			const {forecast, after} = await forecastOn(base, candidate.actions, {signal, isHasty: true});
			const next = forecast.verdict === 'safe' ? await check(after) : 'failed';
			const fix = fixOf(candidate, base.settled);
			if (next === 'cured') {
				fixes.push(fix);
				break;
			}

			// A larger dose of the same change is this ladder's next rung, and no partner for it.
			if (next !== 'failed' && !halfways.has(ladder)) {
				halfways.set(ladder, {
					fix,
					base: after,
					next: next.map((rungs) => rungs.filter(({title}) => title.code !== candidate.title.code)),
				});
			}
		}
	}

	return {fixes, halfways: [...halfways.values()]};
}

/** The changes that a forecast confirms: single ones, or pairs if no single one is enough. */
export async function prove(base: Base, ladders: readonly Ladder[], proof: Proof): Promise<Fix[]> {
	const {fixes, halfways} = await climb(base, ladders, mostFixes, proof);
	const pairs = new Map<string, Fix>();
	for (const halfway of fixes.length === 0 ? halfways.slice(0, mostFixes) : []) {
		const second = await climb(halfway.base, halfway.next, 1, proof);
		for (const fix of second.fixes) {
			// The first change may only have swapped one symptom for another.
			const candidate = halfway.next.flat().filter(({title}) => title === fix.title);
			const alone = await climb(base, [candidate], 1, proof);
			const key = [halfway.fix, fix].slice(alone.fixes.length).map(({title}) => messageKey(title));
			pairs.set(key.toSorted().join(','), alone.fixes[0] ?? together(halfway.fix, fix));
		}
	}

	return [...fixes, ...pairs.values()];
}
