/** A failure that the user can act on: printed as its message and hint, never with a stack. */
export abstract class KubedrillError extends Error {
	abstract readonly exitCode: number;

	constructor(
		message: string,
		/** The next thing to try. */
		readonly hint?: string,
	) {
		super(message);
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
	readonly hint?: string;
};

/** The API server, real or simulated, answered with a failure. */
export class ApiError extends KubedrillError {
	readonly exitCode: number;

	constructor(
		readonly status: number,
		message: string,
		readonly details: ApiErrorDetails = {},
	) {
		super(message, details.hint);
		this.exitCode = status === 401 || status === 403 ? 3 : 1;
	}
}

export const hasStatus = (error: unknown, ...statuses: number[]): error is ApiError =>
	error instanceof ApiError && statuses.includes(error.status);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
