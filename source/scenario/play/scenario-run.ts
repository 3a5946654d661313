import {KubedrillError, RefusalError} from '../../base/errors.ts';
import type {Change} from '../../api/records.ts';
import {plainLine} from '../../base/text.ts';
import {translate} from '../language.ts';
import type {PlannedStep} from '../outline.ts';
import type {RunOptions, RunReport} from '../progress.ts';
import {Guard, type Question} from '../../guard/guard.ts';
import type {Proposal} from '../../guard/proposal.ts';
import type {Actor} from '../../operations/action.ts';
import {message} from '../../base/message.ts';
import {writeClaim} from './claims.ts';
import {Display} from './display.ts';
import {cleanUp, interrupted, passed, remainsOf, verdictOn, type Verdict} from './ending.ts';
import {awaitAction, marksLeft} from './follow.ts';
import type {Host} from './host.ts';
import {Invariants} from './invariants.ts';
import {checkAdmission, setUpOf} from './namespace.ts';
import {checkNeeds} from './needs.ts';
import {previewOf, previewsAfter} from './preview.ts';
import {preflightOf} from './preflight.ts';
import {checkRights} from './rights.ts';
import type {RunState} from './run-state.ts';
import {playStep} from './step.ts';
import {inSeconds} from './chronicle.ts';

// Longer than a wait for the cluster to come back, then undo's own for a namespace to go.
const cleanupPatience = 180_000;

/** One run of a scenario, from its checks to its cleanup. */
export class ScenarioRun {
	readonly #display: Display;
	readonly #invariants: Invariants;
	readonly #guard: Guard;
	/** Aborts with the reason when something other than a step ends the run. */
	readonly #alarm = new AbortController();
	readonly #actor: Actor & {signal: AbortSignal};
	readonly #isLive: boolean;
	#hasWritten = false;

	constructor(
		private readonly runState: RunState,
		private readonly options: RunOptions,
	) {
		const {cluster, script} = runState;
		const {outline, run, namespace, seed, language} = script;
		const signal = AbortSignal.any([this.#alarm.signal, ...(options.signal ? [options.signal] : [])]);
		this.#actor = {cluster, run, signal, report: options.report};
		this.#isLive = cluster.identity.mode === 'live';
		this.#invariants = new Invariants(runState);
		this.#guard = new Guard(this.#actor, {
			yes: options.yes,
			acceptHazards: options.acceptHazards,
			ownNamespace: namespace,
			question: (proposal) => this.#questionOn(proposal),
		});
		const title = plainLine(translate(outline.root.title, language));
		const steps = outline.steps.map((planned) => previewOf(runState, planned));
		const blank = {current: -1, seconds: 0, invariants: [], summary: [], leftovers: []};
		this.#display = new Display(
			{name: outline.root.name, title, id: run.id, namespace, seed, phase: 'checking', steps, ...blank},
			options.onProgress,
		);
	}

	async run(): Promise<RunReport> {
		this.#display.update({});
		let verdict: Verdict;
		try {
			await this.#prepare();
			await this.#playAll();
			verdict = passed;
		} catch (error) {
			// An alarm is the cause of whatever error follows it.
			const cause: unknown = this.#alarm.signal.reason ?? error;
			if (this.options.signal?.aborted) {
				verdict = interrupted;
			} else if (cause instanceof KubedrillError) {
				verdict = verdictOn(cause, this.#display.progress.current >= 0);
			} else {
				await this.#end(interrupted);
				throw cause;
			}
		}

		return this.#end(verdict);
	}

	/** Everything that can stop a run before its first step. */
	async #prepare(): Promise<void> {
		const {runState} = this;
		const {cluster, script} = runState;
		const {signal} = this.#actor;
		const {shouldKeep, question} = this.options;
		if (!script.isFollowing) {
			this.#guard.checkWritable();
		}

		checkNeeds(runState);
		if (script.isFollowing) {
			return;
		}

		this.#invariants.checkAtStart();
		const preflight = await preflightOf(cluster, script, {signal, shouldKeep});
		if (this.#isLive) {
			await checkRights(cluster, preflight, script.namespace);
			const {proposals, doubt} = preflight;
			const {title, namespace} = this.#display.progress;
			await this.#guard.agree(proposals, question?.({proposals, namespace, opening: {title, doubt, shouldKeep}}));
		}

		this.#hasWritten = true;
		await this.#guard.act(setUpOf(runState));
		await checkAdmission(runState, this.#isLive ? preflight.objects : [], signal);
	}

	async #playAll(): Promise<void> {
		const {cluster, script} = this.runState;
		const stopWatching = cluster.subscribe((change) => {
			this.#watch(change);
		});
		try {
			for (const [current, planned] of script.outline.steps.entries()) {
				this.#invariants.reach(planned);
				this.#display.update({current, phase: 'running'});
				await this.#play(planned);
				this.#watch();
				this.#actor.signal.throwIfAborted();
				// What a step has to tell, and how the last one leaves the cluster, stay until the presenter goes on.
				const {written = {}} = planned;
				if (
					['ask', 'explain', 'refused'].some((key) => key in written) ||
					current === script.outline.steps.length - 1
				) {
					await this.#pause();
				}
			}

			this.#invariants.reach();
			const skipped = this.#display.progress.steps.filter(({result}) => result === 'skipped').map(({title}) => title);
			if (skipped.length > 0) {
				throw new RefusalError(message('steps-skipped', skipped));
			}
		} finally {
			stopWatching();
		}
	}

	async #play(planned: PlannedStep): Promise<void> {
		const {cluster, script} = this.runState;
		const display = this.#display;
		const skip = new AbortController();
		const signal = AbortSignal.any([this.#actor.signal, skip.signal]);
		let startedAt = cluster.now();
		const host: Host = {
			signal,
			act: async (action) =>
				script.isFollowing ? awaitAction(this.runState, action, signal) : this.#guard.act(action),
			claim: async (node) => script.isFollowing || writeClaim(this.#guard, node),
			show(change) {
				display.updateStep(change);
			},
			pause: async () => {
				display.update({steps: previewsAfter(this.runState, display.progress.current, display.progress.steps)});
				await this.#pause();
				startedAt = cluster.now();
				if (script.isFollowing) {
					void this.#abortOnAdvance(skip);
				}
			},
		};
		try {
			await playStep(this.runState, host, planned);
			display.endStep('passed', inSeconds(cluster.now() - startedAt));
		} catch (error) {
			const isSkipped = skip.signal.aborted || this.options.signal?.aborted;
			display.endStep(isSkipped ? 'skipped' : 'failed', inSeconds(cluster.now() - startedAt));
			if (!skip.signal.aborted) {
				throw error;
			}
		} finally {
			skip.abort();
		}
	}

	async #abortOnAdvance(skip: AbortController): Promise<void> {
		if (this.options.stepper) {
			await this.options.stepper.next(skip.signal);
			skip.abort();
		}
	}

	#questionOn(proposal: Proposal): Question {
		const {phase, namespace} = this.#display.progress;
		if (phase !== 'cleaning') {
			return this.options.question?.({proposals: [proposal], namespace}) ?? {};
		}

		// The cleanup was agreed at the start, and nobody may be left to ask. Only a hazard holds it back.
		return proposal.hazards.length > 0 && !this.options.acceptHazards ? {} : {ask: async () => true};
	}

	async #pause(): Promise<void> {
		const {stepper} = this.options;
		const {signal} = this.#actor;
		if (stepper?.isStepping) {
			// Waiting starts first, as a listener may advance at once.
			const advanced = stepper.next(signal);
			this.#display.update({phase: 'paused'});
			await advanced;
			this.#display.update({phase: 'running'});
		}

		signal.throwIfAborted();
	}

	/** Called at every change, so that the briefest dip counts. */
	#watch(change?: Change): void {
		const {claimed, script} = this.runState;
		const record = change?.after ?? change?.before;
		const isNeeded =
			record?.kind === 'Node'
				? claimed.has(record.name)
				: record?.kind === 'Namespace' && record.name === script.namespace;
		try {
			if (record && isNeeded && !script.isFollowing && (!change?.after || record.deletesAt !== undefined)) {
				throw new RefusalError(message('deleted-mid-run', record.kind, record.name));
			}

			if (this.#invariants.look()) {
				this.#display.update({invariants: this.#invariants.checkpoints});
			}
		} catch (error) {
			this.#alarm.abort(error);
		}
	}

	async #end(verdict: Verdict): Promise<RunReport> {
		const {cluster, script, chronicle} = this.runState;
		const display = this.#display;
		const summary = chronicle.summary(cluster.now());
		const seconds = inSeconds(cluster.now() - script.run.startedAt);
		display.update({...verdict, phase: 'cleaning', summary, seconds, invariants: this.#invariants.checkpoints});
		display.skipTheRest();
		// The run's own signal may well have aborted already.
		this.#actor.signal = AbortSignal.timeout(cleanupPatience);
		const final =
			this.#hasWritten && !this.options.shouldKeep ? await cleanUp(this.runState, this.#guard, verdict) : verdict;
		const actions = display.progress.steps.flatMap((step) => step.actions);
		const remains = script.isFollowing
			? {leftovers: marksLeft(this.runState, actions)}
			: remainsOf(this.#actor, final !== verdict);
		display.update({...final, ...remains, phase: 'done'});
		return {...display.progress, ...final};
	}
}
