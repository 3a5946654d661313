import {stripVTControlCharacters} from 'node:util';
import {widthOf} from '../../base/width.ts';

/** The build gives Ink this in place of string-width: the same answers, without splitting every line into graphemes. */
export default function stringWidth(text: string): number {
	return widthOf(text.includes('\u001B') ? stripVTControlCharacters(text) : text);
}
