import {AccessError, ApiError, hasStatus, InputError, messageOf, type ApiErrorDetails} from '../base/errors.ts';
import type {Context} from './kubeconfig.ts';
import type {Route} from './route.ts';

/** Nothing was heard for too long. */
export class SilenceError extends Error {
	constructor(readonly since: number) {
		super(`no answer for ${Math.round((Date.now() - since) / 1000)} s`);
	}
}

type Fault = {
	/** The server may have acted on the request. */
	readonly wasSent: boolean;
	/** The server was closing the session, and says that it did not look at the request. */
	readonly wasTurnedAway: boolean;
	/** When the server was last known to be there. */
	readonly since: number;
};

/** A request got no answer, or only part of one. */
export class LinkError extends AccessError {
	constructor(
		message: string,
		hint: string,
		readonly fault: Fault,
	) {
		super(message, hint);
	}
}

export type Status = {
	readonly code?: number;
	readonly message?: string;
	readonly details?: ApiErrorDetails;
};

const plainCauses = new Map([
	['ECONNREFUSED', 'the connection was refused'],
	['ECONNRESET', 'the connection was reset'],
	['EPIPE', 'the connection was closed'],
	['ENOTFOUND', 'the name does not resolve'],
	['EAI_AGAIN', 'the name does not resolve'],
	['EHOSTUNREACH', 'there is no route to it'],
	['ENETUNREACH', 'there is no route to it'],
]);

const codeOf = (error: unknown) => (error instanceof Error && 'code' in error ? String(error.code) : '');

export function linkFailure({name}: Context, {server, proxy}: Route, error: unknown, wasSent: boolean): Error {
	const code = codeOf(error);
	const cause = plainCauses.get(code) ?? messageOf(error);
	const wasTurnedAway = code === 'ERR_HTTP2_GOAWAY_SESSION' || cause.endsWith('NGHTTP2_REFUSED_STREAM');
	const since = error instanceof SilenceError ? error.since : Date.now();
	const fault = {wasSent: wasSent && !wasTurnedAway, wasTurnedAway, since};
	const where = `context "${name}" at ${server.origin}${proxy ? ` through the proxy ${proxy.host}` : ''}`;
	if (code.startsWith('ERR_OSSL')) {
		return new InputError(
			`The client certificate or key of context "${name}" cannot be used: ${cause}.`,
			'Get a fresh kubeconfig for this cluster.',
		);
	}

	if (/CERT|UNABLE_TO_/v.test(code)) {
		const hint =
			code === 'ERR_TLS_CERT_ALTNAME_INVALID'
				? "Use one of the certificate's names in the kubeconfig's server or tls-server-name."
				: 'If the cluster was recreated or its certificates renewed, get a fresh kubeconfig for it.';
		return new LinkError(`The certificate of ${where} is not trusted: ${cause}.`, hint, fault);
	}

	return new LinkError(
		`${wasSent ? 'Lost the connection to' : 'Cannot reach'} ${where}: ${cause}.`,
		'Check that the cluster is running and reachable (VPN, proxy), or choose another with --context.',
		fault,
	);
}

export function statusFailure({name}: Context, {code = 500, message = '', details}: Status): Error {
	if (code === 401) {
		return new AccessError(
			`The server of context "${name}" rejected your credentials.`,
			`They may have expired. Log in again, then check with: kubectl --context ${name} get nodes`,
		);
	}

	// Admission refuses with 403 too, and more rights would not help there.
	const isDenial = code === 403 && message.includes(' cannot ') && message.includes('User "');
	const hint = isDenial
		? `See your rights with: kubectl --context ${name} auth can-i --list. Roles to ask for are in docs/connecting.md.`
		: undefined;
	// A gateway may call its timeout a 408.
	return new ApiError(code === 408 ? 504 : code, message || `The server of context "${name}" answered ${code}.`, {
		...details,
		hint,
	});
}

/** From the server or a gateway before it: the request may or may not have been carried out. */
export const isUnanswered = (error: unknown): boolean =>
	error instanceof LinkError || (error instanceof ApiError && error.status > 500);

export const mayHaveArrived = (error: unknown): boolean =>
	error instanceof LinkError ? error.fault.wasSent : isUnanswered(error);

/** How long to wait after this many failures in a row: nothing at first, and as long as the server asks, within reason. */
export function retryDelay(error: unknown, failures: number, longest = 2000): number {
	const asked = error instanceof ApiError ? (error.details.retryAfterSeconds ?? 0) : 0;
	const backoff = failures === 1 ? 0 : Math.min(longest, 50 * 2 ** failures);
	return Math.max(Math.min(asked, isThrottled(error) ? 60 : 5) * 1000, backoff * (0.75 + Math.random() / 4));
}

/** Too many requests, as against the refusal of a disruption budget, which names its cause, or of a webhook. */
export const isThrottled = (error: unknown): error is ApiError =>
	hasStatus(error, 429) &&
	!error.details.causes?.length &&
	!(typeof error.text === 'string' && error.text.startsWith('admission webhook'));

/** For `catch`: these statuses mean that there is nothing to read. */
export const absentOn =
	(...statuses: number[]) =>
	(error: unknown): undefined => {
		if (!hasStatus(error, ...statuses)) {
			throw error;
		}
	};
