import {InputError} from '../../base/errors.ts';
import {plainLine} from '../../base/text.ts';
import {ScenarioError, type Complaint, type Mistake} from '../../scenario/errors.ts';
import type {Language} from '../../words/language.ts';
import {adviceOf, say} from '../../words/say.ts';

export const complaintText = (complaint: Complaint, language?: Language): string =>
	plainLine(`${say(complaint.text, language)} ${adviceOf(complaint, language) ?? ''}`).trim();

export const mistakeLine = (mistake: Mistake): string =>
	`${say(mistake.file)}:${mistake.line}:${mistake.column}: ${complaintText(mistake)}`;

/** Throws the error again: a scenario's with a line for each mistake. */
export function spellOut(error: unknown): never {
	throw error instanceof ScenarioError
		? new InputError(error.mistakes.map((mistake) => mistakeLine(mistake)).join('\n'), error.text)
		: error;
}
