import {flagWords} from '../words/commands/flags.ts';
import type {Flags} from './command.ts';

export const catalogFlags = {
	scenarios: {value: 'FOLDER', description: flagWords.scenarios},
} as const satisfies Flags;
