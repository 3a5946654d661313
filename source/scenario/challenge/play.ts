import {StalledError} from '../../cluster/cluster.ts';
import {parseDuration} from '../../base/duration.ts';
import {RefusalError} from '../../base/errors.ts';
import {message} from '../../base/message.ts';
import {titleOf} from '../expect/observe.ts';
import {translate} from '../language.ts';
import {lookerFor} from '../play/checkpoints.ts';
import type {Turn} from '../play/run-state.ts';
import type {Checkpoint} from '../progress.ts';
import type {Claim, Expectation} from '../schema/expectation.ts';
import {unopened} from './preview.ts';
import type {Challenge} from './schema.ts';

/** Each kind has a watch of its own, so news of a broken rule may come a little after that of the goal. */
const defaultStay = '1s';

/** Judges claims, and gives each one result if it holds and another if not. */
function judgeOf(turn: Turn, claims: readonly Claim[], ifTrue: Checkpoint['result'], ifFalse: Checkpoint['result']) {
	const lookAt = lookerFor(turn);
	const since = turn.cluster.now();
	return (): Checkpoint[] =>
		claims.map((claim) => {
			const {holds, saw} = lookAt(claim, since);
			return {title: titleOf(claim, turn.language), result: holds ? ifTrue : ifFalse, saw};
		});
}

const isMet = (checkpoints: readonly Checkpoint[]) => checkpoints.every(({result}) => result === 'passed');

/** A challenge, from when it is put to the student to its verdict. */
class Attempt {
	readonly #judgeGoal: () => Checkpoint[];
	readonly #judgeRules: () => Checkpoint[];
	#checkpoints: Checkpoint[];
	#invariants: Checkpoint[];
	#hintsAsked = 0;
	#shown = '';

	constructor(
		private readonly turn: Turn,
		private readonly challenge: Challenge,
		private readonly expectations: readonly Expectation[],
	) {
		this.#judgeGoal = judgeOf(turn, expectations, 'passed', 'running');
		this.#judgeRules = judgeOf(turn, challenge.invariants ?? [], 'running', 'failed');
		this.#checkpoints = this.#judgeGoal();
		this.#invariants = this.#judgeRules();
	}

	get #broken(): Checkpoint | undefined {
		return this.#invariants.find(({result}) => result === 'failed');
	}

	/** Throws if there is nothing to win. */
	checkFair(): void {
		if (this.#broken) {
			throw new RefusalError(message('challenge-unfair', this.#broken.title, this.#broken.saw));
		}

		if (isMet(this.#checkpoints)) {
			throw new RefusalError(message('challenge-nothing-to-do'));
		}
	}

	async play(): Promise<void> {
		// At every change, so that the briefest dip counts. The first breach stands.
		const stopWatching = this.turn.cluster.subscribe(() => {
			this.#invariants = this.#broken ? this.#invariants : this.#judgeRules();
		});
		let isSolved = false;
		try {
			await this.#awaitGoal();
			isSolved = true;
		} catch (error) {
			throw error instanceof StalledError ? new RefusalError(message('challenge-unattended')) : error;
		} finally {
			stopWatching();
			this.#close(isSolved);
		}
	}

	/** Unlike a step's checkpoints, the goal's must all hold at once. */
	async #awaitGoal(): Promise<void> {
		const {cluster, signal} = this.turn;
		const stay = Math.max(...this.expectations.map((each) => parseDuration(each.for ?? defaultStay)));
		const limit = Math.min(...this.expectations.map(({within}) => (within ? parseDuration(within) : Infinity)));
		const deadline = Number.isFinite(limit) ? cluster.now() + limit : undefined;
		do {
			if (!(await cluster.until(() => this.#isReached(), {deadline, signal}))) {
				const missing = this.#checkpoints.find(({result}) => result !== 'passed');
				throw new RefusalError(message('challenge-late', missing?.title ?? '', missing?.saw ?? ''));
			}
		} while (await cluster.until(() => !this.#isReached(), {deadline: cluster.now() + stay, signal}));
	}

	#isReached(): boolean {
		if (this.#broken) {
			throw new RefusalError(message('challenge-rule-broken', this.#broken.title, this.#broken.saw));
		}

		this.#checkpoints = this.#judgeGoal();
		this.#showOpen();
		return isMet(this.#checkpoints) && this.turn.cluster.link.status === 'current';
	}

	#progress() {
		const {challenge, turn} = this;
		const hints = (challenge.hints ?? []).slice(0, this.#hintsAsked).map((hint) => translate(hint, turn.language));
		return {...unopened(challenge, turn.language), hints, invariants: this.#invariants};
	}

	#showOpen(): void {
		const [checkpoints, progress] = [this.#checkpoints, this.#progress()];
		const news = JSON.stringify([checkpoints, progress]);
		const askHint = () => {
			this.#hintsAsked++;
			this.#showOpen();
		};

		if (news !== this.#shown) {
			this.#shown = news;
			this.turn.show({checkpoints, challenge: {...progress, askHint}});
		}
	}

	#close(isSolved: boolean): void {
		const {challenge, turn} = this;
		const lesson = isSolved && challenge.lesson ? translate(challenge.lesson, turn.language) : undefined;
		this.#invariants = this.#invariants.map((each) => (each.result === 'running' ? {...each, result: 'passed'} : each));
		turn.show({challenge: {...this.#progress(), lesson}});
	}
}

/** Waits for someone to make the expectations true, and throws as soon as a rule is broken. */
export async function playChallenge(turn: Turn, challenge: Challenge, expectations: readonly Expectation[]) {
	const attempt = new Attempt(turn, challenge, expectations);
	attempt.checkFair();
	// A rehearsal, or a run on its way to a later step, has nobody to wait for.
	if (turn.pause) {
		await attempt.play();
	} else {
		turn.show({output: [message('challenge-passed-over')]});
	}
}
