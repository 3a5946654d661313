const shortestGap = 33;
/** While changes keep coming the gap grows to this, so that a key seldom has to wait for a frame. */
const gapUnderChurn = 100;
/** Each key draws all that has changed, so under churn no other frame need come between two of them. */
const gapAfterKey = 250;
const gapWhileLoading = 150;
/** Drawing may take at most about a quarter of the time, however fast the cluster changes. */
const restPerCost = 3;

/** Decides when to draw: at once after a key or a quiet spell, at a capped rate under churn, and never when idle. */
export class Frames {
	#count = 0;
	#listener: (() => void) | undefined;
	#timer: NodeJS.Timeout | undefined;
	#tick: NodeJS.Timeout | undefined;
	#startedAt: number | undefined;
	#endedAt = 0;
	#cost = 0;
	#gap = shortestGap;
	#keyAt = -Infinity;

	readonly current = (): number => this.#count;

	readonly subscribe = (listener: () => void): (() => void) => {
		this.#listener = listener;
		return () => {
			this.#listener = undefined;
			clearTimeout(this.#timer);
			clearTimeout(this.#tick);
		};
	};

	readonly now = (): void => {
		clearTimeout(this.#timer);
		clearTimeout(this.#tick);
		this.#timer = undefined;
		this.#tick = undefined;
		this.#startedAt = performance.now();
		this.#count++;
		this.#listener?.();
	};

	afterKey(): void {
		this.#keyAt = performance.now();
		this.now();
	}

	soon(isLoading = false): void {
		if (this.#timer) {
			return;
		}

		const rest = performance.now() - this.#endedAt;
		this.#gap = rest < shortestGap ? Math.min(gapUnderChurn, this.#gap * 1.25) : shortestGap;
		const isBrowsing = this.#gap === gapUnderChurn && performance.now() - this.#keyAt < gapAfterKey;
		const usual = isBrowsing ? gapAfterKey : this.#gap;
		const gap = Math.max(isLoading ? gapWhileLoading : usual, this.#cost * restPerCost);
		this.#timer = setTimeout(this.now, Math.max(0, Math.min(gap, 1000) - rest));
	}

	/** For a frame that shows a running clock. */
	tick(): void {
		this.#tick ??= setTimeout(this.now, 500).unref();
	}

	drawn(): void {
		this.#endedAt = performance.now();
		// The first frame, and one after a resize, are Ink's own doing and have no start here.
		this.#cost = this.#endedAt - (this.#startedAt ?? this.#endedAt);
		this.#startedAt = undefined;
	}
}
