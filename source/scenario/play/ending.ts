// How a run ends: its verdict, and its cleanup.
import {join} from 'shlex';
import {AccessError, hasStatus, KubedrillError, messageOf} from '../../base/errors.ts';
import {plainLine, plainText} from '../../base/text.ts';
import type {Actor} from '../../operations/action.ts';
import {journalOf} from '../../operations/journal.ts';
import {perform} from '../../operations/perform.ts';
import {UnmetNeedError, UnsafeStepError} from '../errors.ts';
import type {RunProgress, RunReport} from '../progress.ts';

export type Verdict = Pick<RunReport, 'result' | 'reason' | 'hint' | 'exitCode'>;

export const passed: Verdict = {result: 'passed', exitCode: 0};
export const interrupted: Verdict = {result: 'interrupted', exitCode: 130};

export function verdictOn(error: KubedrillError, hasBegun: boolean): Verdict {
	const {message, hint, exitCode} = error;
	const early = error instanceof UnmetNeedError ? 'skipped' : 'refused';
	const late = error instanceof UnsafeStepError ? 'refused' : 'failed';
	return {result: hasBegun ? late : early, reason: plainText(message), hint: hint && plainText(hint), exitCode};
}

// Longer than undo's own wait for a namespace to go.
const cleanupPatience = 90_000;

/** Long enough for a dropped connection to come back, and short enough for someone who has pressed Ctrl-C. */
const reconnectionPatience = 15_000;

async function undoRun({cluster, run, report}: Actor): Promise<void> {
	const deadline = cluster.now() + reconnectionPatience;
	for (;;) {
		try {
			// Undo goes by the state, which must have caught up with any write whose reply was lost.
			await cluster.until(() => cluster.link.status === 'current', {deadline});
			if (cluster.link.status === 'stale') {
				throw new AccessError(cluster.link.reason);
			}

			// The run's own signal may well have aborted already.
			const signal = AbortSignal.timeout(cleanupPatience);
			await perform({type: 'undo', runs: [run.id]}, {cluster, run, report, signal});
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

export type Remains = Pick<RunProgress, 'leftovers' | 'undoCommand'>;

/** What the journal in the cluster, as last seen, still holds of a run. After a failed cleanup there may be more. */
export function remainsOf({cluster, run}: Actor, isInDoubt: boolean): Remains {
	const entry = journalOf(cluster.state).find(({id}) => id === run.id);
	const {mode, name} = cluster.identity;
	return {
		leftovers: entry?.changes.map((change) => plainLine(change)) ?? [],
		undoCommand:
			(entry ?? isInDoubt) && mode === 'live'
				? join(['kubedrill', 'undo', '--run', run.id, '--context', name])
				: undefined,
	};
}

/** Reverts a run. If that fails, so does the run. */
export async function cleanUp(actor: Actor, verdict: Verdict): Promise<Verdict> {
	try {
		await undoRun(actor);
		return verdict;
	} catch (error) {
		const reasons = [verdict.reason, `The cleanup failed: ${plainLine(messageOf(error))}`];
		const isPassed = verdict.result === 'passed';
		return {
			result: isPassed ? 'failed' : verdict.result,
			reason: reasons.filter(Boolean).join('\n'),
			hint: 'Undo the rest once the cluster answers.',
			exitCode: verdict === interrupted ? verdict.exitCode : error instanceof KubedrillError ? error.exitCode : 3,
		};
	}
}
