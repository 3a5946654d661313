import {once} from 'node:events';

/** The presenter's hand on a run: whether it stops before each step, and when it goes on. */
export class Stepper {
	/** The index of the step to start at, or last jumped to. Those before it are played without a pause, or left out. */
	destination = 0;
	/** The run's own. */
	onJump: (() => void) | undefined;
	#isStepping: boolean;
	readonly #hand = new EventTarget();

	constructor(
		isStepping = false,
		/** For a screen, where the next step would wipe a step's checkpoints away. */
		readonly holdsResults = false,
	) {
		this.#isStepping = isStepping;
	}

	get isStepping(): boolean {
		return this.#isStepping;
	}

	/** Turned on, the run stops before its next step. Turned off, it goes on at once. */
	set isStepping(isStepping: boolean) {
		this.#isStepping = isStepping;
		if (!isStepping) {
			this.advance();
		}
	}

	/** Runs the step that is waiting, or reveals its answer. When following, also gives up on the step in hand. */
	advance(): void {
		this.#hand.dispatchEvent(new Event('advance'));
	}

	/** Ahead, or back by starting over. */
	goTo(index: number): void {
		this.destination = index;
		this.onJump?.();
	}

	/** Resolves at the next `advance`, or as soon as the signal aborts. */
	async next(signal: AbortSignal): Promise<void> {
		await once(this.#hand, 'advance', {signal}).catch(() => undefined);
	}
}
