import {join} from 'shlex';
import {message} from '../../base/message.ts';
import {kubectlFor} from '../../operations/describe.ts';
import {forecastOn} from '../../forecast/forecast.ts';
import type {Base} from '../../forecast/rehearse.ts';
import type {Fix} from '../../forecast/types.ts';
import type {Candidate, Ladder} from './remedy.ts';

const mostFixes = 3;

/** What is left after a change: nothing, something worse, or another problem that more changes might cure. */
export type Result = 'cured' | 'failed' | {readonly next: readonly Ladder[]};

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

/** A change must do no harm itself, and then pass the check. */
async function climb(base: Base, ladder: Ladder, {check, signal}: Proof): Promise<Fix | Halfway | undefined> {
	let halfway: Halfway | undefined;
	for (const candidate of ladder) {
		const {title, actions} = candidate;
		const {forecast, after} = await forecastOn(base, actions, {signal, isHasty: true});
		const result = forecast.verdict === 'safe' ? await check(after) : 'failed';
		const fix = {title, actions, commands: commandsOf(candidate, base.settled.identity.flags)};
		if (result === 'cured') {
			return fix;
		}

		halfway ??= result === 'failed' ? undefined : {fix, base: after, next: result.next};
	}

	return halfway;
}

async function climbAll(base: Base, ladders: readonly Ladder[], most: number, proof: Proof) {
	const fixes: Fix[] = [];
	const halfways: Halfway[] = [];
	for (const ladder of ladders) {
		const found = fixes.length < most ? await climb(base, ladder, proof) : undefined;
		if (found && 'next' in found) {
			halfways.push(found);
		} else if (found) {
			fixes.push(found);
		}
	}

	return {fixes, halfways};
}

/** The changes that a forecast confirms: single ones, or pairs if no single one is enough. */
export async function prove(base: Base, ladders: readonly Ladder[], proof: Proof): Promise<Fix[]> {
	const {fixes, halfways} = await climbAll(base, ladders, mostFixes, proof);
	const pairs = new Map<string, Fix>();
	for (const halfway of fixes.length === 0 ? halfways.slice(0, mostFixes) : []) {
		const second = await climbAll(halfway.base, halfway.next, 1, proof);
		for (const pair of second.fixes.map((fix) => together(halfway.fix, fix))) {
			pairs.set(pair.commands.toSorted().join('\n'), pair);
		}
	}

	return [...fixes, ...pairs.values()];
}
