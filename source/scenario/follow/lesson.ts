import {noop} from 'es-toolkit';
import type {Change} from '../../api/records.ts';
import type {Action} from '../../operations/action.ts';
import {actionsOf} from '../play/actions.ts';
import type {Invariants} from '../play/checkpoints.ts';
import {reversalsOf} from '../play/effects.ts';
import {measure, pick} from '../play/pick.ts';
import {previewOf} from '../play/preview.ts';
import {resolveStep, type InScope, type RunState} from '../play/run-state.ts';
import {tidying} from '../play/step.ts';
import type {StepProgress} from '../progress.ts';
import {chainOf} from '../scope.ts';
import {Exercise} from './exercise.ts';
import {recast} from './recast.ts';
import type {Trail} from './trail.ts';

/** What these do depends on the cluster as the student has left it by then, and so does what follows them. */
const isTurningPoint = ({written}: InScope) => !written || 'pick' in written || 'measure' in written;

/** Follows a scenario's own steps. All those up to the next pick are watched for at once, so that none holds up the rest. */
export class LessonTrail implements Trail {
	readonly #planned: readonly InScope[];
	readonly #previews: readonly StepProgress[];
	readonly #exercises: Exercise[] = [];
	#reached = -1;

	constructor(
		private readonly runState: RunState,
		private readonly invariants: Invariants,
		private readonly signal: AbortSignal,
	) {
		this.#planned = runState.outline.steps.map((planned) => ({...runState, ...planned}));
		this.#previews = this.#planned.map((inScope) => previewOf(inScope));
	}

	get steps(): StepProgress[] {
		return this.#previews.map((preview, index) => this.#exercises[index]?.progress ?? preview);
	}

	get furthest(): number {
		return this.#exercises.findLastIndex(({deeds}) => deeds.some(({isSeen}) => isSeen));
	}

	get actions(): Action[] {
		return this.#exercises.flatMap(({progress}) => progress.actions);
	}

	get alarm(): number {
		return Math.min(...this.#exercises.map(({alarm}) => alarm));
	}

	async reach(index: number): Promise<void> {
		const inScope = this.#planned[index];
		this.invariants.reach(inScope);
		if (inScope && index === this.#exercises.length) {
			this.#add(inScope, await this.#turn(inScope));
			for (let next; (next = this.#planned[this.#exercises.length]) && !isTurningPoint(next);) {
				this.#add(next, actionsOf(resolveStep(next), next));
			}
		}

		this.#reached = index;
		this.look();
	}

	look({before, after}: Partial<Change> = {}): void {
		const {run} = this.runState;
		if (before?.kind === 'Node' && after?.kind === 'Node' && recast(this.#exercises, before, after)) {
			this.#rework();
		}

		// Of two steps that do the same, a change is the earlier one's.
		const taken = new Set<string>();
		for (const exercise of this.#exercises) {
			exercise.watchDeeds(taken);
		}

		const {furthest} = this;
		let last: Exercise | undefined;
		for (const [index, exercise] of this.#exercises.entries()) {
			// A step with no action of its own goes with the last that has one.
			const isInTurn = index <= this.#reached || (last && exercise.progress.checkpoints.length > 0);
			if (exercise.deeds.length === 0 && isInTurn) {
				exercise.doneAt ??= last ? last.doneAt : run.startedAt;
			}

			exercise.check(last?.doneAt ?? run.startedAt, index < furthest);
			last = exercise.deeds.length > 0 && !this.isUnseen(index) ? exercise : last;
		}
	}

	isExcused(index: number): boolean {
		const {deeds, progress} = this.#exercises[index] ?? {};
		return (deeds?.length === 0 && progress?.checkpoints.length === 0) || this.isUnseen(index);
	}

	isUnseen(index: number): boolean {
		return this.#exercises[index]?.isUnseen(index === this.#reached) ?? false;
	}

	async #turn(inScope: InScope): Promise<Action[]> {
		const step = resolveStep(inScope);
		const hands = {act: async () => ({obstacles: []}), claim: async () => true, show: noop};
		const turn = {...inScope, ...hands, signal: this.signal};
		if (step.measure) {
			measure(turn, step.measure);
		}

		if (step.pick) {
			return pick(turn, step.pick);
		}

		return inScope.written ? actionsOf(step, turn) : tidying(turn);
	}

	#add(inScope: InScope, actions: readonly Action[], index = this.#exercises.length): void {
		const {cluster, namespace, reversals, scope, initialNodes} = inScope;
		this.#exercises[index] = new Exercise(inScope, actions);
		const untouched = cluster.state.fork();
		for (const name of actions.flatMap((action) => ('nodes' in action ? action.nodes : []))) {
			const node = initialNodes.get(name);
			if (node) {
				untouched.put(node);
			}
		}

		const ways = actions.flatMap((action) => reversalsOf(action, untouched, namespace));
		for (const each of chainOf(scope)) {
			const known = reversals.get(each) ?? [];
			reversals.set(each, new Map([...known, ...ways, ...known]));
		}
	}

	/** Works out again the steps that name nodes, but for those that are over. */
	#rework(): void {
		for (const [index, exercise] of this.#exercises.entries()) {
			const {inScope, doneAt, progress} = exercise;
			if (doneAt === undefined && !isTurningPoint(inScope)) {
				const step = resolveStep(inScope);
				// A patch is worked out against the one before it, and so only once.
				this.#add(inScope, step.patch ? progress.actions : actionsOf(step, inScope), index);
			} else if (progress.result === 'running') {
				exercise.reread();
			}
		}
	}
}
