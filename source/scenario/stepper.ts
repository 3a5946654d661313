import {once} from 'node:events';

/** The presenter's hand on a run: whether it stops before each step, and when it goes on. */
export class Stepper {
	#isStepping: boolean;
	readonly #hand = new EventTarget();

	constructor(isStepping = false) {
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

	/** Resolves at the next `advance`, or as soon as the signal aborts. */
	async next(signal: AbortSignal): Promise<void> {
		await once(this.#hand, 'advance', {signal}).catch(() => undefined);
	}
}
