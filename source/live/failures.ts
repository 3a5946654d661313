import {AccessError, ApiError, hasStatus, InputError, messageOf, type ApiErrorDetails} from '../base/errors.ts';
import {message, type Message} from '../base/message.ts';
import type {Context} from './kubeconfig.ts';
import type {Route} from './route.ts';

/** Nothing was heard for too long. */
export class SilenceError extends AccessError {
	constructor(readonly since: number) {
		super(message('link-silent', Math.round((Date.now() - since) / 1000)));
	}
}

/** A request got no answer, or only part of one. */
export class LinkError extends AccessError {
	constructor(
		text: Message,
		/** The server may have acted on a request that was sent. It turns one away unread as it closes a session. */
		readonly fate: 'unsent' | 'sent' | 'turned-away',
		/** When the server was last known to be there. */
		readonly since: number,
	) {
		super(text);
	}
}

export type Status = {readonly code?: number; readonly message?: string; readonly details?: ApiErrorDetails};

const plainCauses = new Map<string, `link-${'refused' | 'reset' | 'closed' | 'unresolved' | 'no-route'}`>([
	['ECONNREFUSED', 'link-refused'],
	['ECONNRESET', 'link-reset'],
	['EPIPE', 'link-closed'],
	['ENOTFOUND', 'link-unresolved'],
	['EAI_AGAIN', 'link-unresolved'],
	['EHOSTUNREACH', 'link-no-route'],
	['ENETUNREACH', 'link-no-route'],
]);

export function linkFailure({name}: Context, {server, proxy}: Route, error: unknown, fate: 'unsent' | 'sent') {
	const code = error instanceof Error && 'code' in error ? String(error.code) : '';
	const plainCause = plainCauses.get(code);
	const cause = plainCause ? message(plainCause) : messageOf(error);
	if (code.startsWith('ERR_OSSL')) {
		return new InputError(message('client-certificate-unusable', name, cause));
	}

	const wasTurnedAway =
		code === 'ERR_HTTP2_GOAWAY_SESSION' || (typeof cause === 'string' && cause.endsWith('NGHTTP2_REFUSED_STREAM'));
	const since = error instanceof SilenceError ? error.since : Date.now();
	const where = message('context-address', name, server.origin, proxy?.host);
	const text = /CERT|UNABLE_TO_/v.test(code)
		? message('server-untrusted', where, cause, code === 'ERR_TLS_CERT_ALTNAME_INVALID')
		: message('server-unreachable', where, cause, fate === 'sent');
	return new LinkError(text, wasTurnedAway ? 'turned-away' : fate, since);
}

export function statusFailure({name}: Context, {code = 500, message: answer = '', details}: Status): Error {
	if (code === 401) {
		return new AccessError(message('credentials-rejected', name));
	}

	// Admission refuses with 403 too, and more rights would not help there.
	const isDenial = code === 403 && answer.includes(' cannot ') && answer.includes('User "');
	const hint = isDenial ? message('see-your-rights') : undefined;
	// A gateway may call its timeout a 408.
	return new ApiError(code === 408 ? 504 : code, answer || message('server-answered', name, code), {...details, hint});
}

/** From the server or a gateway before it: the request may or may not have been carried out. */
export const isUnanswered = (error: unknown): boolean =>
	error instanceof LinkError || (error instanceof ApiError && error.status > 500);

export const mayHaveArrived = (error: unknown): boolean =>
	error instanceof LinkError ? error.fate === 'sent' : isUnanswered(error);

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
