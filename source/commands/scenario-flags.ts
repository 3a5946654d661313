import {flagWords} from '../words/commands/flags.ts';
import {locale} from '../words/language.ts';
import type {Flags} from './command.ts';

export const catalogFlags = {
	scenarios: {value: 'FOLDER', description: flagWords.scenarios},
} as const satisfies Flags;

export const languageFrom = (_flags?: unknown): string => locale.language;
