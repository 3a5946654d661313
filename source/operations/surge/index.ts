// Surge first: a drain starts a Deployment's replacements elsewhere, and evicts each pod only once one is ready.
import {idOf} from '../../api/kinds.ts';
import type {AnyRecord, Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import {targetOf} from '../../state/pod-autoscalers.ts';
import {ownerIdOf} from '../../state/workloads.ts';
import {admits} from '../accept-terms.ts';
import type {Actor, Obstacle} from '../action.ts';
import {journalOn} from '../journal-format.ts';
import {eachSettled} from '../settled.ts';
import {sortForSurge, type Candidate} from './candidates.ts';
import {restoreCounts} from './counts.ts';
import type {Hold} from './stand-ins.ts';
import {Surge} from './surge.ts';

/** By workload. A console's drains are one run, with one journal entry for a Deployment, so they take turns. */
const underWay = new WeakMap<Cluster, Map<string, Surge>>();

function workloadOf(record: AnyRecord): string {
	if (record.kind === 'Pod' || record.kind === 'HorizontalPodAutoscaler') {
		return record.kind === 'Pod' ? record.workload : targetOf(record);
	}

	return record.kind === 'ReplicaSet' ? ownerIdOf(record) : idOf(record);
}

const obstacleFrom = (pod: Pod, {reason, unplaced}: Hold): Obstacle => ({pod, cause: 'surge', reason, unplaced});

/** The surges of one evacuation, which tells them of changes and gives them their turn to write. */
export class Surges {
	/** By workload. */
	readonly #all: Map<string, Surge>;
	readonly #due: Set<Surge>;
	readonly #turns: Map<string, Surge>;

	constructor(
		private readonly actor: Actor,
		pods: readonly Pod[],
		accept: readonly string[] = [],
	) {
		const {cluster, run} = actor;
		const {candidates} = sortForSurge(cluster.state, pods, run.id);
		const isAccepted = ({workload, replicas}: Candidate) =>
			(replicas === 1 ? ['single-replica'] : ['one-node', 'one-zone', 'all-replicas']).some((cause) =>
				accept.some((term) => admits(term, cause, workload)),
			);
		this.#all = new Map(
			candidates.map((candidate) => [candidate.workload, new Surge(actor, candidate, isAccepted(candidate))]),
		);
		this.#due = new Set(this.#all.values());
		this.#turns = underWay.get(cluster) ?? new Map<string, Surge>();
		underWay.set(cluster, this.#turns);
	}

	get isDue(): boolean {
		return this.#due.size > 0;
	}

	get wakeAt(): number {
		return Math.min(...[...this.#all.values()].map(({wakeAt}) => wakeAt));
	}

	notice(record: AnyRecord | undefined): void {
		const surge = record && this.#all.get(workloadOf(record));
		if (surge && !surge.isOver) {
			this.#due.add(surge);
		}
	}

	/** Resolves with the pods whose hold may have changed. */
	async advance(isRetry: boolean): Promise<Pod[]> {
		const now = this.actor.cluster.now();
		const due = [...this.#all.values()].filter((surge) => isRetry || this.#due.has(surge) || surge.wakeAt <= now);
		this.#due.clear();
		await eachSettled(due, async (surge) => this.#inTurn(surge, async () => surge.advance()));
		return due.flatMap(({candidate}) => candidate.pods);
	}

	covers(pod: Pod): boolean {
		return this.#surgeOf(pod) !== undefined;
	}

	/** Undefined if the pod may be evicted now. */
	holdOn(pod: Pod): (Obstacle & {readonly isFinal: boolean}) | undefined {
		const surge = this.#surgeOf(pod);
		const hold = surge?.holdOn(pod);
		return hold && {...obstacleFrom(pod, hold), isFinal: surge?.isOver ?? false};
	}

	/** The last look before an eviction. */
	async confirm(pod: Pod): Promise<ReturnType<Surges['holdOn']>> {
		const isConfirmed = await this.#surgeOf(pod)?.isConfirmed();
		const unconfirmed = {...obstacleFrom(pod, {reason: message('surge-starting')}), isFinal: false};
		return isConfirmed === false ? unconfirmed : this.holdOn(pod);
	}

	/** Restores every count, however the evacuation ended. */
	async end(): Promise<void> {
		await eachSettled(this.#all.values(), async (surge) => this.#inTurn(surge, async () => surge.end()));
	}

	#surgeOf({workload, uid}: Pod): Surge | undefined {
		const surge = this.#all.get(workload);
		return surge?.candidate.pods.some((pod) => pod.uid === uid) ? surge : undefined;
	}

	async #inTurn(surge: Surge, step: () => Promise<void>): Promise<void> {
		const {workload} = surge.candidate;
		if ((this.#turns.get(workload) ?? surge) !== surge) {
			return;
		}

		this.#turns.set(workload, surge);
		try {
			await step();
		} finally {
			if (surge.isOver) {
				this.#turns.delete(workload);
			}
		}
	}
}

/** Restores what a resumed run had raised for pods that were already gone when it was interrupted. */
export async function endLeftoverSurges(actor: Actor): Promise<void> {
	const {cluster, run} = actor;
	const isLeft = (record: AnyRecord) =>
		journalOn(record).changes.some((change) => change.isSurge && change.run.id === run.id) &&
		!underWay.get(cluster)?.has(workloadOf(record));
	const left = cluster.state.journalled().filter((record) => isLeft(record));
	for (const record of left.toSorted((a, b) => Number(a.kind === 'Deployment') - Number(b.kind === 'Deployment'))) {
		await restoreCounts(actor, record);
	}
}
