// Explains the waits of a drain of ours while it runs.
import type {Cluster} from '../../cluster/cluster.ts';
import type {DrainOptions, Obstacle, Progress} from '../../operations/action.ts';
import {explainDrain, type Holdup} from './index.ts';
import {patience, Reminders, tick} from './reminders.ts';

export type Wait = Holdup & {
	/** When the drain of its node began. */
	readonly since: number;
	readonly timeout: number | undefined;
	/** It was not told before, its reason has changed, or it is time to say it again. */
	readonly isNews: boolean;
};

/** Give it a drain's progress, and it calls back every second for as long as any pod is waited for. */
export class WaitWatcher {
	readonly #stopper = new AbortController();
	/** By the pod's UID. */
	readonly #obstacles = new Map<string, Obstacle>();
	readonly #reminders = new Reminders();
	/** By node. */
	readonly #since = new Map<string, number>();
	#holdups: Holdup[] = [];
	#timer: NodeJS.Timeout | undefined;
	#lookAt = 0;

	constructor(
		private readonly cluster: Cluster,
		private readonly drain: DrainOptions,
		private readonly onWaits: (waits: readonly Wait[]) => void,
	) {}

	note(progress: Progress): void {
		if (!('pod' in progress) || this.#stopper.signal.aborted) {
			return;
		}

		const {node = '', uid} = progress.pod;
		this.#since.set(node, this.#since.get(node) ?? this.cluster.now());
		if (progress.type === 'blocked') {
			this.#obstacles.set(uid, progress);
		} else if (progress.type === 'evicted') {
			this.#obstacles.set(uid, {pod: progress.pod, cause: 'terminating', reason: ''});
		} else {
			this.#obstacles.delete(uid);
		}

		this.#timer ??= this.#tellIn(patience);
	}

	stop(): void {
		clearTimeout(this.#timer);
		this.#stopper.abort();
	}

	/** The last word on these pods, by default with proven fixes. */
	async explain(obstacles: readonly Obstacle[], signal?: AbortSignal, isProving = true): Promise<Holdup[]> {
		const waiting = obstacles.filter(({cause}) => cause !== 'refused' && cause !== 'returned');
		const holdups: Holdup[] = [];
		for (const node of new Set(waiting.map(({pod}) => pod.node ?? ''))) {
			holdups.push(...(await explainDrain(this.cluster, node, {drain: this.drain, obstacles, signal, isProving})));
		}

		return holdups.filter(({pod}) => waiting.some((each) => each.pod.uid === pod.uid));
	}

	/** On the wall's clock: a wait on the cluster's would keep a simulation from ever stalling. */
	#tellIn(delay: number): NodeJS.Timeout {
		return setTimeout(() => {
			void this.#tell();
		}, delay);
	}

	async #look(): Promise<void> {
		const start = Date.now();
		// An explanation that fails must not break off the drain, which reports its own failures.
		this.#holdups = await this.explain([...this.#obstacles.values()], this.#stopper.signal, false).catch(() => []);
		// The forecasts of a large cluster get at most a tenth of the time.
		this.#lookAt = Date.now() + Math.max(patience, 10 * (Date.now() - start));
	}

	async #tell(): Promise<void> {
		await (Date.now() >= this.#lookAt ? this.#look() : undefined);
		if (this.#stopper.signal.aborted) {
			return;
		}

		const now = this.cluster.now();
		const timeout = this.drain.timeout === 0 ? undefined : this.drain.timeout;
		const isCurrent = ({pod, cause}: Holdup) => this.#obstacles.has(pod.uid) && cause !== 'none';
		const waits = this.#holdups
			.filter((holdup) => isCurrent(holdup))
			.map((holdup) => {
				const {uid, node = ''} = holdup.pod;
				const isNews = this.#reminders.isNews(holdup.reason, now, uid);
				return {...holdup, since: this.#since.get(node) ?? now, timeout, isNews};
			});
		this.onWaits(waits);
		this.#timer = this.#tellIn(tick);
	}
}
