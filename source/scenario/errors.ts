import {InputError, RefusalError} from '../base/errors.ts';
import {message, type Sayable} from '../base/message.ts';

/** The cluster is not one that the scenario can run on. */
export class UnmetNeedError extends RefusalError {}

/** A step would break a safety rule, or was not confirmed. */
export class UnsafeStepError extends RefusalError {}

/** What is wrong and, where the text does not bring it, what to try. An error of ours is one. */
export type Complaint = {readonly text: Sayable; readonly hint?: Sayable};

export type Mistake = Complaint & {readonly file: Sayable; readonly line: number; readonly column: number};

/** Everything that is wrong in a scenario and in those that it includes. */
export class ScenarioError extends InputError {
	constructor(readonly mistakes: readonly Mistake[]) {
		super(message('scenario-mistakes', mistakes.length));
	}
}

/** For a `catch`: throws any other error on. */
export function expected<Failure>(error: unknown, class_: abstract new (...parts: never[]) => Failure): Failure {
	if (error instanceof class_) {
		return error;
	}

	throw error;
}
