import {isMessage, messageKey, type Code, type Sayable} from './message.ts';

/** A failure that the user can act on: shown as its text and hint, never with a stack. */
export abstract class KubedrillError extends Error {
	readonly code: Code | undefined;
	abstract readonly exitCode: number;

	constructor(
		readonly text: Sayable,
		/** The next thing to try, where the text does not bring its own. */
		readonly hint?: Sayable,
	) {
		super(isMessage(text) ? messageKey(text) : text);
		this.code = isMessage(text) ? text.code : undefined;
	}
}

/** Something was understood, and the answer is no. */
export class RefusalError extends KubedrillError {
	override readonly exitCode = 1;
}

/** Bad usage or a bad file. */
export class InputError extends KubedrillError {
	override readonly exitCode = 2;
}

/** The cluster could not be reached, or does not know the user. */
export class AccessError extends KubedrillError {
	override readonly exitCode = 3;
}

export type ApiErrorDetails = {
	readonly causes?: ReadonlyArray<{readonly reason?: string; readonly message?: string}>;
	readonly retryAfterSeconds?: number;
	readonly hint?: Sayable;
};

/** The API server, real or simulated, answered with a failure. */
export class ApiError extends KubedrillError {
	readonly exitCode: number;

	constructor(
		readonly status: number,
		text: Sayable,
		readonly details: ApiErrorDetails = {},
	) {
		super(text, details.hint);
		this.exitCode = status === 401 || status === 403 ? 3 : 1;
	}
}

export const hasStatus = (error: unknown, ...statuses: number[]): error is ApiError =>
	error instanceof ApiError && statuses.includes(error.status);

export const messageOf = (error: unknown): Sayable =>
	error instanceof KubedrillError ? error.text : error instanceof Error ? error.message : String(error);
