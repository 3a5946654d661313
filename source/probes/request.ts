import http from 'node:http';
import https from 'node:https';
import querystring from 'node:querystring';
import {patience, type Fault} from './answer.ts';

/** Enough to see an answer cut short, without downloading a large page five times a second. */
const mostBytes = 65_536;

const faultsByCode: ReadonlyArray<readonly [RegExp, Fault]> = [
	[/^ECONNREFUSED$/, 'refused'],
	[/^(ECONNRESET|ECONNABORTED|EPIPE)$/, 'reset'],
	[/^ETIMEDOUT$/, 'timeout'],
	[/^(ENOTFOUND|EAI_)/, 'dns'],
	[/^EPROTO$|TLS|SSL|CERT|SIGNATURE|ISSUER|^INVALID_(CA|PURPOSE)$/, 'tls'],
	[/^HPE_/, 'garbled'],
];

const faultOf = ({code = ''}: NodeJS.ErrnoException) =>
	faultsByCode.find(([pattern]) => pattern.test(code))?.[1] ?? 'unreachable';

/** One GET on a connection of its own, since one that is kept alive would outlast a gap. It follows no redirect. */
export async function request(href: string): Promise<Fault | undefined> {
	const url = new URL(href);
	// Node's own decoding throws on a password with a stray `%`.
	const auth = url.username || url.password ? querystring.unescape(`${url.username}:${url.password}`) : undefined;
	Object.assign(url, {username: '', password: ''});
	return new Promise((resolve) => {
		const {get} = href.startsWith('https:') ? https : http;
		const outgoing = get(url, {agent: false, auth, headers: {'user-agent': 'kubedrill-probe'}});
		const end = (fault?: Fault) => {
			clearTimeout(timer);
			outgoing.destroy();
			resolve(fault);
		};

		const fail = (error: Error) => {
			end(faultOf(error));
		};

		const timer = setTimeout(end, patience, 'timeout');
		outgoing.on('error', fail).on('response', (response) => {
			let bytes = 0;
			response.on('error', fail).on('end', end);
			response.on('data', ({length}: Uint8Array) => {
				bytes += length;
				if (bytes > mostBytes) {
					end();
				}
			});
			const {statusCode = 0} = response;
			if (statusCode < 200 || statusCode >= 400) {
				end(`${statusCode}`);
			}
		});
	});
}
