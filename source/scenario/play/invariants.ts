import {RefusalError} from '../../base/errors.ts';
import {UnmetNeedError} from '../errors.ts';
import {observe, titleOf} from '../expect/observe.ts';
import {parseWorkloadName} from '../names.ts';
import type {PlannedStep} from '../outline.ts';
import type {Checkpoint} from '../progress.ts';
import {invariant, type Claim} from '../schema/expectation.ts';
import {check} from '../schema/mistakes.ts';
import {chainOf, type Scope} from '../scope.ts';
import {hasVariables} from '../variables.ts';
import {message, messageKey} from '../../base/message.ts';
import type {RunState} from './run-state.ts';

type Watch = {readonly scope: Scope; readonly written: unknown; claim?: Claim; checkpoint: Checkpoint};

/** Whether a claim is about what the scenario has yet to create or pick, and so cannot hold from the start. */
function isAboutOwn(claim: Claim, own: string): boolean {
	if ('budget' in claim) {
		return !claim.budget.includes('/');
	}

	if ('pods' in claim || 'workload' in claim) {
		const {namespace = own, workload} = claim;
		return (workload === undefined ? namespace : parseWorkloadName(workload, namespace).namespace) === own;
	}

	return false;
}

/** Claims that must hold at every change. Each counts from the moment it is first true to the end of its scenario. */
export class Invariants {
	readonly #watches: Watch[];
	#inForce: readonly Scope[];

	constructor(private readonly runState: RunState) {
		const {root, scopes} = runState.script.outline;
		this.#watches = scopes.flatMap((scope) =>
			scope.invariants.map((written) => ({
				scope,
				written,
				checkpoint: {title: '', result: 'pending', saw: ''} as const,
			})),
		);
		this.#inForce = [root];
	}

	get checkpoints(): Checkpoint[] {
		return this.#watches.map(({checkpoint}) => checkpoint).filter(({title}) => title);
	}

	/** Throws if one about the cluster as it was found is false already. */
	checkAtStart(): void {
		this.look();
		const broken = this.#watches.find(
			({claim, checkpoint}) =>
				claim && checkpoint.result === 'pending' && !isAboutOwn(claim, this.runState.script.namespace),
		);
		if (broken) {
			const {title, saw} = broken.checkpoint;
			throw new UnmetNeedError(message('invariant-false', title, saw));
		}
	}

	/** Moves on to a step, or past the last. Throws if that ends an invariant which was never true. */
	reach(step?: PlannedStep): void {
		const inForce = chainOf(step?.written ? step.scope : step?.scope.parent);
		const ended = this.#watches.filter(({scope}) => this.#inForce.includes(scope) && !inForce.includes(scope));
		this.#inForce = inForce;
		for (const watch of ended) {
			const {title, saw, result} = watch.checkpoint;
			watch.checkpoint = {title, saw, result: result === 'running' ? 'passed' : 'failed'};
			if (result === 'pending') {
				throw new RefusalError(message('invariant-never', title, saw));
			}
		}
	}

	/** Returns whether anything is new. Throws if one has broken. */
	look(): boolean {
		const watches = this.#watches.filter(
			({scope, checkpoint}) => this.#inForce.includes(scope) && checkpoint.result !== 'failed',
		);
		return watches.map((watch) => this.#lookAt(watch)).includes(true);
	}

	#lookAt(watch: Watch): boolean {
		const {runState} = this;
		const filled = watch.claim ?? runState.bindings.fill(watch.scope, watch.written);
		watch.claim ??= hasVariables(filled) ? undefined : check(invariant, filled, []).data;
		if (!watch.claim) {
			return false;
		}

		const before = watch.checkpoint;
		const {holds, saw} = observe(watch.claim, {...runState.sceneOf(watch.scope), since: runState.script.run.startedAt});
		const title = before.title || titleOf(watch.claim, runState.script.language);
		const otherwise = before.result === 'pending' ? 'pending' : 'failed';
		watch.checkpoint = {title, saw, result: holds ? 'running' : otherwise};
		if (watch.checkpoint.result === 'failed') {
			throw new RefusalError(message('invariant-broke', title, saw));
		}

		return watch.checkpoint.result !== before.result || messageKey(saw) !== messageKey(before.saw);
	}
}
