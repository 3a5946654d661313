// How a run ends: its verdict, its cleanup, and what it leaves.
import {join} from 'shlex';
import {formatLabelEdit} from '../../api/labels.ts';
import type {Node} from '../../api/records.ts';
import {cordonTaint, formatTaint} from '../../api/taints.ts';
import {kubectl} from '../../operations/describe.ts';
import {AccessError, hasStatus, KubedrillError, messageOf} from '../../base/errors.ts';
import {journalOf} from '../../operations/journal.ts';
import {UnmetNeedError, UnsafeStepError} from '../errors.ts';
import type {RunReport} from '../progress.ts';
import {UnconfirmedError, type Guard} from '../../guard/guard.ts';
import type {Action} from '../../operations/action.ts';
import {message} from '../../base/message.ts';
import {isDone, referencesTo, objectsIn, showsOn} from './effects.ts';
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

/** A node's labels, taints and cordon, each with kubectl's arguments for removing it. */
function marksOn({name, labels, taints, isCordoned}: Node) {
	const mark = (verb: string, text: string, key = text) => ({
		text: `${verb} ${text}`,
		removal: [verb, 'nodes', name, `${key}-`],
	});
	return [
		...Object.entries(labels).map(([key, value]) => mark('label', formatLabelEdit({key, value}), key)),
		...taints.filter(({key}) => key !== cordonTaint.key).map((taint) => mark('taint', formatTaint(taint))),
		...(isCordoned ? [{text: 'cordon', removal: ['uncordon', name]}] : []),
	];
}

/** What the scenario asks to be put on a node, which may have been typed before the following began. */
function markOf(action: Action, node: Node): string | undefined {
	if (!('nodes' in action) || !action.nodes.includes(node.name) || !showsOn(node, action)) {
		return undefined;
	}

	if (action.type === 'label') {
		return `label ${formatLabelEdit(action.edit)}`;
	}

	return action.type === 'taint' && 'add' in action.edit ? `taint ${formatTaint(action.edit.add)}` : undefined;
}

/** After following someone: the marks that are new on the nodes or that the steps name, each with its remedy. */
export function marksLeft({cluster, initialNodes, flags}: RunState, actions: readonly Action[]) {
	return cluster.state.nodes().flatMap((node) => {
		const old = new Set(marksOn(initialNodes.get(node.name) ?? node).map(({text}) => text));
		const named = new Set(actions.map((action) => markOf(action, node)));
		return marksOn(node)
			.filter(({text}) => !old.has(text) || named.has(text))
			.map(({text, removal}) => message('student-left', node.name, text, kubectl(...flags, ...removal)));
	});
}
