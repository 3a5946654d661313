import {counted} from '../../base/text.ts';
import type {Session} from './session.ts';
import {bold, faint} from '../text/theme.ts';

async function stopRunningWork(session: Session): Promise<boolean> {
	const running = session.tasks.running.filter(({isChange}) => isChange);
	const question = {
		title: 'Stop and quit?',
		lines: running.map(({title}) => `${title} is still running.`),
		choices: [{key: 'y', label: 'stop it'}],
		escape: 'stay',
	};
	if (running.length > 0 && !(await session.ask(question))) {
		return false;
	}

	await session.tasks.cancelAll();
	return true;
}

/** Resolves to whether the changes are gone. */
async function undoOwnChanges(session: Session): Promise<boolean> {
	const {cluster, run} = session.home;
	let isDone = false;
	const work = async ({signal}: {signal: AbortSignal}) => {
		const {undo} = await import('../../operations/undo.ts');
		await undo({cluster, run, signal}, [run.id]);
		isDone = true;
	};

	await session.tasks.start('Undo', work, {isChange: true});
	return isDone;
}

/** A live cluster is never left changed without the user saying so. */
export async function quit(session: Session): Promise<void> {
	if (!(await stopRunningWork(session))) {
		return;
	}

	const {cluster, ownChanges: changes} = session.home;
	if (cluster.identity.mode === 'live' && changes.length > 0) {
		const answer = await session.ask({
			title: `Undo ${counted(changes.length, 'change')} before quitting?`,
			colour: 'red',
			lead: bold(`This console changed ${cluster.identity.name}:`),
			lines: changes.map((change) => `  ${change}`),
			pinned: [faint('If you keep them, "kubedrill undo" reverts them later.')],
			choices: [
				{key: 'u', label: 'undo and quit'},
				{key: 'K', label: 'keep and quit'},
			],
			escape: 'stay',
		});
		if (answer === undefined || (answer === 'u' && !(await undoOwnChanges(session)))) {
			return;
		}
	}

	session.leave('quit');
}

export function interrupt(session: Session): void {
	session.leave('interrupt');
}
