import {KubedrillError} from '../../base/errors.ts';
import {plainLine} from '../../base/text.ts';
import {translate} from '../language.ts';
import {RunProbes} from '../probes/run-probes.ts';
import type {RunOptions, RunProgress, StepProgress} from '../progress.ts';
import {Invariants} from './checkpoints.ts';
import {inSeconds} from './chronicle.ts';
import {interrupted, verdictOn, type Verdict} from './ending.ts';
import type {RunState} from './run-state.ts';

type Judged = Pick<StepProgress, 'result'>;

export const isOpen = ({result}: Judged): boolean => result === 'pending' || result === 'running';

/** Skips one that is not over. */
export const closed = <Item extends Judged>(item: Item): Item => (isOpen(item) ? {...item, result: 'skipped'} : item);

/** What is kept of a scenario as it goes, whether it is played or followed: its progress, and what can end it. */
export class Proceedings {
	progress: RunProgress;
	readonly invariants: Invariants;
	readonly probes: RunProbes;
	/** Aborts with the reason when something other than a step ends the run. */
	readonly alarm = new AbortController();
	/** That, or the user's interruption. */
	readonly signal: AbortSignal;

	constructor(
		private readonly runState: RunState,
		private readonly options: RunOptions,
		start: Partial<RunProgress> = {},
	) {
		const {outline, run, namespace, seed, language} = runState;
		this.signal = AbortSignal.any([this.alarm.signal, ...(options.signal ? [options.signal] : [])]);
		this.invariants = new Invariants(runState);
		this.probes = new RunProbes(runState, options.probing);
		const title = plainLine(translate(outline.root.title, language));
		const blank = {current: -1, seconds: 0, steps: [], invariants: [], summary: [], leftovers: []};
		this.progress = {
			name: outline.root.name,
			title,
			id: run.id,
			namespace,
			seed,
			phase: 'checking',
			...blank,
			...start,
		};
	}

	get seconds(): number {
		const {cluster, run} = this.runState;
		return inSeconds(cluster.now() - run.startedAt);
	}

	update(change: Partial<RunProgress>): void {
		this.progress = {...this.progress, ...change};
		this.options.onProgress?.(this.progress);
	}

	async startProbes(onAnswer?: () => void): Promise<void> {
		await this.probes.begin(this.signal, (alarm) => {
			if (alarm) {
				this.alarm.abort(alarm);
			} else {
				onAnswer?.();
			}
		});
	}

	/** An alarm is the cause of whatever error follows it. */
	causeOf(error: unknown): unknown {
		return this.alarm.signal.reason ?? error;
	}

	/** Undefined for a fault of the program's own. */
	verdictAfter(error: unknown): Verdict | undefined {
		if (this.options.signal?.aborted) {
			return interrupted;
		}

		const cause = this.causeOf(error);
		return cause instanceof KubedrillError ? verdictOn(cause, this.progress.current >= 0) : undefined;
	}
}
