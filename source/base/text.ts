import {stripVTControlCharacters} from 'node:util';

const controlOrDirectionMark = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** One line that a terminal shows as text, whatever a cluster or a file put in it. */
export const plainLine = (text: string): string =>
	stripVTControlCharacters(text).replaceAll(controlOrDirectionMark, (mark) => ('\n\t'.includes(mark) ? ' ' : ''));

/** As `plainLine`, keeping line breaks. */
export const plainText = (text: string): string =>
	text
		.split('\n')
		.map((line) => plainLine(line))
		.join('\n');

/** Code-unit order: the same on every machine, and much cheaper than a collator. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);
