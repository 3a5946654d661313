import type {Fault} from './answer.ts';

/** As JSON has it. */
export type ProbeFigures = {
	readonly url: string;
	readonly requests: number;
	readonly failures: number;
	readonly secondsDown: number;
};

/** How a probe stands from a moment on, with its totals up to then. `unsent`: the cluster is simulated. */
export type Mark = ProbeFigures & {
	/** Two URLs may look alike once their secrets are hidden. */
	readonly id: number;
	readonly at: number;
	readonly state: 'up' | 'ended' | 'unsent' | Fault;
};

export const isFault = (state: Mark['state']): state is Fault => !['up', 'ended', 'unsent'].includes(state);

/** Each probe's marks, oldest first: what a console draws and a recording keeps. */
export class ProbeLog {
	readonly #tracks = new Map<number, Mark[]>();

	constructor(
		/** The most marks to keep for each probe. */
		private readonly limit = Infinity,
	) {}

	get size(): number {
		return this.#tracks.size;
	}

	get totals(): ProbeFigures[] {
		const latest = [...this.#tracks.values()].flatMap((marks) => marks.slice(-1));
		return latest.map(({url, requests, failures, secondsDown}) => ({url, requests, failures, secondsDown}));
	}

	/** Those that had begun by then. */
	tracksAt(now: number): Mark[][] {
		const tracks = [...this.#tracks.values()].map((marks) => marks.filter(({at}) => at <= now));
		return tracks.filter((marks) => marks.length > 0);
	}

	add(mark: Mark): void {
		const marks = this.#tracks.get(mark.id) ?? [];
		this.#tracks.set(mark.id, marks);
		if (marks.push(mark) > this.limit) {
			marks.shift();
		}
	}
}
