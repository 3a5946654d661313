import {journalOf} from '../../operations/journal.ts';
import {words} from '../../words/console/leaving.ts';
import {say} from '../../words/say.ts';
import {bold, faint} from '../text/theme.ts';
import type {Session} from './session.ts';

async function stopRunningWork(session: Session): Promise<boolean> {
	const running = session.tasks.running.filter(({isChange}) => isChange);
	const question = {
		title: words.stopAndQuit,
		lines: running.map(({title}) => words.stillRunning(title)),
		choices: [{key: 'y', label: words.stop}],
		escape: words.stay,
	};
	if (running.length > 0 && !(await session.ask(question))) {
		return false;
	}

	await session.tasks.cancelAll();
	return true;
}

/** A live cluster is never left changed without the user saying so. */
export async function quit(session: Session): Promise<void> {
	if (!(await stopRunningWork(session))) {
		return;
	}

	const {cluster, run} = session.home;
	const changes = journalOf(cluster.state).find(({id}) => id === run.id)?.changes ?? [];
	if (cluster.identity.mode === 'live' && changes.length > 0) {
		const answer = await session.ask({
			title: words.undoFirst(changes.length),
			colour: 'red',
			lead: bold(words.changed(cluster.identity.name)),
			lines: changes.map((change) => `  ${say(change)}`),
			pinned: [faint(words.later())],
			choices: [
				{key: 'u', label: words.undo},
				{key: 'K', label: words.keep},
			],
			escape: words.stay,
		});
		const undoing = answer === 'u' && (await import('../actions/undo.ts'));
		if (answer === undefined || (undoing && !(await undoing.undoOnQuitting(session)))) {
			return;
		}
	}

	session.leave('quit');
}

export function interrupt(session: Session): void {
	session.leave('interrupt');
}
