import {compareText} from '../base/text.ts';

/** How many nodes gave each reason. There are few reasons and many nodes, for which a list beats a map. */
export class Reasons {
	readonly #entries: Array<{readonly reason: string; count: number}> = [];

	add(reason: string, count = 1): void {
		for (const entry of this.#entries) {
			if (entry.reason === reason) {
				entry.count += count;
				return;
			}
		}

		if (count > 0) {
			this.#entries.push({reason, count});
		}
	}

	addAll(rejections: ReadonlyArray<{readonly reason: string}>, count: number): void {
		for (const {reason} of rejections) {
			this.add(reason, count);
		}
	}

	/** The scheduler's sentence. It sorts as text, so 10 precedes 2. */
	unavailable(nodeCount: number): string {
		const entries = this.#entries.map(({reason, count}) => `${count} ${reason}`);
		return sentence(nodeCount, entries.toSorted(compareText).join(', '));
	}
}

export const sentence = (nodeCount: number, cause: string): string =>
	`0/${nodeCount} nodes are available:${cause && ` ${cause}.`}`;
