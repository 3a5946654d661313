import type {Change} from '../../api/records.ts';
import {RefusalError} from '../../base/errors.ts';
import {message} from '../../base/message.ts';
import {Guard, type Question} from '../../guard/guard.ts';
import type {Proposal} from '../../guard/proposal.ts';
import type {Action, Actor} from '../../operations/action.ts';
import {leftByStudent} from '../challenge/leftovers.ts';
import type {PlannedStep} from '../outline.ts';
import type {RunOptions, RunReport, StepProgress} from '../progress.ts';
import type {Stepper} from '../stepper.ts';
import {actOnSubject} from '../subject/act.ts';
import {namespaceVisited} from '../subject/declared.ts';
import {awaitReturn} from '../subject/recovery.ts';
import {judged, scoresOf, withFiguresOf} from '../subject/score.ts';
import type {Subjects} from '../subject/subject.ts';
import {inSeconds} from './chronicle.ts';
import {cleanUp, interrupted, passed, remainsOf, type Verdict} from './ending.ts';
import {checkAdmission} from './needs.ts';
import {agreeRun, rehearseRun} from './opening.ts';
import {previewOf, previewsAfter} from './preview.ts';
import {closed, Proceedings} from './proceedings.ts';
import {setUpOf, type RunState} from './run-state.ts';
import {writeClaim} from './safety.ts';
import {hurried, isLeftOut, playStep} from './step.ts';

// Longer than a wait for the cluster to come back, then undo's own for a namespace to go.
const cleanupPatience = 180_000;

const allClosed = <Item extends Pick<StepProgress, 'result'>>(items: readonly Item[]) =>
	items.map((item) => closed(item));

/** One run of a scenario, from its checks to its cleanup. */
export class ScenarioRun {
	readonly #proceedings: Proceedings;
	readonly #guard: Guard;
	readonly #actor: Actor & {signal: AbortSignal};
	/** The subjects as they fared in the preflight. */
	#rehearsed: Subjects | undefined;
	#hasWritten = false;
	#isGoingBack = false;

	constructor(
		private readonly runState: RunState,
		private readonly options: RunOptions & {readonly stepper: Stepper},
	) {
		const {cluster, outline, run, namespace} = runState;
		const {yes, acceptHazards} = options;
		const steps = outline.steps.map((planned) => previewOf({...runState, ...planned}));
		this.#proceedings = new Proceedings(runState, options, {steps, visited: namespaceVisited(runState)});
		this.#actor = {cluster, run, signal: this.#proceedings.signal, report: options.report};
		const question = (proposal: Proposal) => this.#questionOn(proposal);
		this.#guard = new Guard(this.#actor, {yes, acceptHazards, ownNamespace: namespace, question});
	}

	/** Resolves with nothing if the presenter went back: it is undone by then, and is to be played again. */
	async run(): Promise<RunReport | undefined> {
		this.#proceedings.update({});
		let verdict = passed;
		this.options.stepper.onJump = this.#jump.bind(this);
		try {
			await this.#prepare();
			await this.#playAll();
		} catch (error) {
			const known = this.#isGoingBack ? interrupted : this.#proceedings.verdictAfter(error);
			if (!known) {
				const cause = this.#proceedings.causeOf(error);
				await this.#end(interrupted);
				throw cause;
			}

			verdict = known;
		}

		if (this.#isGoingBack) {
			this.#proceedings.update({phase: 'cleaning', current: -1});
			verdict = await hurried(this.runState.cluster, true, async () => this.#cleanUp(interrupted));
			this.#proceedings.probes.stop();
		}

		const startsOver = this.#isGoingBack && verdict === interrupted && !this.options.signal?.aborted;
		return startsOver ? undefined : this.#end(verdict);
	}

	get #allInvariants() {
		return [...this.#proceedings.invariants.checkpoints, ...this.#proceedings.probes.invariants];
	}

	get #isCatchingUp(): boolean {
		return this.#proceedings.progress.current < this.options.stepper.destination;
	}

	#jump(): void {
		if (this.#isCatchingUp) {
			this.options.stepper.advance();
		} else if (this.#proceedings.progress.phase !== 'cleaning') {
			this.#isGoingBack = true;
			this.#proceedings.alarm.abort();
		}
	}

	/** Everything that can stop a run before its first step. */
	async #prepare(): Promise<void> {
		const {runState, options} = this;
		const [guard, proceedings] = [this.#guard, this.#proceedings];
		const opening = {guard, proceedings, stepper: options.stepper};
		const preflight = await rehearseRun(runState, opening, options);
		this.#rehearsed = preflight.subjects;
		await agreeRun(runState, opening, options, preflight);
		await proceedings.startProbes(() => {
			if (!proceedings.progress.result) {
				proceedings.update({invariants: this.#allInvariants});
			}
		});
		this.#hasWritten = true;
		await guard.act(setUpOf(runState));
		await checkAdmission(runState, runState.isLive ? preflight.objects : [], proceedings.signal);
	}

	async #playAll(): Promise<void> {
		const {cluster, outline} = this.runState;
		const {stepper} = this.options;
		const stopWatching = cluster.subscribe((change) => {
			this.#watch(change);
		});
		try {
			for (const [current, planned] of outline.steps.entries()) {
				if (isLeftOut(this.runState, current, stepper.destination)) {
					continue;
				}

				this.#proceedings.invariants.reach(planned);
				this.#proceedings.update({current, phase: 'running'});
				await hurried(cluster, this.#isCatchingUp, async () => this.#play(planned));
				this.#watch();
				this.#actor.signal.throwIfAborted();
				// What a step has to tell, and how the last one leaves the cluster, stay until the presenter goes on.
				const hasTold = ['ask', 'explain', 'refused', ...(stepper.holdsResults ? ['expect'] : [])].some(
					(key) => key in (planned.written ?? {}),
				);
				if (hasTold || current === outline.steps.length - 1) {
					await this.#pause();
				}
			}

			await this.#proceedings.probes.conclude(this.#actor.signal);
			this.#proceedings.invariants.reach();
		} finally {
			stopWatching();
		}
	}

	async #play(planned: PlannedStep): Promise<void> {
		const {runState} = this;
		const {cluster} = runState;
		const {signal} = this.#actor;
		let isJumpedOver = false;
		let startedAt = cluster.now();
		const act = async (action: Action) => actOnSubject(action, this.#guard, {...runState, ...planned});
		const claim = async (node: string) => writeClaim(this.#guard, node);
		const show = (change: Partial<StepProgress>) => {
			const {steps, current} = this.#proceedings.progress;
			this.#proceedings.update({steps: steps.map((step, index) => (index === current ? {...step, ...change} : step))});
		};

		const pause = async () => {
			this.#proceedings.update({steps: previewsAfter(runState, this.#proceedings.progress)});
			await this.#pause();
			startedAt = cluster.now();
			isJumpedOver = isLeftOut(runState, this.#proceedings.progress.current, this.options.stepper.destination);
			if (isJumpedOver) {
				throw new Error('Jumped over');
			}
		};

		// Nobody solves a challenge on the way to a later step.
		let result: StepProgress['result'] = this.#isCatchingUp && planned.written?.challenge ? 'skipped' : 'passed';
		try {
			const turn = {...runState, ...planned, signal, act, claim, show, pause: this.#isCatchingUp ? undefined : pause};
			await this.#proceedings.probes.through(turn, playStep);
			this.#proceedings.update({steps: previewsAfter(runState, this.#proceedings.progress)});
		} catch (error) {
			result = isJumpedOver || this.#isGoingBack || this.options.signal?.aborted ? 'skipped' : 'failed';
			if (!isJumpedOver) {
				throw error;
			}
		} finally {
			const checkpoints = allClosed(
				this.#proceedings.progress.steps[this.#proceedings.progress.current]?.checkpoints ?? [],
			);
			show({result, seconds: inSeconds(cluster.now() - startedAt), checkpoints});
		}
	}

	#questionOn(proposal: Proposal): Question {
		const {namespace} = this.runState;
		if (this.#proceedings.progress.phase !== 'cleaning') {
			return this.options.question?.({proposals: [proposal], namespace}) ?? {};
		}

		// The cleanup was agreed at the start, and nobody may be left to ask. Only a hazard holds it back.
		return proposal.hazards.length > 0 && !this.options.acceptHazards ? {} : {ask: async () => true};
	}

	async #pause(): Promise<void> {
		const {stepper} = this.options;
		const {signal} = this.#actor;
		if (stepper.isStepping && !this.#isCatchingUp) {
			// Waiting starts first, as a listener may advance at once.
			const advanced = this.runState.chronicle.through(stepper.next(signal));
			this.#proceedings.update({phase: 'paused'});
			await advanced;
			this.#proceedings.update({phase: 'running'});
		}

		signal.throwIfAborted();
	}

	/** Called at every change, so that the briefest dip counts. */
	#watch(change?: Change): void {
		const {claimed, namespace} = this.runState;
		const record = change?.after ?? change?.before;
		const isNeeded =
			record?.kind === 'Node' ? claimed.has(record.name) : record?.kind === 'Namespace' && record.name === namespace;
		try {
			if (record && isNeeded && (!change?.after || record.deletesAt !== undefined)) {
				throw new RefusalError(message('deleted-mid-run', record.kind, record.name));
			}

			if (this.#proceedings.invariants.look()) {
				this.#proceedings.update({invariants: this.#allInvariants});
			}
		} catch (error) {
			this.#proceedings.alarm.abort(error);
		}
	}

	async #cleanUp(verdict: Verdict): Promise<Verdict> {
		// The run's own signal may well have aborted already.
		this.#actor.signal = AbortSignal.timeout(cleanupPatience);
		return this.#hasWritten ? cleanUp(this.runState, this.#guard, verdict) : verdict;
	}

	async #end(verdict: Verdict): Promise<RunReport> {
		const {runState} = this;
		const {cluster, chronicle, subjects} = runState;
		subjects.close();
		const summary = withFiguresOf(subjects, chronicle.summary(cluster.now()));
		const scored = (sofar: Verdict) => {
			const scores = scoresOf(subjects, this.#rehearsed, this.#proceedings.probes.results);
			return {...judged(sofar, scores), scores};
		};

		const {seconds} = this.#proceedings;
		const [steps, invariants] = [allClosed(this.#proceedings.progress.steps), allClosed(this.#allInvariants)];
		this.#proceedings.update({...scored(verdict), phase: 'cleaning', summary, seconds, steps, invariants});
		const final = this.options.shouldKeep ? verdict : await this.#cleanUp(verdict);
		if (!this.options.shouldKeep && verdict.result !== 'interrupted') {
			await awaitReturn(runState, this.options.signal);
		}

		const remains = remainsOf(runState, final !== verdict);
		const leftovers = [...remains.leftovers, ...leftByStudent(runState, this.#proceedings.progress)];
		const last = scored(await this.#proceedings.probes.end(final, this.options.signal));
		this.#proceedings.update({...last, ...remains, leftovers, probes: this.#proceedings.probes.results, phase: 'done'});
		return {...this.#proceedings.progress, ...last};
	}
}
