// How a run ends: its verdict, its cleanup, and what it leaves.
import {join} from 'shlex';
import {AccessError, hasStatus, KubedrillError, messageOf} from '../../base/errors.ts';
import {journalOf} from '../../operations/journal.ts';
import {UnmetNeedError, UnsafeStepError} from '../errors.ts';
import type {RunReport} from '../progress.ts';
import {UnconfirmedError, type Guard} from '../../guard/guard.ts';
import type {Action} from '../../operations/action.ts';
import {message} from '../../base/message.ts';
import {isDone, referencesTo, objectsIn} from './effects.ts';
import {setUpOf, type RunState} from './run-state.ts';
import {tidying} from './step.ts';

export type Verdict = Pick<RunReport, 'result' | 'reason' | 'hint' | 'exitCode'>;

export const passed: Verdict = {result: 'passed', exitCode: 0};
export const interrupted: Verdict = {result: 'interrupted', exitCode: 130};

export function verdictOn(error: KubedrillError, hasBegun: boolean): Verdict {
	const {text, hint, exitCode} = error;
	const early = error instanceof UnmetNeedError ? 'skipped' : 'refused';
	const late = error instanceof UnsafeStepError || error instanceof UnconfirmedError ? 'refused' : 'failed';
	return {result: hasBegun ? late : early, reason: text, hint, exitCode};
}

/** Long enough for a dropped connection to come back, and short enough for someone who has pressed Ctrl-C. */
const reconnectionPatience = 15_000;

async function undoRun(guard: Guard): Promise<void> {
	const {cluster, run} = guard.actor;
	const deadline = cluster.now() + reconnectionPatience;
	for (;;) {
		try {
			// Undo goes by the state, which must have caught up with any write whose reply was lost.
			await cluster.until(() => cluster.link.status === 'current', {deadline});
			if (cluster.link.status === 'stale') {
				throw new AccessError(cluster.link.reason);
			}

			await guard.act({type: 'undo', runs: [run.id]});
			return;
		} catch (error) {
			const mayClear = error instanceof AccessError || hasStatus(error, 429, 500, 502, 503, 504);
			if (!mayClear || cluster.now() > deadline) {
				throw error;
			}

			await cluster.until(() => false, {deadline: cluster.now() + 1000});
		}
	}
}

/** Where the whole undo is a hazard, takes back one by one the changes that are none. */
async function undoHarmless(runState: RunState, guard: Guard): Promise<void> {
	const {cluster, outline} = runState;
	const created = referencesTo(objectsIn([setUpOf(runState)])).map((target): Action => ({type: 'delete', target}));
	for (const action of [...tidying({...runState, scope: outline.root}), ...created]) {
		// Whatever is refused, or fails, stays in the journal and is listed as left.
		await guard.act(action).catch(() => undefined);
	}

	const deadline = cluster.now() + reconnectionPatience;
	await cluster.until(() => created.every((action) => isDone(action, cluster.state)), {deadline});
}

/** Reverts a run. If that fails, so does the run. */
export async function cleanUp(runState: RunState, guard: Guard, verdict: Verdict): Promise<Verdict> {
	try {
		await undoRun(guard);
		return verdict;
	} catch (error) {
		const isHazard = error instanceof UnconfirmedError;
		if (isHazard) {
			await undoHarmless(runState, guard);
		}

		const exitCode = error instanceof KubedrillError ? error.exitCode : 3;
		return {
			result: verdict === passed ? 'failed' : verdict.result,
			reason: message('cleanup-failed', verdict.reason ? [verdict.reason] : [], messageOf(error)),
			hint: message(isHazard ? 'cleanup-held' : 'cleanup-unreachable'),
			exitCode: verdict === interrupted ? verdict.exitCode : exitCode,
		};
	}
}

/** What the journal in the cluster, as last seen, still holds of a run. After a failed cleanup there may be more. */
export function remainsOf({cluster, run}: RunState, isInDoubt: boolean) {
	const entry = journalOf(cluster.state).find(({id}) => id === run.id);
	const {mode, flags = []} = cluster.identity;
	const undo = join(['kubedrill', 'undo', '--run', run.id, ...flags]);
	return {leftovers: entry?.changes ?? [], undoCommand: (entry ?? isInDoubt) && mode === 'live' ? undo : undefined};
}
