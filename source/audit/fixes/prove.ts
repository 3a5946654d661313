import {join} from 'shlex';
import {message} from '../../base/message.ts';
import {kubectlFor} from '../../operations/describe.ts';
import {forecastOn} from '../../forecast/forecast.ts';
import type {Base} from '../../forecast/rehearse.ts';
import type {Fix} from '../../forecast/types.ts';
import type {Candidate, Ladder} from './remedy.ts';

const mostFixes = 3;

/** What is left after a change: nothing, something worse, or another problem and the changes that might cure it. */
export type Result = 'cured' | 'failed' | readonly Ladder[];

type Proof = {readonly check: (fixed: Base) => Promise<Result> | Result; readonly signal?: AbortSignal};
type Halfway = {readonly fix: Fix; readonly base: Base; readonly next: readonly Ladder[]};

const commandsOf = ({actions, creates}: Candidate, flags: readonly string[] = []) =>
	creates?.map(
		(object) => `${join(['echo', JSON.stringify(object)])} | ${join(['kubectl', ...flags, 'create', '-f', '-'])}`,
	) ?? actions.flatMap((action) => kubectlFor(action, flags));

const together = (first: Fix, second: Fix): Fix => ({
	title: message('fix-pair', first.title, second.title),
	actions: [...first.actions, ...second.actions],
	commands: [...first.commands, ...second.commands],
});

/** On each ladder, the first change that does no harm itself and passes the check, or else the first that helps. */
async function climb(base: Base, ladders: readonly Ladder[], most: number, {check, signal}: Proof) {
	const fixes: Fix[] = [];
	const halfways = new Map<Ladder, Halfway>();
	for (const ladder of ladders) {
		for (const candidate of fixes.length < most ? ladder : []) {
			const {title, actions} = candidate;
			const {forecast, after} = await forecastOn(base, actions, {signal, isHasty: true});
			const next = forecast.verdict === 'safe' ? await check(after) : 'failed';
			const fix = {title, actions, commands: commandsOf(candidate, base.settled.identity.flags)};
			if (next === 'cured') {
				fixes.push(fix);
				break;
			}

			if (next !== 'failed' && !halfways.has(ladder)) {
				halfways.set(ladder, {fix, base: after, next});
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
		for (const pair of second.fixes.map((fix) => together(halfway.fix, fix))) {
			pairs.set(pair.commands.toSorted().join('\n'), pair);
		}
	}

	return [...fixes, ...pairs.values()];
}
