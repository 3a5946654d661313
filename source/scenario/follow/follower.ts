import type {Change} from '../../api/records.ts';
import {AccessError, RefusalError} from '../../base/errors.ts';
import {message} from '../../base/message.ts';
import {inSeconds} from '../play/chronicle.ts';
import {passed, type Verdict} from '../play/ending.ts';
import {checkNeeds} from '../play/needs.ts';
import {closed, isOpen, Proceedings} from '../play/proceedings.ts';
import type {RunState} from '../play/run-state.ts';
import type {RunOptions, RunProgress, RunReport, StepProgress} from '../progress.ts';
import {handoutOf, HandoutTrail} from './handout.ts';
import {marksLeft} from './leftovers.ts';
import {LessonTrail} from './lesson.ts';
import type {Trail} from './trail.ts';

/** For a namespace to go, then for what is typed just after that. A dead node can hold one for ever. */
const patience = {namespace: 30_000, marks: 4000, checkpoints: 10_000};

/** Watches a student type a scenario or its handout. It writes nothing. */
export class Follower {
	readonly #proceedings: Proceedings;
	readonly #trail: Trail;
	readonly #seconds: number[] = [];
	/** What was last published of the trail. */
	#seen: readonly StepProgress[] = [];
	#namespace: 'awaited' | 'there' | 'deleted' = 'awaited';

	constructor(
		private readonly runState: RunState,
		private readonly options: RunOptions,
	) {
		this.#proceedings = new Proceedings(runState, options);
		const {invariants, signal} = this.#proceedings;
		const handout = handoutOf(runState);
		this.#trail = handout ? new HandoutTrail(runState, handout) : new LessonTrail(runState, invariants, signal);
	}

	async run(): Promise<RunReport> {
		this.#publish();
		const stopWatching = this.runState.cluster.subscribe((change) => {
			this.#look(change);
		});
		try {
			this.#checkNeeds();
			await this.#proceedings.startProbes();
			await this.#followAll();
			return this.#end(passed);
		} catch (error) {
			const verdict = this.#proceedings.verdictAfter(error);
			if (!verdict) {
				throw this.#proceedings.causeOf(error);
			}

			return this.#end(verdict);
		} finally {
			stopWatching();
			this.#proceedings.probes.stop();
		}
	}

	#checkNeeds(): void {
		if (this.#trail instanceof LessonTrail) {
			checkNeeds(this.runState);
			return;
		}

		// Half-way through a handout, nodes are tainted and cordoned: only a clear view of them is needed.
		const {gaps} = this.runState.cluster.state;
		const gap = gaps.get('Node') ?? gaps.get('Namespace');
		if (gap !== undefined) {
			throw new AccessError(message('follow-blind', gap));
		}
	}

	async #followAll(): Promise<void> {
		const {cluster, namespace} = this.runState;
		const trail = this.#trail;
		this.#look();
		for (let current = 0; current < trail.steps.length; current++) {
			if (this.#namespace !== 'deleted') {
				await trail.reach?.(current);
			}

			const startedAt = cluster.now();
			this.#publish({current, phase: 'running'});
			await this.#awaitStep(current);
			this.#seconds[current] = inSeconds(cluster.now() - startedAt);
		}

		if (this.#namespace === 'deleted') {
			await this.#until(() => !cluster.state.get('Namespace', namespace), patience.namespace);
			await this.#until(() => marksLeft(this.runState, trail.actions).length === 0, patience.marks);
		} else {
			await this.#until(() => trail.steps.every(({result}) => result !== 'running'), patience.checkpoints);
			await trail.reach?.(trail.steps.length);
		}

		const missed = trail.steps.filter((step, index) => isOpen(step) && !trail.isExcused(index));
		if (missed.length > 0) {
			const titles = missed.map(({title}) => title);
			throw new RefusalError(message('steps-unseen', titles));
		}
	}

	/** Resolves once the student has done the step, gone past it, or given up on it. */
	async #awaitStep(index: number): Promise<void> {
		const trail = this.#trail;
		const {stepper} = this.options;
		const {commands, result} = trail.steps[index] ?? {};
		// With --step, what is only to be read stays until a key is pressed.
		const isHeld = stepper?.isStepping === true && commands?.length === 0 && result === 'passed';
		const isOver = () =>
			this.#namespace === 'deleted' ||
			trail.furthest > index ||
			(!isHeld && (trail.steps[index]?.result === 'passed' || trail.isUnseen?.(index) === true));
		const over = new AbortController();
		const waits = [this.#until(isOver, Infinity, over.signal), ...(stepper ? [stepper.next(over.signal)] : [])];
		if (isHeld) {
			this.#publish({phase: 'paused'});
		}

		try {
			await Promise.race(waits);
		} finally {
			over.abort();
		}
	}

	async #until(isOver: () => boolean, longest: number, over?: AbortSignal): Promise<void> {
		const {cluster} = this.runState;
		const signal = AbortSignal.any([this.#proceedings.signal, ...(over ? [over] : [])]);
		const end = cluster.now() + longest;
		const nextLook = () => Math.min(end, (this.#namespace === 'deleted' ? undefined : this.#trail.alarm) ?? end);
		while (!isOver() && cluster.now() < end) {
			const deadline = nextLook();
			const hasMovedOn = () => {
				this.#look();
				return isOver() || nextLook() !== deadline;
			};

			await cluster.until(hasMovedOn, {deadline: Number.isFinite(deadline) ? deadline : undefined, signal});
		}

		signal.throwIfAborted();
	}

	#look(change?: Change): void {
		const {cluster, namespace} = this.runState;
		const own = cluster.state.get('Namespace', namespace);
		const isGoing = own?.deletesAt !== undefined;
		// What is going down with the namespace is nobody's work. Other namespaces can wait for the end of a batch.
		const isElsewhere = ![undefined, '', namespace].includes((change?.after ?? change?.before)?.namespace);
		if (this.#namespace === 'deleted' || (this.#namespace === 'awaited' && isGoing)) {
			return;
		}

		if (own && !isGoing) {
			this.#namespace = 'there';
		} else if (this.#namespace === 'there') {
			this.#namespace = 'deleted';
		}

		try {
			if (!isElsewhere) {
				this.#trail.look(change);
			}

			if (this.#proceedings.invariants.look() || this.#trail.steps.some((step, index) => step !== this.#seen[index])) {
				this.#publish();
			}
		} catch (error) {
			this.#proceedings.alarm.abort(error);
		}
	}

	/** A step that the student has gone past shows as skipped, and still ticks if they come back to it. */
	#shown(step: StepProgress, index: number, {current, result}: RunProgress): StepProgress {
		const seconds = this.#seconds[index] ?? 0;
		if (result) {
			const hasFailed = step.result === 'running' && result === 'failed' && !this.#trail.isExcused(index);
			const checkpoints = step.checkpoints.map((checkpoint) => closed(checkpoint));
			return {...closed(step), ...(hasFailed && {result: 'failed'}), seconds, checkpoints};
		}

		const isDue = step.result === 'pending' && index <= current;
		return {...step, seconds, ...(isDue && {result: index === current ? 'running' : 'skipped'})};
	}

	#publish(change: Partial<RunProgress> = {}): void {
		const progress = {...this.#proceedings.progress, invariants: this.#proceedings.invariants.checkpoints, ...change};
		this.#seen = this.#trail.steps;
		this.#proceedings.update({...progress, steps: this.#seen.map((step, index) => this.#shown(step, index, progress))});
	}

	#end(verdict: Verdict): RunReport {
		const {cluster, chronicle} = this.runState;
		this.#publish({
			...verdict,
			phase: 'done',
			seconds: this.#proceedings.seconds,
			summary: chronicle.summary(cluster.now()),
			invariants: this.#proceedings.invariants.checkpoints.map((each) =>
				each.result === 'running' && verdict === passed ? {...each, result: 'passed'} : closed(each),
			),
			probes: this.#proceedings.probes.results,
			leftovers: marksLeft(this.runState, this.#trail.actions),
		});
		return {...this.#proceedings.progress, ...verdict};
	}
}
