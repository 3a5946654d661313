import {isFields} from '../base/fields.ts';
import {plainText} from '../base/text.ts';

/** One text for all, or one for each language. */
export type Text = string | Readonly<Record<string, string>>;

export const languagePattern = /^[a-z]{2,3}$/;

/** YAML reads `{en: One, two}` as a key `two` with no value. In a text, that can only be the rest of the sentence. */
export function rejoinCommas(written: unknown): unknown {
	if (!isFields(written)) {
		return written;
	}

	const entries: Array<[string, unknown]> = [];
	for (const [key, value] of Object.entries(written)) {
		const last = entries.at(-1);
		if (value === null && typeof last?.[1] === 'string') {
			last[1] += `, ${key}`;
		} else {
			entries.push([key, value]);
		}
	}

	return Object.fromEntries(entries);
}

/** In that language, else English, else the first one given. */
export const translate = (text: Text, language: string): string =>
	plainText(typeof text === 'string' ? text : (text[language] ?? text.en ?? Object.values(text)[0] ?? '')).trim();
