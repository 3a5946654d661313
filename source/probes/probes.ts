import {once, setMaxListeners} from 'node:events';
import {uniqBy} from 'es-toolkit';
import {RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {Tally, type Fault} from './answer.ts';
import type {ProbeFigures} from './log.ts';
import {proberOf} from './prober.ts';
import type {Probing, Target} from './target.ts';

export type ProbeResult = ProbeFigures & {
	/** How many requests failed in each way. */
	readonly faults: ReadonlyArray<readonly [Fault, number]>;
	/** Why the last request failed, if it did. */
	readonly fault: Fault | undefined;
	readonly isSimulated: boolean;
};

/** A probe failed before anything was changed. */
export class ProbeRefusal extends RefusalError {}

/** A probe has been down for longer than `--max-downtime`. */
export class DowntimeError extends RefusalError {}

/** Recovery is this many milliseconds of good answers, awaited for so long once the pods are back. */
const steadiness = 1000;
const recoveryPatience = 30_000;

/** The probes of one run. With no target, or on a cluster that is not live, nothing is sent and nothing waits. */
export class Probes {
	readonly tallies: ReadonlyArray<Target & {readonly tally: Tally}>;
	readonly #limit = new AbortController();
	readonly #news = new EventTarget();
	#stops: Array<() => void> = [];

	constructor(
		private readonly cluster: Cluster,
		readonly probing: Probing = {targets: []},
	) {
		this.tallies = uniqBy(probing.targets, ({href}) => href).map((target) => ({...target, tally: new Tally()}));
		setMaxListeners(0, this.#limit.signal, this.#news);
	}

	/** Aborts with a `DowntimeError`. */
	get signal(): AbortSignal {
		return this.#limit.signal;
	}

	get excess(): DowntimeError | undefined {
		return this.signal.reason as DowntimeError | undefined;
	}

	get isSimulated(): boolean {
		return this.cluster.identity.mode !== 'live';
	}

	get isAsking(): boolean {
		return this.#stops.length > 0 && !this.isSimulated;
	}

	get results(): ProbeResult[] {
		const {isSimulated} = this;
		return this.tallies.map(({url, tally}) => {
			return {url, ...tally.figures, faults: [...tally.faults], fault: tally.last?.fault, isSimulated};
		});
	}

	/** Calls back after each answer. */
	onAnswer(listener: () => void): void {
		this.#news.addEventListener('answer', listener);
	}

	/** Begins to ask, however the probes stand. */
	watch(): void {
		this.#stops = this.tallies.map((target) =>
			proberOf(this.cluster).listen(target, (answer) => {
				target.tally.add(answer);
				this.#checkLimit(target.url, target.tally);
				this.#news.dispatchEvent(new Event('answer'));
			}),
		);
	}

	/** Begins to ask, and resolves once each has answered well. Otherwise it stops, and throws. */
	async start(signal?: AbortSignal): Promise<void> {
		this.watch();
		try {
			await this.catchUp(signal);
			for (const {url, tally} of this.tallies) {
				const [fault] = tally.faults.keys();
				if (fault) {
					throw new ProbeRefusal(message('probe-fails-at-start', url, message('probe-fault', fault)));
				}
			}
		} catch (error) {
			this.stop();
			throw error;
		}
	}

	/** Resolves once every request sent up to now is counted, those that hang too. */
	async catchUp(signal?: AbortSignal): Promise<void> {
		const now = Date.now();
		await this.until(() => this.tallies.every(({tally}) => (tally.last?.at ?? 0) >= now), signal);
	}

	/** Resolves once all answer steadily from now on, or have had their time to, or the limit is passed. */
	async awaitRecovery(signal?: AbortSignal, patience = recoveryPatience): Promise<void> {
		const now = Date.now();
		const isSettled = ({last, upSince = Infinity}: Tally) =>
			last !== undefined && (last.at - Math.max(now, upSince) >= steadiness || last.at - now >= patience);
		await this.until(() => this.signal.aborted || this.tallies.every(({tally}) => isSettled(tally)), signal);
	}

	/** Looks now, and after each answer. */
	async until(isOver: () => boolean, signal?: AbortSignal): Promise<void> {
		while (!isOver() && this.isAsking) {
			await once(this.#news, 'answer', {signal}).catch(() => signal?.throwIfAborted());
		}
	}

	stop(): void {
		for (const stop of this.#stops.splice(0)) {
			stop();
		}

		this.#news.dispatchEvent(new Event('answer'));
	}

	#checkLimit(url: string, {downtime, last}: Tally): void {
		const {maxDowntime = Infinity} = this.probing;
		if (last?.fault && downtime > maxDowntime && !this.signal.aborted) {
			const fault = message('probe-fault', last.fault);
			this.#limit.abort(new DowntimeError(message('probe-too-long-down', url, maxDowntime, fault)));
		}
	}
}
