// Tells what a roll is waiting for, as a drain tells of its own waits.
import {patience, Reminders, tick} from '../audit/stuck/reminders.ts';
import {WaitWatcher} from '../audit/stuck/waits.ts';
import {groupBy, unique} from '../base/collections.ts';
import {message, messageKey, type Sayable} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {DrainOptions, Obstacle, Progress} from '../operations/action.ts';

export type RollWait = {
	/** None if it is the whole roll that waits. */
	readonly nodes: readonly string[];
	/** Those that a drain is waiting for. */
	readonly pods?: readonly string[];
	/** The whole chain. */
	readonly reason: Sayable;
	readonly since: number;
	readonly timeout: number | undefined;
	/** When it should be over, if it ends by itself. */
	readonly until?: number;
	readonly cause?: string;
};

export type Waiting = Pick<RollWait, 'nodes' | 'until'> & {
	readonly timeout?: number;
	readonly why: () => Sayable | undefined;
};

type Listener = {readonly onNews: (wait: RollWait) => void; readonly onWaits?: (waits: readonly RollWait[]) => void};

/** `onWaits` hears of all that are open, every second. `onNews` hears of a new reason, and of the same every 30 s. */
export class Waits {
	readonly #open = new Map<unknown, readonly RollWait[]>();
	#drain: WaitWatcher | undefined;

	constructor(
		private readonly cluster: Cluster,
		private readonly drain: DrainOptions,
		private readonly listener: Listener,
	) {}

	/** Tells of a wait for as long as `work` lasts. On the wall's clock, so that a simulation can still stall. */
	async during<Result>(waiting: Waiting, work: Promise<Result>): Promise<Result> {
		const {why, timeout, ...rest} = waiting;
		const since = this.cluster.now();
		const reminders = new Reminders(patience);
		let ticks = 0;
		const timer = setInterval(() => {
			const elapsed = ++ticks * tick;
			const reason = elapsed >= patience ? why() : undefined;
			const waits = reason ? [{...rest, reason, since, timeout: timeout === Infinity ? undefined : timeout}] : [];
			for (const wait of waits) {
				if (reminders.isNews(wait.reason, elapsed)) {
					this.listener.onNews(wait);
				}
			}

			this.#show(waiting, waits);
		}, tick);
		try {
			return await work;
		} finally {
			clearInterval(timer);
			this.#show(waiting, []);
		}
	}

	noteDrain(progress: Progress): void {
		this.#drain ??= new WaitWatcher(this.cluster, this.drain, (all) => {
			const waits = [...groupBy(all, ({reason}) => messageKey(reason)).values()].map((alike) => {
				const {pod, fixes, isNews, ...wait} = alike[0]!;
				const nodes = unique(alike.flatMap(({pod}) => pod.node ?? []));
				const merged = {...wait, nodes, pods: alike.map(({pod}) => pod.key)};
				if (alike.some(({isNews}) => isNews)) {
					this.listener.onNews(merged);
				}

				return merged;
			});
			this.#show(this, waits);
		});
		this.#drain.note(progress);
	}

	/** What a drain ended with, each reason followed to its root. */
	async explain(obstacles: readonly Obstacle[], signal: AbortSignal): Promise<Obstacle[]> {
		const holdups = (await this.#drain?.explain(obstacles, signal, false)) ?? [];
		return obstacles.map((obstacle) => {
			const holdup = holdups.find(({pod, cause}) => pod.uid === obstacle.pod.uid && cause !== 'none');
			return holdup && obstacle.cause !== 'failed' ? {...obstacle, reason: holdup.reason} : obstacle;
		});
	}

	endDrain(): void {
		this.#drain?.stop();
		this.#drain = undefined;
		this.#show(this, []);
	}

	#show(key: unknown, waits: readonly RollWait[]): void {
		if (this.#open.delete(key) || waits.length > 0) {
			if (waits.length > 0) {
				this.#open.set(key, waits);
			}

			this.listener.onWaits?.([...this.#open.values()].flat().toSorted((a, b) => a.since - b.since));
		}
	}
}

/** Follows a complaint with the sentences that lead to its root. */
export const followed = (complaint: Sayable, roots: readonly Sayable[]): Sayable =>
	roots.length > 0 ? message('chain', [complaint, ...roots]) : complaint;
