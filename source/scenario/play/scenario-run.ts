import {KubedrillError, RefusalError} from '../../base/errors.ts';
import type {Change} from '../../api/records.ts';
import {plainLine} from '../../base/text.ts';
import {leftByStudent} from '../challenge/leftovers.ts';
import {translate} from '../language.ts';
import type {PlannedStep} from '../outline.ts';
import {RunProbes} from '../probes/run-probes.ts';
import type {RunOptions, RunProgress, RunReport, StepProgress} from '../progress.ts';
import type {Stepper} from '../stepper.ts';
import {actOnSubject} from '../subject/act.ts';
import {namespaceVisited, needsNamespace} from '../subject/declared.ts';
import {awaitReturn} from '../subject/recovery.ts';
import {judged, scoresOf, withFiguresOf} from '../subject/score.ts';
import type {Subjects} from '../subject/subject.ts';
import {Guard, type Question} from '../../guard/guard.ts';
import type {Proposal} from '../../guard/proposal.ts';
import type {Action, Actor} from '../../operations/action.ts';
import {message} from '../../base/message.ts';
import {Invariants} from './checkpoints.ts';
import {cleanUp, interrupted, passed, remainsOf, verdictOn, type Verdict} from './ending.ts';
import {checkAdmission, checkNeeds, checkRights} from './needs.ts';
import {previewOf, previewsAfter} from './preview.ts';
import {preflightOf} from './preflight.ts';
import {setUpOf, type RunState} from './run-state.ts';
import {writeClaim} from './safety.ts';
import {hurried, isLeftOut, playStep} from './step.ts';
import {inSeconds} from './chronicle.ts';

// Longer than a wait for the cluster to come back, then undo's own for a namespace to go.
const cleanupPatience = 180_000;

/** Skips those that are not over. */
const closed = <Item extends Pick<StepProgress, 'result'>>(items: readonly Item[]): Item[] =>
	items.map((item) => (item.result === 'pending' || item.result === 'running' ? {...item, result: 'skipped'} : item));

/** One run of a scenario, from its checks to its cleanup. */
export class ScenarioRun {
	#progress: RunProgress;
	readonly #invariants: Invariants;
	readonly #probes: RunProbes;
	readonly #guard: Guard;
	/** Aborts with the reason when something other than a step ends the run. */
	readonly #alarm = new AbortController();
	readonly #actor: Actor & {signal: AbortSignal};
	/** The subjects as they fared in the preflight. */
	#rehearsed: Subjects | undefined;
	#hasWritten = false;
	#isGoingBack = false;

	constructor(
		private readonly runState: RunState,
		private readonly options: RunOptions & {readonly stepper: Stepper},
	) {
		const {cluster, outline, run, namespace, seed, language} = runState;
		const {yes, acceptHazards} = options;
		const signal = AbortSignal.any([this.#alarm.signal, ...(options.signal ? [options.signal] : [])]);
		this.#actor = {cluster, run, signal, report: options.report};
		this.#invariants = new Invariants(runState);
		this.#probes = new RunProbes(runState, options.probing);
		const question = (proposal: Proposal) => this.#questionOn(proposal);
		this.#guard = new Guard(this.#actor, {yes, acceptHazards, ownNamespace: namespace, question});
		const title = plainLine(translate(outline.root.title, language));
		const steps = outline.steps.map((planned) => previewOf({...runState, ...planned}));
		const blank = {current: -1, seconds: 0, invariants: [], summary: [], leftovers: []};
		this.#progress = {
			name: outline.root.name,
			title,
			id: run.id,
			namespace,
			visited: namespaceVisited(runState),
			seed,
			phase: 'checking',
			steps,
			...blank,
		};
	}

	/** Resolves with nothing if the presenter went back: it is undone by then, and is to be played again. */
	async run(): Promise<RunReport | undefined> {
		this.#update({});
		let verdict = passed;
		this.options.stepper.onJump = this.#jump.bind(this);
		try {
			await this.#prepare();
			await this.#playAll();
		} catch (error) {
			// An alarm is the cause of whatever error follows it.
			const cause: unknown = this.#alarm.signal.reason ?? error;
			if (this.options.signal?.aborted === true || this.#isGoingBack) {
				verdict = interrupted;
			} else if (cause instanceof KubedrillError) {
				verdict = verdictOn(cause, this.#progress.current >= 0);
			} else {
				await this.#end(interrupted);
				throw cause;
			}
		}

		if (this.#isGoingBack) {
			this.#update({phase: 'cleaning', current: -1});
			verdict = await hurried(this.runState.cluster, true, async () => this.#cleanUp(interrupted));
			this.#probes.stop();
		}

		const startsOver = this.#isGoingBack && verdict === interrupted && !this.options.signal?.aborted;
		return startsOver ? undefined : this.#end(verdict);
	}

	get #allInvariants() {
		return [...this.#invariants.checkpoints, ...this.#probes.invariants];
	}

	get #isCatchingUp(): boolean {
		return this.#progress.current < this.options.stepper.destination;
	}

	#jump(): void {
		if (this.#isCatchingUp) {
			this.options.stepper.advance();
		} else if (this.#progress.phase !== 'cleaning') {
			this.#isGoingBack = true;
			this.#alarm.abort();
		}
	}

	#update(change: Partial<RunProgress>): void {
		this.#progress = {...this.#progress, ...change};
		this.options.onProgress?.(this.#progress);
	}

	/** Everything that can stop a run before its first step. */
	async #prepare(): Promise<void> {
		const {runState} = this;
		const {signal} = this.#actor;
		const {shouldKeep, question, stepper} = this.options;
		this.#guard.checkWritable();
		checkNeeds(runState);
		this.#invariants.checkAtStart();
		const {actions, objects, claimsNodes, proposals, doubt, subjects} = await preflightOf(runState, signal, {
			shouldKeep,
			destination: stepper.destination,
		});
		this.#rehearsed = subjects;
		const {isLive, namespace, outline} = runState;
		if (isLive) {
			await checkRights(runState, actions, claimsNodes);
			const {title} = this.#progress;
			const opening = {
				title,
				doubt,
				shouldKeep,
				probing: this.#probes.probing,
				needsNamespace: needsNamespace(outline),
				scores: scoresOf(subjects),
			};
			await this.#guard.agree(proposals, question?.({proposals, namespace, opening}));
		}

		await this.#startProbes();
		this.#hasWritten = true;
		await this.#guard.act(setUpOf(runState));
		await checkAdmission(runState, isLive ? objects : [], signal);
	}

	async #startProbes(): Promise<void> {
		await this.#probes.begin(this.#actor.signal, (alarm) => {
			if (alarm) {
				this.#alarm.abort(alarm);
			} else if (!this.#progress.result) {
				this.#update({invariants: this.#allInvariants});
			}
		});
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

				this.#invariants.reach(planned);
				this.#update({current, phase: 'running'});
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

			await this.#probes.conclude(this.#actor.signal);
			this.#invariants.reach();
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
			const {steps, current} = this.#progress;
			this.#update({steps: steps.map((step, index) => (index === current ? {...step, ...change} : step))});
		};

		const pause = async () => {
			this.#update({steps: previewsAfter(runState, this.#progress)});
			await this.#pause();
			startedAt = cluster.now();
			isJumpedOver = isLeftOut(runState, this.#progress.current, this.options.stepper.destination);
			if (isJumpedOver) {
				throw new Error('Jumped over');
			}
		};

		// Nobody solves a challenge on the way to a later step.
		let result: StepProgress['result'] = this.#isCatchingUp && planned.written?.challenge ? 'skipped' : 'passed';
		try {
			const turn = {...runState, ...planned, signal, act, claim, show, pause: this.#isCatchingUp ? undefined : pause};
			await this.#probes.through(turn, playStep);
			this.#update({steps: previewsAfter(runState, this.#progress)});
		} catch (error) {
			result = isJumpedOver || this.#isGoingBack || this.options.signal?.aborted ? 'skipped' : 'failed';
			if (!isJumpedOver) {
				throw error;
			}
		} finally {
			const checkpoints = closed(this.#progress.steps[this.#progress.current]?.checkpoints ?? []);
			show({result, seconds: inSeconds(cluster.now() - startedAt), checkpoints});
		}
	}

	#questionOn(proposal: Proposal): Question {
		const {namespace} = this.runState;
		if (this.#progress.phase !== 'cleaning') {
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
			const advanced = stepper.next(signal);
			this.#update({phase: 'paused'});
			await advanced;
			this.#update({phase: 'running'});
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

			if (this.#invariants.look()) {
				this.#update({invariants: this.#allInvariants});
			}
		} catch (error) {
			this.#alarm.abort(error);
		}
	}

	async #cleanUp(verdict: Verdict): Promise<Verdict> {
		// The run's own signal may well have aborted already.
		this.#actor.signal = AbortSignal.timeout(cleanupPatience);
		return this.#hasWritten ? cleanUp(this.runState, this.#guard, verdict) : verdict;
	}

	async #end(verdict: Verdict): Promise<RunReport> {
		const {runState} = this;
		const {cluster, run, chronicle, subjects} = runState;
		subjects.close();
		const summary = withFiguresOf(subjects, chronicle.summary(cluster.now()));
		const scored = (sofar: Verdict) => {
			const scores = scoresOf(subjects, this.#rehearsed, this.#probes.results);
			return {...judged(sofar, scores), scores};
		};

		const seconds = inSeconds(cluster.now() - run.startedAt);
		const [steps, invariants] = [closed(this.#progress.steps), closed(this.#allInvariants)];
		this.#update({...scored(verdict), phase: 'cleaning', summary, seconds, steps, invariants});
		const final = this.options.shouldKeep ? verdict : await this.#cleanUp(verdict);
		if (!this.options.shouldKeep && verdict.result !== 'interrupted') {
			await awaitReturn(runState, this.options.signal);
		}

		const remains = remainsOf(runState, final !== verdict);
		const leftovers = [...remains.leftovers, ...leftByStudent(runState, this.#progress)];
		const last = scored(await this.#probes.end(final, this.options.signal));
		this.#update({...last, ...remains, leftovers, probes: this.#probes.results, phase: 'done'});
		return {...this.#progress, ...last};
	}
}
