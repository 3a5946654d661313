import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';

export type Target = {
	/** What is requested. It may hold a secret, so nothing shows or stores it. */
	readonly href: string;
	/** The same without its credentials and the values of its query. */
	readonly url: string;
};

/** What `--probe` and `--max-downtime` ask for. */
export type Probing = {
	readonly targets: readonly Target[];
	/** In milliseconds, for any one probe, in all. */
	readonly maxDowntime?: number;
};

const mask = '***';

/** Any name may carry a token, so only a value that is too plain to be one stays. */
const maskQuery = (query: string) =>
	query.replaceAll(/([?&][^=&]*=)?([^?&][^&]*)?/g, (whole, name: string | undefined, value: string | undefined) =>
		/^(\d{0,3}|true|false)$/.test(value ?? '') ? whole : `${name ?? ''}${mask}`,
	);

/** Of text that is no URL, nobody can tell where a password ends. */
const maskLoosely = (text: string) => text.replace(/^(\w+:\/\/)?.*@/s, `$1${mask}@`).replace(/\?.*/s, `?${mask}`);

export function parseTarget(text: string): Target {
	if (!/^https?:\/\/[^/]/i.test(text) || !URL.canParse(text)) {
		throw new InputError(message('probe-not-http', maskLoosely(text)));
	}

	const {href, protocol, username, password, host, pathname, search} = new URL(text);
	const path = pathname === '/' && !search && !text.endsWith('/') ? '' : pathname;
	return {href, url: `${protocol}//${username || password ? `${mask}@` : ''}${host}${path}${maskQuery(search)}`};
}
