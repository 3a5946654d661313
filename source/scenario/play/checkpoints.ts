import {parseDuration} from '../../base/duration.ts';
import {AccessError, RefusalError} from '../../base/errors.ts';
import {observe, titleOf} from '../expect/observe.ts';
import type {Checkpoint} from '../progress.ts';
import type {Expectation} from '../schema/expectation.ts';
import type {Scope} from '../scope.ts';
import {message, messageKey} from '../../base/message.ts';
import type {Host} from './host.ts';
import type {RunState} from './run-state.ts';

const defaultPatience = '2m';

/** One expectation, from the start of the wait to its verdict. */
class Vigil {
	checkpoint: Checkpoint;
	#trueSince: number | undefined;
	readonly #deadline: number;
	readonly #stay: number;

	constructor(
		private readonly expectation: Expectation,
		private readonly runState: RunState,
		private readonly scope: Scope,
	) {
		const {cluster, script} = runState;
		this.checkpoint = {title: titleOf(expectation, script.language), result: 'running', saw: ''};
		// A student takes the time that a student takes.
		this.#deadline = script.isFollowing
			? Infinity
			: cluster.now() + parseDuration(expectation.within ?? defaultPatience);
		this.#stay = parseDuration(expectation.for ?? '0');
	}

	/** When it has to look again even if nothing changes. */
	get alarm(): number {
		return this.#trueSince === undefined ? this.#deadline : this.#trueSince + this.#stay;
	}

	get failure() {
		const {title, saw} = this.checkpoint;
		const {within = defaultPatience, for: stay = '0s'} = this.expectation;
		return this.#trueSince === undefined
			? message('checkpoint-late', title, within, saw)
			: message('checkpoint-lapsed', title, stay, saw);
	}

	/** Returns whether its checkpoint has changed. */
	look(): boolean {
		const {cluster, script} = this.runState;
		const {holds, saw} = observe(this.expectation, this.runState.sceneOf(this.scope));
		const isCurrent = cluster.link.status === 'current';
		const now = cluster.now();
		if (!isCurrent || (!holds && script.isFollowing)) {
			this.#trueSince = undefined;
		} else if (holds) {
			this.#trueSince ??= now;
		}

		const hasLapsed = !holds && this.#trueSince !== undefined;
		const verdict = holds && isCurrent ? 'passed' : 'failed';
		const result = hasLapsed || now >= this.alarm ? verdict : 'running';
		const before = this.checkpoint;
		this.checkpoint = {title: before.title, result, saw};
		return result !== before.result || messageKey(saw) !== messageKey(before.saw);
	}
}

/** Waits for all the expectations at once, and throws at the first that fails. */
export async function awaitCheckpoints(
	runState: RunState,
	host: Host,
	scope: Scope,
	expectations: readonly Expectation[],
) {
	const {cluster} = runState;
	const vigils = expectations.map((expectation) => new Vigil(expectation, runState, scope));
	const having = (result: Checkpoint['result']) => vigils.filter(({checkpoint}) => checkpoint.result === result);
	const nextAlarm = () => Math.min(...having('running').map(({alarm}) => alarm));
	const isOver = () => having('running').length === 0 || having('failed').length > 0;
	while (!isOver()) {
		const alarm = nextAlarm();
		await cluster.until(
			() => {
				const changes = having('running').map((vigil) => vigil.look());
				if (changes.includes(true)) {
					host.show({checkpoints: vigils.map(({checkpoint}) => checkpoint)});
				}

				return isOver() || nextAlarm() !== alarm;
			},
			{deadline: Number.isFinite(alarm) ? alarm : undefined, signal: host.signal},
		);
	}

	const [failed] = having('failed');
	if (failed && cluster.link.status === 'stale') {
		throw new AccessError(message('checkpoint-blind', cluster.link.reason));
	}

	if (failed) {
		throw new RefusalError(failed.failure);
	}
}
