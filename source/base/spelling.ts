import {closest, distance} from 'fastest-levenshtein';

/** The valid word that `word` is most likely a slip for, if any is near. */
export function nearestWord(word: string, words: readonly string[]): string | undefined {
	const nearest = words.length > 0 ? closest(word, words) : undefined;
	return nearest !== undefined && distance(word, nearest) <= Math.max(2, word.length / 2) ? nearest : undefined;
}
