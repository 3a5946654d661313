import {StalledError, type WaitOptions} from '../cluster/cluster.ts';
import type {World} from './world.ts';

export type Pace = 'instant' | 'real';
export type SettleResult = 'quiet' | 'capped';

type Wait = {
	readonly deadline: number;
	/** It has a deadline that is worth running the clock for. */
	readonly isPressing: boolean;
	readonly expire: () => void;
	readonly fail: (error: Error) => void;
};

/** The longest that the event loop is kept waiting, in milliseconds. */
const timeSlice = 12;
const longestTimeout = 2 ** 31 - 1;

/**
Moves a world through time.

At the `instant` pace it jumps from event to event, but only while something waits, and never while a task that it woke
may still be running: it then lets the event loop turn first. At the `real` pace it follows the wall clock.
*/
export class Clock {
	/** These two are set through `adjust`. */
	speed = 1;
	isPaused = false;
	readonly #waits = new Set<Wait>();
	readonly #settlers = new Set<(result: SettleResult) => void>();
	#isClosed = false;
	#hasWokenTask = false;
	/** The world's time at a moment of the wall clock. */
	#anchor: {time: number; wall: number};
	#turn: NodeJS.Immediate | undefined;
	#sleep: NodeJS.Timeout | undefined;

	constructor(
		readonly world: World,
		readonly pace: Pace,
		/** Tells the waiting tasks that the state may have changed. */
		readonly announce: () => void,
	) {
		this.#anchor = {time: world.now, wall: performance.now()};
	}

	/** From now on: the time that has passed stays as it is. */
	adjust(changes: Partial<Pick<Clock, 'speed' | 'isPaused'>>): void {
		this.#restartAt(this.now());
		Object.assign(this, changes);
	}

	now(): number {
		return this.pace === 'instant' ? this.world.now : Math.min(this.#wallTime(), this.#nextAt());
	}

	/** Jumps to the next event or deadline. */
	skip(): void {
		const next = this.#nextAt();
		if (next !== Infinity) {
			this.#restartAt(Math.max(next, this.#wallTime()));
		}
	}

	wait({deadline = Infinity, isPeriodic}: WaitOptions, expire: () => void, fail: (error: Error) => void): () => void {
		const wait = {deadline, isPressing: deadline !== Infinity && !isPeriodic, expire, fail};
		this.#waits.add(wait);
		this.wake();
		return () => {
			this.#waits.delete(wait);
			this.#hasWokenTask = true;
			this.wake();
		};
	}

	async settle(signal?: AbortSignal): Promise<SettleResult> {
		signal?.throwIfAborted();
		return new Promise((resolve, reject) => {
			const abort = () => {
				this.#settlers.delete(end);
				reject(signal?.reason as Error);
			};

			const end = (result: SettleResult) => {
				this.#settlers.delete(end);
				signal?.removeEventListener('abort', abort);
				resolve(result);
			};

			this.#settlers.add(end);
			signal?.addEventListener('abort', abort);
			this.wake();
		});
	}

	/** Takes a turn soon, since something was planned or someone waits. */
	wake(): void {
		if (!this.#isClosed && (this.pace === 'real' || this.#isAwaited())) {
			clearTimeout(this.#sleep);
			this.#turn ??= setImmediate(() => {
				this.#turn = undefined;
				this.#takeTurn();
			});
		}
	}

	close(): void {
		this.#isClosed = true;
		clearImmediate(this.#turn);
		clearTimeout(this.#sleep);
	}

	#isAwaited(): boolean {
		return this.#waits.size + this.#settlers.size > 0;
	}

	#wallTime(): number {
		const elapsed = this.isPaused ? 0 : performance.now() - this.#anchor.wall;
		return this.#anchor.time + Math.floor(elapsed * this.speed);
	}

	#restartAt(time: number): void {
		this.#anchor = {time, wall: performance.now()};
		this.wake();
	}

	#nextAt(): number {
		let next = this.world.nextTimerAt;
		for (const {deadline} of this.#waits) {
			next = Math.min(next, deadline);
		}

		return Math.max(next, this.world.now);
	}

	#takeTurn(): void {
		if (this.pace === 'instant' && !this.#isAwaited()) {
			return;
		}

		const yieldAt = performance.now() + timeSlice;
		this.#hasWokenTask = false;
		this.world.resume();
		do {
			const isDone = this.#runDueTasks(yieldAt);
			// Where a slice ends depends on the machine's load, which must not change what a waiting task sees.
			if (isDone || this.pace === 'real') {
				this.announce();
			}

			if (isDone && !this.#hasWokenTask) {
				this.#expireWaits();
			}

			if (!isDone || this.#hasWokenTask || performance.now() > yieldAt) {
				this.wake();
				return;
			}
		} while (this.#advance());
	}

	#runDueTasks(yieldAt: number): boolean {
		for (let steps = 1; this.world.step(); steps++) {
			if (steps % 8 === 0 && performance.now() > yieldAt) {
				return false;
			}
		}

		return true;
	}

	#expireWaits(): void {
		for (const wait of this.#waits) {
			if (wait.deadline <= this.world.now) {
				wait.expire();
			}
		}
	}

	/** Moves to the next event if it is time to. Returns whether it did. */
	#advance(): boolean {
		const hasDeadline = [...this.#waits].some((wait) => wait.isPressing);
		const isOver = this.world.isLooping || !(this.world.isBusy || hasDeadline);
		if (isOver && this.#settlers.size > 0) {
			this.#endSettling();
			return false;
		}

		const next = this.#nextAt();
		if (this.pace === 'real' && next > this.#wallTime()) {
			this.#sleepUntil(next);
			return false;
		}

		if (this.pace === 'instant' && (this.isPaused || (isOver && !hasDeadline))) {
			for (const wait of this.isPaused ? [] : this.#waits) {
				wait.fail(new StalledError());
			}

			return false;
		}

		this.world.now = next;
		return true;
	}

	#endSettling(): void {
		const result = this.world.isLooping ? 'capped' : 'quiet';
		this.world.forgetLoops();
		for (const end of this.#settlers) {
			end(result);
		}

		this.wake();
	}

	#sleepUntil(time: number): void {
		if (time !== Infinity && !this.isPaused) {
			const delay = Math.min(Math.ceil((time - this.#wallTime()) / this.speed), longestTimeout);
			this.#sleep = setTimeout(() => {
				this.wake();
			}, delay);
			// Events that nobody waits for must not keep the process alive.
			if (!this.#isAwaited()) {
				this.#sleep.unref();
			}
		}
	}
}
