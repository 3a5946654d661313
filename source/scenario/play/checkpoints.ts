// The claims that a run judges: a step's expectations, and the invariants.
import type {AnyRecord} from '../../api/records.ts';
import {parseDuration} from '../../base/duration.ts';
import {AccessError, RefusalError} from '../../base/errors.ts';
import {message, messageKey} from '../../base/message.ts';
import {UnmetNeedError} from '../errors.ts';
import {observe, titleOf} from '../expect/observe.ts';
import type {PlannedStep} from '../outline.ts';
import {isOnProbes} from '../probes/schema.ts';
import type {Checkpoint} from '../progress.ts';
import {invariant, type Claim, type Expectation} from '../schema/expectation.ts';
import {check} from '../schema/mistakes.ts';
import {parseObjectName, parseWorkloadName} from '../targets.ts';
import {chainOf, type Scope} from '../scope.ts';
import {hasVariables} from '../variables.ts';
import {confinementOf, type InScope, type RunState, type Turn} from './run-state.ts';

/** Observes claims, and remembers the objects that it has seen. */
export function lookerFor(inScope: InScope) {
	const {cluster, namespace, chronicle} = inScope;
	const fixed = {namespace, timeline: chronicle.timeline, firstSeen: new Map<string, AnyRecord>()};
	return (claim: Claim, since: number) =>
		observe(claim, {...fixed, state: cluster.state, since, confinement: confinementOf(inScope)});
}

const differ = (a: Checkpoint, b: Checkpoint) => a.result !== b.result || messageKey(a.saw) !== messageKey(b.saw);

/** One expectation, from the start of the wait to its verdict. */
type Vigil = {readonly expectation: Expectation; checkpoint: Checkpoint; trueSince?: number};

const defaultPatience = '2m';

function failureOf({expectation, checkpoint: {title, saw}, trueSince}: Vigil) {
	return trueSince === undefined
		? message('checkpoint-late', title, expectation.within ?? defaultPatience, saw)
		: message('checkpoint-lapsed', title, expectation.for ?? '0s', saw);
}

/** Waits for all the expectations at once, and throws at the first that fails. */
export async function awaitCheckpoints(turn: Turn, expectations: readonly Expectation[]) {
	const {cluster, chronicle, language, signal} = turn;
	const start = cluster.now();
	const lookAt = lookerFor(turn);
	const vigils = expectations.map((expectation): Vigil => ({
		expectation,
		// `RunProbes` judges the claims on probes, and the invariants on them too.
		checkpoint: {
			title: titleOf(expectation, language),
			result: isOnProbes(expectation) ? 'pending' : 'running',
			saw: '',
		},
	}));
	/** When it has to look again even if nothing changes. */
	const alarmOf = ({expectation: {within = defaultPatience, for: stay = '0s'}, trueSince}: Vigil) =>
		trueSince === undefined ? start + parseDuration(within) : trueSince + parseDuration(stay);
	const hasNews = (vigil: Vigil) => {
		const {holds, saw} = lookAt(vigil.expectation, chronicle.since);
		const isCurrent = cluster.link.status === 'current';
		const now = cluster.now();
		if (!isCurrent) {
			vigil.trueSince = undefined;
		} else if (holds) {
			vigil.trueSince ??= now;
		}

		const hasLapsed = !holds && vigil.trueSince !== undefined;
		const verdict = holds && isCurrent ? 'passed' : 'failed';
		const before = vigil.checkpoint;
		vigil.checkpoint = {title: before.title, result: hasLapsed || now >= alarmOf(vigil) ? verdict : 'running', saw};
		return differ(before, vigil.checkpoint);
	};

	const having = (result: Checkpoint['result']) => vigils.filter(({checkpoint}) => checkpoint.result === result);
	const nextAlarm = () => Math.min(...having('running').map((vigil) => alarmOf(vigil)));
	const isOver = () => having('running').length === 0 || having('failed').length > 0;
	while (!isOver()) {
		const alarm = nextAlarm();
		const hasMovedOn = () => {
			const changed = having('running').filter((vigil) => hasNews(vigil));
			if (changed.length > 0) {
				turn.show({checkpoints: vigils.map(({checkpoint}) => checkpoint)});
			}

			return isOver() || nextAlarm() !== alarm;
		};

		await cluster.until(hasMovedOn, {deadline: alarm, signal});
	}

	const [failed] = having('failed');
	if (failed) {
		throw cluster.link.status === 'stale'
			? new AccessError(message('checkpoint-blind', cluster.link.reason))
			: new RefusalError(failureOf(failed));
	}
}

type Watch = {
	readonly inScope: InScope;
	readonly written: unknown;
	readonly lookAt: ReturnType<typeof lookerFor>;
	claim?: Claim;
	checkpoint: Checkpoint;
};

/** Whether a claim is about what the scenario has yet to create or pick, and so cannot hold from the start. */
function isAboutOwn(claim: Claim, own: string): boolean {
	if ('budget' in claim) {
		return !claim.budget.includes('/');
	}

	if ('pods' in claim || 'workload' in claim) {
		const {namespace = own, workload} = claim;
		return (workload === undefined ? namespace : parseWorkloadName(workload, namespace).namespace) === own;
	}

	return 'object' in claim && parseObjectName(claim.object, own).namespace === own;
}

/** Claims that must hold at every change. Each counts from the moment it is first true to the end of its scenario. */
export class Invariants {
	readonly #watches: Watch[];
	#inForce: readonly Scope[];

	constructor(runState: RunState) {
		const checkpoint: Checkpoint = {title: '', result: 'pending', saw: ''};
		this.#watches = runState.outline.scopes.flatMap((scope) =>
			scope.invariants
				.filter((written) => !isOnProbes(written))
				.map((written) => ({
					inScope: {...runState, scope},
					lookAt: lookerFor({...runState, scope}),
					written,
					checkpoint,
				})),
		);
		this.#inForce = [runState.outline.root];
	}

	get checkpoints(): Checkpoint[] {
		return this.#watches.map(({checkpoint}) => checkpoint).filter(({title}) => title);
	}

	get #active(): Watch[] {
		return this.#watches.filter(({inScope}) => this.#inForce.includes(inScope.scope));
	}

	/** Throws if one about the cluster as it was found is false already. */
	checkAtStart(): void {
		this.look();
		for (const {claim, checkpoint, inScope} of this.#watches) {
			if (claim && checkpoint.result === 'pending' && !isAboutOwn(claim, inScope.namespace)) {
				throw new UnmetNeedError(message('invariant-false', checkpoint.title, checkpoint.saw));
			}
		}
	}

	/** Moves on to a step, or past the last. Throws if that ends an invariant which was never true. */
	reach(step?: PlannedStep): void {
		const before = this.#active;
		this.#inForce = chainOf(step?.written ? step.scope : step?.scope.parent);
		for (const watch of before.filter(({inScope}) => !this.#inForce.includes(inScope.scope))) {
			const {title, saw, result} = watch.checkpoint;
			watch.checkpoint = {title, saw, result: result === 'running' ? 'passed' : 'failed'};
			if (result === 'pending') {
				throw new RefusalError(message('invariant-never', title, saw));
			}
		}
	}

	/** Returns whether anything is new. Throws if one has broken. */
	look(): boolean {
		const unbroken = this.#active.filter(({checkpoint}) => checkpoint.result !== 'failed');
		return unbroken.map((watch) => this.#hasNews(watch)).includes(true);
	}

	#hasNews(watch: Watch): boolean {
		const {inScope, checkpoint: before} = watch;
		const filled = watch.claim ?? inScope.bindings.fill(inScope.scope, watch.written);
		watch.claim ??= hasVariables(filled) ? undefined : check(invariant, filled, []).data;
		if (!watch.claim) {
			return false;
		}

		const {holds, saw} = watch.lookAt(watch.claim, inScope.run.startedAt);
		const title = before.title || titleOf(watch.claim, inScope.language);
		const otherwise = before.result === 'pending' ? 'pending' : 'failed';
		watch.checkpoint = {title, saw, result: holds ? 'running' : otherwise};
		if (watch.checkpoint.result === 'failed') {
			throw new RefusalError(message('invariant-broke', title, saw));
		}

		return differ(before, watch.checkpoint);
	}
}
