import {InputError, RefusalError} from '../base/errors.ts';
import {counted} from '../base/text.ts';

/** The cluster is not one that the scenario can run on. */
export class UnmetNeedError extends RefusalError {}

/** A step would break a safety rule, or was not confirmed. */
export class UnsafeStepError extends RefusalError {}

export type Mistake = {readonly file: string; readonly line: number; readonly column: number; readonly message: string};

export const formatMistake = ({file, line, column, message}: Mistake): string =>
	`${file}:${line}:${column}: ${message}`;

/** Everything that is wrong in a scenario and in those that it includes. */
export class ScenarioError extends InputError {
	constructor(readonly mistakes: readonly Mistake[]) {
		super(
			mistakes.map((mistake) => formatMistake(mistake)).join('\n'),
			`${counted(mistakes.length, 'mistake')}. docs/scenarios.md describes every field.`,
		);
	}
}
