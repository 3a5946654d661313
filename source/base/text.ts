import {stripVTControlCharacters} from 'node:util';

const controlOrDirectionMark = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** One line that a terminal shows as text, whatever a cluster or a file put in it. */
export const plainLine = (text: string): string =>
	stripVTControlCharacters(String(text)).replaceAll(controlOrDirectionMark, (mark) =>
		'\n\t'.includes(mark) ? ' ' : '',
	);

/** As `plainLine`, keeping line breaks. */
export const plainText = (text: string): string =>
	text
		.split('\n')
		.map((line) => plainLine(line))
		.join('\n');

/** `1 pod`, `2 pods`. */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `a, b, c and 4 more`. */
export function listed(names: readonly string[], most = 5): string {
	const shown = names.slice(0, most).join(', ');
	return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** Code-unit order: the same on every machine, and much cheaper than a collator. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);
