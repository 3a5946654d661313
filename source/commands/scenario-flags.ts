import {InputError} from '../base/errors.ts';
import {languagePattern, localeLanguage} from '../scenario/language.ts';
import type {Flags} from './command.ts';

export const catalogFlags = {
	scenarios: {value: 'FOLDER', description: 'Where your own scenarios are (default: ./scenarios)'},
	lang: {value: 'CODE', description: 'The language of the narration, such as en or fr (default: the locale’s)'},
} as const satisfies Flags;

export function languageFrom({lang}: {readonly lang?: string}): string {
	if (lang !== undefined && !languagePattern.test(lang)) {
		throw new InputError(`"${lang}" is not a language code.`, 'Write it like en or fr.');
	}

	return lang ?? localeLanguage();
}
