import {ClusterState} from '../state/state.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {ReplayCluster} from './replay.ts';
import {follow, replace, type Entry, type Recorder} from './recording.ts';

export type Memory = Recorder & {
	/** What has happened so far, paused at its end. The cluster itself is not touched. */
	open(): ReplayCluster;
};

/** Keeps a cluster's recent past in memory, for stepping back. Past `limit` entries, the older half is forgotten. */
export function remember(cluster: Cluster, limit = 20_000): Memory {
	let state = new ClusterState();
	let start = cluster.now();
	const entries: Entry[] = [];
	const follower = follow(cluster, {
		begin() {
			state = cluster.state.fork();
			start = cluster.now();
		},
		add(entry) {
			for (const old of entries.push(entry) > limit ? entries.splice(0, limit / 2) : []) {
				start = old.at;
				if (old.type === 'change') {
					replace(state, old.before, old.after);
				}
			}
		},
	});

	return {
		...follower,
		open() {
			const {name, origin, version} = cluster.identity;
			const end = cluster.now();
			const identity = {name, origin, version};
			const replay = new ReplayCluster({identity, state, start, end, entries: [...entries], isComplete: true});
			replay.seek(end);
			return replay;
		},
	};
}
