import {RefusalError} from '../../base/errors.ts';
import {SimulatedCluster} from '../../simulator/index.ts';
import {words} from '../../words/console/shell.ts';
import type {ClusterTab} from './cluster-tab.ts';
import type {Session} from './session.ts';

/** A confirmation must never come up over another cluster than the one it is about. */
export function switchTo(session: Session, tabOf: () => ClusterTab): void {
	const busy = session.tasks.changing;
	if (busy) {
		throw new RefusalError(words.stillRunning(busy.title), words.waitOrCancel);
	}

	const {tab: left, home} = session;
	for (const task of session.tasks.running.filter(({action}) => left !== home || !action)) {
		task.cancel();
	}

	left.returnToPresent();
	session.tab = tabOf();
	session.presentation = undefined;
	session.show(session.map);
	if (left !== home) {
		left.cluster.close();
	}
}

/** Shows a fresh simulated copy of the cluster on screen. */
export async function openTwin(session: Session): Promise<void> {
	const {cluster} = session;
	await cluster.loaded();
	await cluster.lookUpReferences?.(cluster.state.all('Pod'));
	switchTo(session, () => session.tabFor(SimulatedCluster.copyOf(cluster, {pace: 'real'})));
}

export async function toggleTwin(session: Session): Promise<void> {
	const {home} = session;
	if (session.tab === home) {
		await openTwin(session);
		session.tell(words.onTwin(home.cluster.identity.name));
	} else {
		switchTo(session, () => home);
		session.tell(words.backHome(home.cluster.identity.name));
	}
}
