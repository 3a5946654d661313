import {counted} from '../../base/text.ts';
import type {Action} from '../../operations/action.ts';
import type {JournalledRun} from '../../operations/journal.ts';
import type {Session} from '../shell/session.ts';
import {line, type Part} from '../text/line.ts';
import {bold, faint, warn} from '../text/theme.ts';
import {age} from '../text/time.ts';
import {act} from './act.ts';

const undoOf = (runs: readonly JournalledRun[]): Action => ({type: 'undo', runs: runs.map(({id}) => id)});

function runLines(run: JournalledRun, {stage}: Session): Part[] {
	const origin = `${run.title}, by ${run.owner}, ${age(run.startedAt, stage.cluster.now())} ago`;
	return [
		line(
			bold(run.id === stage.run.id ? 'This console' : origin),
			!run.isMine && warn(" (someone else's: it may still be running)"),
		),
		...run.changes.map((change) => `  ${change}`),
	];
}

/** This console's own changes come first, then the user's earlier runs, then other people's: each a key further. */
export async function undo(session: Session): Promise<void> {
	const {journal, run: own} = session.stage;
	if (session.tasks.running.some(({action, isChange}) => isChange && action)) {
		session.tell('An action is still running. x cancels it, and then U undoes.');
		return;
	}

	// The notice of leftovers has done its job.
	session.notices = session.notices.filter(({type}) => type !== 'warning');
	const idle = journal.filter(({id, isRunning}) => id === own.id || isRunning !== true);
	const scopes = [
		idle.filter(({id, changes}) => id === own.id && changes.length > 0),
		idle.filter(({isMine}) => isMine),
		idle,
	];
	const first = scopes.find((runs) => runs.length > 0);
	if (!first) {
		session.tell(
			journal.length > 0 ? 'Only a run that is still going has changes, and it reverts its own.' : 'Nothing to undo.',
		);
		return;
	}

	const runsIn = (action: Action) => idle.filter(({id}) => action.type === 'undo' && action.runs.includes(id));
	await act(session, undoOf(first), {
		lines: (action) => [
			...runsIn(action).flatMap((run) => runLines(run, session)),
			faint('Pods that were evicted do not move back.'),
		],
		variants({action}) {
			const {length} = runsIn(action);
			const wider = scopes.find((runs) => runs.length > length);
			return wider
				? [{key: 'a', label: `add ${counted(wider.length - length, 'earlier run')}`, action: undoOf(wider)}]
				: [];
		},
	});
}
