import {idOf, isWorkloadKind, splitWorkloadId} from '../../api/kinds.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import {timeAtZero, timeToRecover, type Readiness} from '../../state/readiness.ts';
import {Timeline} from '../../state/timeline.ts';
import type {WorkloadSummary} from '../progress.ts';
import {traitsOf} from '../../api/owners.ts';

/** A run's timeline. A workload that the scenario deletes has not suffered an outage, so its account closes there. */
export class Chronicle {
	readonly timeline = new Timeline();
	/** The nodes and workloads that the run acted on. Trouble elsewhere in the cluster is not its doing. */
	readonly touched = new Set<string>();
	/** The nodes that changed, or that a pod left, while the run was paused. */
	readonly byHand = new Set<string>();
	/** When the last action began. */
	since: number;
	/** Stops following the cluster's changes. */
	readonly close: () => void;
	readonly #closed: WorkloadSummary[] = [];

	constructor(
		cluster: Cluster,
		private readonly namespace: string,
	) {
		this.since = cluster.now();
		this.close = cluster.subscribe((change) => {
			const {at, before, after} = change;
			// The timeline is about to forget it.
			const deleted = before && !after && isWorkloadKind(before.kind) && this.timeline.readiness.get(idOf(before));
			this.#closed.push(...(deleted ? this.#summarize(deleted, at) : []));
			this.timeline.apply(change, cluster.state);
		});
	}

	/** Notes what others do for as long as the pause lasts. */
	async through(pause: Promise<void>): Promise<void> {
		const {length} = this.timeline.entries;
		await pause;
		for (const entry of this.timeline.entries.slice(length)) {
			this.byHand.add(entry.type === 'move' ? entry.from : entry.subject);
		}
	}

	summary(now: number): WorkloadSummary[] {
		return [...this.#closed, ...[...this.timeline.readiness.values()].flatMap((each) => this.#summarize(each, now))];
	}

	#summarize(readiness: Readiness, now: number): WorkloadSummary[] {
		const {workload, lowest, samples} = readiness;
		const {namespace, kind} = splitWorkloadId(workload);
		const isBare = traitsOf({kind}).replaces === 'never';
		// Nothing states that a bare pod is wanted, but it was.
		const desired = isBare ? 1 : readiness.desired;
		const moves = this.timeline.moves.filter(
			({pod, at, cause}) =>
				pod.workload === workload &&
				at >= (samples[0]?.at ?? 0) &&
				(!isBare || cause !== 'deletion' || namespace !== this.namespace),
		);
		const isRelevant =
			namespace === this.namespace
				? moves.length > 0 || (!isBare && lowest < Math.min(readiness.initial, desired))
				: this.touched.has(workload) || moves.some(({from}) => this.touched.has(from));
		const recovery = timeToRecover({...readiness, desired});
		const row = {
			workload,
			moved: moves.length,
			desired,
			lowestReady: lowest,
			secondsToRecover: recovery && inSeconds(recovery),
			secondsAtZero: inSeconds(timeAtZero(readiness, now)),
		};
		return isRelevant ? [row] : [];
	}
}

/** To a tenth. */
export const inSeconds = (milliseconds: number): number => Math.round(milliseconds / 100) / 10;
