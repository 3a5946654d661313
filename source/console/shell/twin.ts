import {SimulatedCluster} from '../../simulator/index.ts';
import {RefusalError} from '../../base/errors.ts';
import type {Session} from './session.ts';
import type {ClusterTab} from './cluster-tab.ts';

/** A confirmation must never come up over another cluster than the one it is about. */
function switchTo(session: Session, stageOf: () => ClusterTab): void {
	const busy = session.tasks.running.find(({isChange}) => isChange);
	if (busy) {
		throw new RefusalError(`${busy.title} is still running on this cluster.`, 'Wait for it, or cancel it with x.');
	}

	const {stage: left, home} = session;
	for (const task of session.tasks.running.filter(({action}) => left !== home || !action)) {
		task.cancel();
	}

	left.returnToPresent();
	session.stage = stageOf();
	session.presentation = undefined;
	session.show(session.map);
	if (left !== home) {
		left.cluster.close();
	}
}

/** Shows a fresh simulated copy of the cluster on screen. */
export async function openTwin(session: Session): Promise<void> {
	await session.cluster.loaded();
	switchTo(session, () => session.stageFor(SimulatedCluster.copyOf(session.cluster, {pace: 'real'})));
}

export async function toggleTwin(session: Session): Promise<void> {
	const {home} = session;
	if (session.stage === home) {
		await openTwin(session);
		session.tell(`This is a twin: nothing done here reaches ${home.cluster.identity.name}. T goes back.`);
	} else {
		switchTo(session, () => home);
		session.tell(`Back on ${home.cluster.identity.name}. The twin is gone.`);
	}
}
