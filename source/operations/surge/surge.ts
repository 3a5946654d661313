import type {Reference} from '../../api/kinds.ts';
import {isActive, isHealthy} from '../../api/pods.ts';
import {readAs} from '../../api/read/index.ts';
import type {Pod} from '../../api/records.ts';
import {ApiError, hasStatus} from '../../base/errors.ts';
import {message, type Message} from '../../base/message.ts';
import {countHealthy} from '../../state/workloads.ts';
import type {Actor} from '../action.ts';
import {nameOf} from '../journalled-write.ts';
import type {Candidate} from './candidates.ts';
import {restoreCounts, setCounts, setterOf} from './counts.ts';
import {availabilityOf, hasCaughtUp, isRollingOut, isSettledAt, whyNotReady, type Hold} from './stand-ins.ts';

const catchUpWait = 10_000;

/** The field manager of the autoscaler's writes. */
const controllers = 'kube-controller-manager';

/** One Deployment's extra replicas: one for each pod that is to leave. */
export class Surge {
	/** When a pod will count as available, which no change announces. */
	wakeAt = Infinity;
	#stage: 'new' | 'raised' | 'over' = 'new';
	#replicas = 0;
	#extra = 0;
	/** How many pods must stay available. */
	#floor = 0;
	/** Why it was given up, if its pods must stay for that. */
	#failure: Message | undefined;

	constructor(
		private readonly actor: Actor,
		readonly candidate: Candidate,
		/** Its downtime has been accepted, for want of room. */
		private readonly isAccepted: boolean,
	) {}

	get #state() {
		return this.actor.cluster.state;
	}

	get #staying(): Pod[] {
		return this.candidate.pods.flatMap(({key, uid}) => {
			const pod = this.#state.get('Pod', key);
			return pod?.uid === uid && isActive(pod) ? pod : [];
		});
	}

	get #target(): number {
		return this.#replicas + this.#extra;
	}

	get #count(): number {
		return this.#state.workload(this.candidate.workload)?.spec.replicas ?? 0;
	}

	get isOver(): boolean {
		return this.#stage === 'over';
	}

	/** Undefined if the pod may be evicted now. */
	holdOn(pod: Pod): Hold | undefined {
		const {workload} = this.candidate;
		if (this.isOver) {
			return this.#failure && {reason: this.#failure};
		}

		if (isRollingOut(this.#state, workload)) {
			return {reason: message('surge-rolling-out'), isRollingOut: true};
		}

		if (this.#stage === 'new' || !isSettledAt(this.#state, workload, this.#target)) {
			return {reason: message('surge-starting')};
		}

		const now = this.actor.cluster.now();
		const spare = availabilityOf(this.#state, workload).filter((at) => at <= now).length - this.#floor;
		// Each spare pod lets one go, and always the same one, so evictions that are sent together cannot share it.
		const rank = this.#staying.filter((each) => isHealthy(each)).findIndex(({uid}) => uid === pod.uid);
		return rank < Math.max(0, spare) ? undefined : whyNotReady(this.#state, workload);
	}

	/** Asks the server itself, since the watches may not have told yet of a revert, or of the pod that it cost. */
	async isConfirmed(): Promise<boolean> {
		const {workload, pods} = this.candidate;
		const deployment = this.#state.workload(workload);
		if (this.isOver || this.actor.isRehearsal || !deployment) {
			return true;
		}

		const others = this.#state
			.podsOf(workload)
			.filter((pod) => isHealthy(pod) && pods.every(({uid}) => uid !== pod.uid));
		const newest = others.toSorted((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0)).slice(0, this.#extra);
		const [latest, ...standIns] = await Promise.all([deployment, ...newest].map(async (each) => this.#read(each)));
		return (
			latest?.metadata.generation === deployment.generation &&
			standIns.every((object) => object && isHealthy(readAs('Pod', object) as Pod))
		);
	}

	/** Makes whatever write the state calls for. */
	async advance(): Promise<void> {
		const {workload} = this.candidate;
		const staying = this.#staying;
		if (this.isOver || staying.length === 0 || !this.#state.workload(workload)) {
			return this.end();
		}

		const failure = await (this.#stage === 'new' ? this.#raise(staying.length) : this.#keepUp(staying.length));
		const hold = staying.map((pod) => this.holdOn(pod)).find(Boolean);
		const isForgone = this.#isNeeded(staying)
			? !failure && this.isAccepted && hold?.hasNoRoom
			: (failure ?? hold?.hasNoRoom ?? hold?.isRollingOut);
		const reason = failure ?? (isForgone ? hold?.reason : undefined);
		const now = this.actor.cluster.now();
		this.wakeAt = Math.min(...availabilityOf(this.#state, workload).filter((at) => at > now));
		if (reason) {
			await this.end();
			this.#failure = isForgone ? undefined : reason;
			if (isForgone) {
				this.actor.report?.({type: 'left', text: message('surge-forgone', workload, reason)});
			}
		}
	}

	/** Restores the counts. The ReplicaSet removes pods that are not ready first, so as many stay ready as it wants. */
	async end(): Promise<void> {
		const {deployment, autoscaler} = this.candidate;
		const wasRaised = this.#stage === 'raised';
		this.#stage = 'over';
		this.wakeAt = Infinity;
		if (wasRaised) {
			await this.#letCatchUp();
			// The autoscaler first, or it would raise the count again.
			try {
				await (autoscaler && restoreCounts(this.actor, autoscaler));
			} finally {
				await restoreCounts(this.actor, deployment);
			}
		}
	}

	/** From the start, or because the pods elsewhere, which let it spare these, have failed since. */
	#isNeeded(staying: readonly Pod[]): boolean {
		const {workload, isNeeded} = this.candidate;
		const areLast = countHealthy(this.#state.podsOf(workload)) <= staying.length;
		return isNeeded || (areLast && staying.every((pod) => this.#state.budgetsCovering(pod).length === 0));
	}

	/** Resolves with why it could not be done. */
	async #raise(extra: number): Promise<Message | undefined> {
		const {workload, deployment, autoscaler} = this.candidate;
		if (isRollingOut(this.#state, workload)) {
			return undefined;
		}

		const ready = countHealthy(this.#state.podsOf(workload));
		// Before the write, which may land though it fails.
		this.#stage = 'raised';
		this.#extra = extra;
		try {
			// The Deployment first: were its autoscaler to raise it, nothing would record the count that it had.
			this.#replicas = await setCounts(this.actor, deployment, (prior) => prior && prior + extra);
			this.#extra = this.#replicas && extra;
			this.#floor = Math.min(this.#replicas, ready);
			await (autoscaler && setCounts(this.actor, autoscaler, (prior) => Math.max(prior, this.#target)));
			return undefined;
		} catch (error) {
			if (error instanceof ApiError && error.status !== 401) {
				return message('surge-refused', error.text);
			}

			throw error;
		}
	}

	/**
	Resolves with who has undone the surge, if anyone has.

	The replica of a pod that has left is given back early only if it has no room, as it could keep a budget shut. One that
	may be ready by then would have the ReplicaSet delete an old pod instead, and no budget would be asked.
	*/
	async #keepUp(staying: number): Promise<Message | undefined> {
		const {workload, deployment, autoscaler} = this.candidate;
		const undone = await this.#whoUndid();
		const isSpare = !undone && staying < this.#extra && isSettledAt(this.#state, workload, this.#target);
		if (isSpare && whyNotReady(this.#state, workload).hasNoRoom) {
			await this.#letCatchUp();
			this.#extra--;
			await (autoscaler && setCounts(this.actor, autoscaler, (prior) => Math.max(prior, this.#target), true));
			await setCounts(this.actor, deployment, (prior) => prior + this.#extra, true);
		}

		return undone;
	}

	async #whoUndid(): Promise<Message | undefined> {
		const {deployment, autoscaler} = this.candidate;
		const bounded = autoscaler && this.#state.get('HorizontalPodAutoscaler', autoscaler.key);
		const least = bounded?.spec.minReplicas ?? 1;
		if (bounded && least < this.#target) {
			return message('surge-undone', await setterOf(this.actor, bounded, 'minReplicas'), nameOf(bounded), least);
		}

		const count = this.#count;
		const setter = count < this.#target ? await setterOf(this.actor, deployment, 'replicas') : undefined;
		// An autoscaler that acted between the two writes will now obey its new minimum.
		const isPassing = setter === undefined || (bounded && setter === controllers) || this.#count >= this.#target;
		return isPassing ? undefined : message('surge-undone', setter, nameOf(deployment), count);
	}

	async #read(target: Reference) {
		const {cluster, signal} = this.actor;
		try {
			return await cluster.fetch(target, {signal});
		} catch (error) {
			if (hasStatus(error, 404)) {
				return undefined;
			}

			throw error;
		}
	}

	async #letCatchUp(): Promise<void> {
		const {cluster} = this.actor;
		if (this.#staying.length < this.#extra) {
			await cluster.until(() => hasCaughtUp(this.#state, this.candidate.workload), {
				deadline: cluster.now() + catchUpWait,
			});
		}
	}
}
