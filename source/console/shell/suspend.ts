import process from 'node:process';
import {words} from '../../words/console/palette.ts';
import type {Session} from './session.ts';

/** A stopped process would leave a drain half done, a taint on past its time, or a plan's lock to look abandoned. */
export async function suspend(session: Session): Promise<void> {
	const change = session.tasks.running.find(({isChange}) => isChange);
	if (change && session.home.cluster.identity.mode === 'live') {
		session.tell(words.notSuspended(change.title));
		return;
	}

	await session.lendTerminal(async () => {
		// To the whole group, as the terminal would: the shell may be waiting for `npx`. It returns after `fg`.
		process.kill(0, 'SIGTSTP');
	});
}
