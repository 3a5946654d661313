import {compareText} from '../model/text.ts';
import {tally} from './spread-counts.ts';

/** The scheduler's sentence, from one reason for each time a node gave it. It sorts as text, so 10 precedes 2. */
export function unavailable(nodeCount: number, reasons: readonly string[]): string {
	const entries = [...tally(reasons, (reason) => reason)].map(([reason, count]) => `${count} ${reason}`);
	return sentence(nodeCount, entries.toSorted(compareText).join(', '));
}

export const sentence = (nodeCount: number, cause: string): string =>
	`0/${nodeCount} nodes are available:${cause && ` ${cause}.`}`;
