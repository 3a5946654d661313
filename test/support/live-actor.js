import {connect} from '../../source/live/index.ts';
import {newRun} from '../../source/operations/journal.ts';
import {perform} from '../../source/operations/perform.ts';

/** Connects to a control plane, and gives a way to start runs on it. */
export async function connectTo(t, controlPlane) {
	const cluster = await connect({kubeconfig: controlPlane.kubeconfig});
	t.teardown(() => cluster.close());
	await cluster.loaded();
	const startRun = () => {
		const progress = [];
		const actor = {cluster, run: newRun('test', cluster.now()), report: (item) => progress.push(item)};
		const act = (action) => perform(action, actor);
		return {actor, progress, act, undo: () => act({type: 'undo', runs: [actor.run.id]})};
	};

	return {cluster, startRun};
}
