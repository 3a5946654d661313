import {RefusalError} from '../../base/errors.ts';
import {Guard} from '../../guard/guard.ts';
import type {Proposal} from '../../guard/proposal.ts';
import type {Action} from '../../operations/action.ts';
import {describeAction} from '../../operations/describe.ts';
import type {JournalledRun} from '../../operations/journal.ts';
import {warningsOn} from '../../report/change.ts';
import {words} from '../../words/console/actions.ts';
import {say} from '../../words/say.ts';
import type {Session} from '../shell/session.ts';
import type {Task} from '../shell/tasks.ts';
import {line, type Part} from '../text/line.ts';
import {age, bold, faint, warn} from '../text/theme.ts';
import {act, confirmationOf} from './act.ts';
import {consoleQuestion} from './confirmation.ts';

const undoOf = (runs: readonly JournalledRun[]): Action => ({type: 'undo', runs: runs.map(({id}) => id)});

function runLines(run: JournalledRun, {tab}: Session): Part[] {
	const origin = words.origin(run.title, run.owner, age(run.startedAt, tab.cluster.now()));
	return [
		line(bold(run.id === tab.run.id ? words.thisConsole : origin), !run.isMine && warn(words.someoneElses)),
		...run.changes.map((change) => `  ${say(change)}`),
	];
}

/** This console's own changes come first, then the user's earlier runs, then other people's: each a key further. */
export async function undo(session: Session): Promise<void> {
	const {journal, run: own} = session.tab;
	if (session.tasks.running.some(({action, isChange}) => isChange && action)) {
		session.tell(words.stillActing);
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
		session.tell(journal.length > 0 ? words.onlyRunning : words.nothingToUndo);
		return;
	}

	const runsIn = (action: Action) => idle.filter(({id}) => action.type === 'undo' && action.runs.includes(id));
	await act(session, undoOf(first), {
		lines: (action) => [...runsIn(action).flatMap((run) => runLines(run, session)), faint(words.noMoveBack)],
		check(action) {
			// A plan may have been resumed while the question was on screen.
			const ids = new Set(runsIn(action).map(({id}) => id));
			if (session.tab.journal.some(({id, isRunning}) => isRunning && id !== own.id && ids.has(id))) {
				throw new RefusalError(words.resumed);
			}
		},
		variants(action) {
			const {length} = runsIn(action);
			const wider = scopes.find((runs) => runs.length > length);
			return wider ? [{key: 'a', label: words.addRuns(wider.length - length), action: undoOf(wider)}] : [];
		},
	});
}

/** The user has said yes to the list of changes, so only a forecast with more to tell is asked about. Resolves to whether they are gone. */
export async function undoOnQuitting(session: Session): Promise<boolean> {
	const {home} = session;
	const {cluster, run} = home;
	const action: Action = {type: 'undo', runs: [run.id]};
	const work = async ({signal}: Task) => {
		const question = (proposal: Proposal) =>
			proposal.forecast.verdict === 'safe' && proposal.hazards.length + warningsOn(proposal, cluster).length === 0
				? {ask: async () => true}
				: consoleQuestion(session, confirmationOf(proposal, home), signal);
		return new Guard({cluster, run, signal, report: home.report.bind(home)}, {question}).act(action);
	};

	return (await session.tasks.start(say(describeAction(action)), work, {isChange: true})) !== undefined;
}
