import type {Change} from '../api/records.ts';
import {messageKey, type Sayable} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import type {Note} from '../state/timeline.ts';
import type {Cluster, Identity, Link} from '../cluster/cluster.ts';

/** A line for the timeline that the cluster's changes cannot give, such as a scenario's step. */
export type Remark = Omit<Note, 'type' | 'at'>;

/** Anything else that a feature keeps beside the cluster's changes. In a file it is JSON: its reader must check it. */
export type Aside = {readonly type: 'aside'; readonly at: number; readonly topic: string; readonly data: unknown};

export type Entry =
	| (Change & {readonly type: 'change'})
	| Note
	| Aside
	/** The recorder lost touch with the cluster, for this reason; or, with none, caught up again. */
	| {readonly type: 'link'; readonly at: number; readonly reason: Sayable | undefined};

/** A stretch of a cluster's life. */
export type Recording = {
	readonly identity: Pick<Identity, 'name' | 'origin' | 'version'>;
	/** As it was at `start`. */
	readonly state: ClusterState;
	readonly start: number;
	readonly end: number;
	/** In order of time. */
	readonly entries: readonly Entry[];
	/** False if the recorder never got to stop. */
	readonly isComplete: boolean;
};

export type Recorder = {
	/** Adds a line to the timeline, now. */
	note(remark: Remark): void;
	/** Keeps `data` under a topic, now. A file holds its messages as English text. */
	aside(topic: string, data: unknown): void;
	stop(): void;
};

/** Takes a record from one version to another; undefined is none. */
export function replace(state: ClusterState, from: Change['before'], to: Change['after']): void {
	if (to) {
		state.put(to);
	} else if (from) {
		state.remove(from.kind, from.key);
	}
}

const reasonOf = (link: Link) => (link.status === 'stale' ? link.reason : undefined);

/** Calls `begin` as soon as the cluster is loaded, then `add` with everything that happens. */
export function follow(cluster: Cluster, {begin, add}: {begin: () => void; add: (entry: Entry) => void}): Recorder {
	let hasBegun = false;
	let reason: Sayable | undefined;
	const early: Array<Note | Aside> = [];
	const keep = (entry: Note | Aside) => {
		if (hasBegun) {
			add(entry);
		} else {
			early.push(entry);
		}
	};

	const check = () => {
		const {link} = cluster;
		if (!hasBegun && link.status === 'current' && !link.isFilling) {
			hasBegun = true;
			begin();
			for (const entry of early) {
				add({...entry, at: cluster.now()});
			}
		}

		if (hasBegun && messageKey(reason ?? '') !== messageKey(reasonOf(cluster.link) ?? '')) {
			reason = reasonOf(cluster.link);
			add({type: 'link', at: cluster.now(), reason});
		}
	};

	const stopChanges = cluster.subscribe((change) => {
		if (hasBegun) {
			add({...change, type: 'change'});
		}
	});
	const stopUpdates = cluster.onUpdate(check);
	check();
	return {
		note(remark) {
			keep({...remark, type: 'note', at: cluster.now()});
		},
		aside(topic, data) {
			keep({type: 'aside', at: cluster.now(), topic, data});
		},
		stop() {
			stopChanges();
			stopUpdates();
		},
	};
}
