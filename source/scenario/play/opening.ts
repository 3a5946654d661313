// What can stop a run before it has written anything.
import type {Guard} from '../../guard/guard.ts';
import type {RunOptions} from '../progress.ts';
import type {Stepper} from '../stepper.ts';
import {needsNamespace} from '../subject/declared.ts';
import {scoresOf} from '../subject/score.ts';
import {checkNeeds, checkRights} from './needs.ts';
import {preflightOf} from './preflight.ts';
import type {Proceedings} from './proceedings.ts';
import type {RunState} from './run-state.ts';

type Opening = {readonly guard: Guard; readonly proceedings: Proceedings; readonly stepper: Stepper};

/** Checks a run and rehearses it. */
export async function rehearseRun(runState: RunState, {guard, proceedings, stepper}: Opening, options: RunOptions) {
	guard.checkWritable();
	checkNeeds(runState);
	proceedings.invariants.checkAtStart();
	return preflightOf(runState, proceedings.signal, {shouldKeep: options.shouldKeep, destination: stepper.destination});
}

/** On a live cluster, checks the rights that the rehearsal needed, and has it agreed. */
export async function agreeRun(
	runState: RunState,
	{guard, proceedings}: Opening,
	{shouldKeep, question}: RunOptions,
	{actions, claimsNodes, proposals, doubt, subjects}: Awaited<ReturnType<typeof preflightOf>>,
): Promise<void> {
	const {isLive, namespace, outline} = runState;
	if (isLive) {
		await checkRights(runState, actions, claimsNodes);
		const opening = {
			title: proceedings.progress.title,
			doubt,
			shouldKeep,
			probing: proceedings.probes.probing,
			needsNamespace: needsNamespace(outline),
			scores: scoresOf(subjects),
		};
		await guard.agree(proposals, question?.({proposals, namespace, opening}));
	}
}
