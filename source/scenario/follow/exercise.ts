import {parseDuration} from '../../base/duration.ts';
import {message, messageKey} from '../../base/message.ts';
import type {Action} from '../../operations/action.ts';
import type {Scene} from '../expect/observation.ts';
import {translate} from '../language.ts';
import {previewOf} from '../play/preview.ts';
import {confinementOf, resolveStep, type InScope} from '../play/run-state.ts';
import type {StepProgress} from '../progress.ts';
import type {Expectation} from '../schema/expectation.ts';
import {listOf} from '../variables.ts';
import {Deed} from './deed.ts';
import {observeSign, wantsMoves} from './signs.ts';

/** One of a scenario's own steps, as a student takes it: its deeds, then its checkpoints. */
export class Exercise {
	progress: StepProgress;
	readonly deeds: readonly Deed[];
	/** When the last of its deeds was seen or, if it has none, the last one before it. */
	doneAt: number | undefined;
	readonly #isRefused: boolean;
	#isUnseen: boolean;
	#expectations: readonly Expectation[];
	readonly #firstSeen: Scene['firstSeen'] = new Map();
	/** By checkpoint, when one that is true will have been so for long enough. */
	readonly #ripeAt = new Map<number, number>();

	constructor(
		readonly inScope: InScope,
		actions: readonly Action[],
	) {
		const step = resolveStep(inScope);
		const {refused, expect, ask, drain} = step;
		this.#isRefused = refused !== undefined;
		this.#isUnseen = this.#isRefused && !drain;
		this.deeds = actions.map((action) => new Deed(action, step));
		this.#expectations = listOf(expect);
		this.progress = {...previewOf(inScope, actions), answer: ask && translate(ask.answer, inScope.language)};
	}

	get alarm(): number {
		return Math.min(...this.#ripeAt.values());
	}

	/** A refusal leaves no trace, but for a drain's cordon, which may be there already when its turn comes. */
	isUnseen(isItsTurn: boolean): boolean {
		this.#isUnseen ||= isItsTurn && this.#isRefused && this.deeds.every(({isShown, isSeen}) => isShown && !isSeen);
		if (this.#isUnseen && this.progress.output.length === 0) {
			this.progress = {...this.progress, output: [message('step-unseen')]};
		}

		return this.#isUnseen;
	}

	/** For when its variables have changed their nodes. */
	reread(): void {
		this.#expectations = listOf(resolveStep(this.inScope).expect);
		this.progress = {...previewOf(this.inScope, this.progress.actions), result: 'running'};
	}

	/** `taken` holds the deeds that this change has already passed for. */
	watchDeeds(taken: Set<string>): void {
		const {cluster} = this.inScope;
		if (this.doneAt !== undefined || this.#isUnseen) {
			return;
		}

		for (const deed of this.deeds) {
			if (!deed.isSeen && deed.hasHappened(cluster.state) && !taken.has(deed.key)) {
				taken.add(deed.key);
				deed.isSeen = true;
			}
		}

		if (this.deeds.some(({isSeen}) => isSeen) && this.deeds.every(({isSeen, isShown}) => isSeen || isShown)) {
			this.doneAt = cluster.now();
		}
	}

	/** `earlier` is when the deed before its own was seen. Once the student has `movedOn`, nothing has to last. */
	check(earlier: number, hasMovedOn: boolean): void {
		const {doneAt, progress, inScope} = this;
		if (doneAt === undefined || progress.result === 'passed') {
			return;
		}

		const {cluster, namespace, chronicle} = inScope;
		const scene = {state: cluster.state, namespace, timeline: chronicle.timeline, confinement: confinementOf(inScope)};
		const checkpoints = progress.checkpoints.map((before, index) => {
			const claim = this.#expectations[index];
			if (!claim || before.result === 'passed' || before.result === 'skipped') {
				return before;
			}

			if ('probe' in claim) {
				return {...before, result: 'skipped'} as const;
			}

			// The moves are how a drain is seen, so they come before it.
			const since = this.deeds.length === 0 || (wantsMoves(claim) && !('after' in claim)) ? earlier : doneAt;
			const {holds, saw} = observeSign(claim, {...scene, since, firstSeen: this.#firstSeen});
			const ripeAt = this.#ripeAt.get(index) ?? cluster.now() + parseDuration(claim.for ?? '0s');
			const isMet = holds && (hasMovedOn || cluster.now() >= ripeAt);
			if (holds && !isMet) {
				this.#ripeAt.set(index, ripeAt);
			} else {
				this.#ripeAt.delete(index);
			}

			const result = isMet ? 'passed' : 'running';
			const isSame = result === before.result && messageKey(saw) === messageKey(before.saw);
			return isSame ? before : ({title: before.title, result, saw} as const);
		});
		const result = checkpoints.some((each) => each.result === 'running') ? 'running' : 'passed';
		if (result !== progress.result || checkpoints.some((each, index) => each !== progress.checkpoints[index])) {
			this.progress = {...progress, result, checkpoints};
		}
	}
}
