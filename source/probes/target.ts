import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';

export type Target = {
	/** What is requested. It may hold a secret, so nothing shows or stores it. */
	readonly href: string;
	/** The same without its credentials, nor what may be a token in its path or query. */
	readonly url: string;
};

/** What `--probe` and `--max-downtime` ask for. */
export type Probing = {
	readonly targets: readonly Target[];
	/** In milliseconds, for any one probe, in all. */
	readonly maxDowntime?: number;
};

const mask = '***';

const plainWord = /^(?=.{0,15}$)(?:[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})?|v?\d{0,3})$/;
const secretWord = /token|secret|passw|key/i;

/** A few words, as in `api`, `v1` or `health-check.html`. What a machine makes up is hardly ever so. */
const isPlain = (text: string) => text.length <= 32 && text.split(/[-_.]/).every((word) => plainWord.test(word));

const maskPath = (path: string) =>
	path
		.split('/')
		.map((part, index, parts) => (isPlain(part) && !(part && secretWord.test(parts[index - 1] ?? '')) ? part : mask))
		.join('/');

/** Any name may carry a token, or be one, so only a value that is too plain to be one stays. */
const maskQuery = (query: string) =>
	query.replaceAll(/(?<=^\?|&)[^&]+/g, (pair) => {
		const [name = '', value] = pair.split(/=(.*)/);
		if (value === undefined || !isPlain(name)) {
			return mask;
		}

		return /^(?:\d{0,3}|true|false)$/.test(value) ? pair : `${name}=${mask}`;
	});

/** Of text that is no URL, nobody can tell where a password ends, or what is a path. */
const maskLoosely = (text: string) =>
	text.replace(/^(\w+:\/\/)?.*@/s, `$1${mask}@`).replace(/(?<![:/])(\/|(?=[?#])).+/s, `/${mask}`);

export function parseTarget(text: string): Target {
	if (!/^https?:\/\/[^/]/i.test(text) || !URL.canParse(text)) {
		throw new InputError(message('probe-not-http', maskLoosely(text)));
	}

	const {href, protocol, username, password, host, pathname, search} = new URL(text);
	const path = pathname === '/' && !search && !text.endsWith('/') ? '' : maskPath(pathname);
	return {href, url: `${protocol}//${username || password ? `${mask}@` : ''}${host}${path}${maskQuery(search)}`};
}
