import type {Sayable} from '../../base/message.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import type {Progress} from '../../operations/action.ts';
import {journalOf, type JournalledRun} from '../../operations/journal.ts';
import {newRun, type Run} from '../../operations/run.ts';
import type {ProbeLog} from '../../probes/log.ts';
import {proberOf} from '../../probes/prober.ts';
import {probeTopic, recordedLog} from '../../probes/recorded.ts';
import type {Recorder} from '../../recording/recording.ts';
import {remember, type Memory} from '../../recording/remember.ts';
import {ReplayCluster} from '../../recording/replay.ts';
import {Timeline} from '../../state/timeline.ts';
import type {Language} from '../../words/language.ts';
import {say} from '../../words/say.ts';

/** The controls of a cluster whose clock is not the wall's: a simulation or a replay. */
type Player = Cluster & {speed: number; isPaused: boolean; skipWait(): unknown};

// Told by its shape, so that a live console does not load the simulator.
const isPlayer = (cluster: Cluster): cluster is Player => 'skipWait' in cluster;

const mostEntries = 500;

/** One cluster, and what the console has seen of it and is doing to it. */
export class ClusterTab {
	/** Everything done by hand is one run in the journal. */
	readonly run: Run;
	/** Why a pod is not being evicted, by its UID. */
	readonly blocked = new Map<string, string>();
	readonly #timeline = new Timeline(mostEntries);
	readonly #memory: Memory | undefined;
	#past: {readonly replay: ReplayCluster; readonly wasPaused: boolean} | undefined;

	constructor(
		readonly cluster: Cluster,
		private readonly onUpdate: () => void,
		private readonly recorder?: Recorder,
	) {
		this.run = newRun('console', cluster.now());
		this.#memory = cluster.identity.mode === 'simulated' ? remember(cluster) : undefined;
		cluster.onUpdate(onUpdate);
		proberOf(cluster).onMark(onUpdate);
		if (!this.replay) {
			cluster.subscribe((change) => {
				this.#timeline.apply(change, cluster.state);
				if (change.before && !change.after) {
					this.blocked.delete(change.before.uid);
				}
			});
		}
	}

	/** The cluster or, while looking back, a replay of its past. */
	get shown(): Cluster {
		return this.#past?.replay ?? this.cluster;
	}

	get player(): Player | undefined {
		return isPlayer(this.shown) ? this.shown : undefined;
	}

	get replay(): ReplayCluster | undefined {
		return this.shown instanceof ReplayCluster ? this.shown : undefined;
	}

	get isLookingBack(): boolean {
		return this.#past !== undefined;
	}

	get timeline(): Timeline {
		return this.replay?.timeline ?? this.#timeline;
	}

	get probeLog(): ProbeLog {
		return this.cluster instanceof ReplayCluster
			? recordedLog(this.cluster.asides(probeTopic))
			: proberOf(this.cluster).log;
	}

	/** The runs that have changes in the cluster. */
	get journal(): readonly JournalledRun[] {
		return this.replay || this.cluster.link.status === 'loading' ? [] : journalOf(this.cluster.state);
	}

	/** Holds a simulation still, and shows a replay of its past instead. */
	lookBack(): void {
		if (this.#memory && !this.#past && isPlayer(this.cluster)) {
			const wasPaused = this.cluster.isPaused;
			this.cluster.isPaused = true;
			this.#past = {replay: this.#memory.open(), wasPaused};
			this.#past.replay.onUpdate(this.onUpdate);
		}
	}

	returnToPresent(): void {
		if (this.#past && isPlayer(this.cluster)) {
			this.#past.replay.close();
			this.cluster.isPaused = this.#past.wasPaused;
			this.#past = undefined;
		}
	}

	/** The verb is an English code, which the timeline translates. A recording is in English whatever the locale. */
	note(verb: string, subject: Sayable, detail?: Sayable): void {
		const remark = (language?: Language) => ({
			verb,
			subject: say(subject, language),
			detail: detail && say(detail, language),
		});
		this.#timeline.note({at: this.cluster.now(), ...remark()});
		this.#memory?.note(remark());
		this.recorder?.note(remark('en'));
		this.onUpdate();
	}

	/** Shows what an operation reports that the cluster's own changes do not. */
	report(progress: Progress): void {
		if (progress.type === 'blocked' && progress.cause !== 'terminating') {
			if (!this.blocked.has(progress.pod.uid)) {
				this.note('blocked', progress.pod.key, progress.reason);
			}

			this.blocked.set(progress.pod.uid, say(progress.reason));
		} else if (progress.type === 'evicted') {
			this.blocked.delete(progress.pod.uid);
		} else if (progress.type === 'left') {
			this.note('left', progress.text);
		}
	}
}
