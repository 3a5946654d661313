import {newRun} from '../../source/operations/run.ts';
import {perform} from '../../source/operations/perform.ts';

/** A run on any cluster, which acts without the guard. `progress` collects what it reports. */
export function startRun(cluster) {
	const progress = [];
	const actor = {cluster, run: newRun('test', cluster.now()), report: (item) => progress.push(item)};
	const act = (action) => perform(action, actor);
	return {actor, progress, act, undo: () => act({type: 'undo', runs: [actor.run.id]})};
}
