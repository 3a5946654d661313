import {parseDuration} from '../../base/duration.ts';
import {AccessError, RefusalError} from '../../base/errors.ts';
import {plainLine} from '../../base/text.ts';
import {observe, titleOf} from '../expect/observe.ts';
import type {Checkpoint} from '../progress.ts';
import type {Expectation} from '../schema/expectation.ts';
import type {Scope} from '../scope.ts';
import type {Host} from './host.ts';
import type {RunState} from './run-state.ts';

const defaultPatience = '2m';

/** One expectation, from the start of the wait to its verdict. */
class Vigil {
	checkpoint: Checkpoint;
	failure = '';
	#trueSince: number | undefined;
	readonly #deadline: number;
	readonly #stay: number;

	constructor(
		private readonly expectation: Expectation,
		private readonly stage: RunState,
		private readonly scope: Scope,
	) {
		const {cluster, script} = stage;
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

	/** Returns whether its checkpoint has changed. */
	look(): boolean {
		const {cluster, script} = this.stage;
		const {holds, saw} = observe(this.expectation, this.stage.sceneOf(this.scope));
		const isCurrent = cluster.link.status === 'current';
		const now = cluster.now();
		if (!isCurrent || (!holds && script.isFollowing)) {
			this.#trueSince = undefined;
		} else if (holds) {
			this.#trueSince ??= now;
		}

		const hasLapsed = !holds && this.#trueSince !== undefined;
		const {within = defaultPatience, for: stay} = this.expectation;
		this.failure = hasLapsed ? `did not stay true for ${stay}` : `did not come true within ${within}`;
		const verdict = holds && isCurrent ? 'passed' : 'failed';
		const result = hasLapsed || now >= this.alarm ? verdict : 'running';
		const before = this.checkpoint;
		this.checkpoint = {title: before.title, result, saw: plainLine(saw)};
		return result !== before.result || this.checkpoint.saw !== before.saw;
	}
}

/** Waits for all the expectations at once, and throws at the first that fails. */
export async function awaitCheckpoints(
	stage: RunState,
	host: Host,
	scope: Scope,
	expectations: readonly Expectation[],
) {
	const {cluster} = stage;
	const vigils = expectations.map((expectation) => new Vigil(expectation, stage, scope));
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
		throw new AccessError(`The cluster stopped answering: ${cluster.link.reason}`, 'Check the connection.');
	}

	if (failed) {
		throw new RefusalError(`"${failed.checkpoint.title}" ${failed.failure}. Saw: ${failed.checkpoint.saw}`);
	}
}
