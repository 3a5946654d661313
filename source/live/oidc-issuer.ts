import {buffer} from 'node:stream/consumers';
import * as openid from 'openid-client';
import {AccessError} from '../base/errors.ts';
import {Connection} from './connection.ts';
import type {Context} from './kubeconfig.ts';
import {isLoopback, routeOf} from './route.ts';
import {defaultTiming} from './timing.ts';

/** Node's own `fetch` takes neither an authority nor the environment's proxy. */
const fetcher =
	(context: Context, ca: string | undefined): openid.CustomFetch =>
	async (address, {method, headers, body, signal}) => {
		const {origin: server, pathname, search} = new URL(address);
		const route = routeOf({...context, cluster: {...context.cluster, server, proxyUrl: undefined}});
		const connection = new Connection(route, {ca}, defaultTiming);
		try {
			const send = await connection.open();
			const text = (body as URLSearchParams | undefined)?.toString();
			const reply = await send({method, path: pathname + search, headers, body: text, signal: signal!});
			const type = {'content-type': reply.headers['content-type'] ?? ''};
			return new Response(await buffer(reply.body), {status: reply.status, headers: type});
		} finally {
			connection.close();
		}
	};

/** Sends the secret in the form, unless the issuer says that it takes it only as a header. */
const authentication =
	(secret: string): openid.ClientAuth =>
	(issuer, ...rest) => {
		const isPosted = issuer.token_endpoint_auth_methods_supported?.includes('client_secret_post') ?? true;
		(isPosted ? openid.ClientSecretPost : openid.ClientSecretBasic)(secret)(issuer, ...rest);
	};

/** The library's messages are general: what the issuer or the network said is within. Some issuers quote the token. */
function explained(error: unknown, token: string): never {
	if (error instanceof openid.ResponseBodyError) {
		throw new AccessError([error.error, error.error_description].filter(Boolean).join(': ').replaceAll(token, '…'));
	}

	throw error instanceof Error && error.cause instanceof Error ? error.cause : error;
}

/** What client-node refreshes through. Its own fails on every issuer, by giving openid-client a string for a URL. */
export function issuerClient(context: Context, provider: Record<string, string | undefined>, ca: string | undefined) {
	const {'idp-issuer-url': address = '', 'client-id': id = '', 'client-secret': secret} = provider;
	return {
		async refresh(token: string) {
			const issuer = new URL(address);
			// eslint-disable-next-line @typescript-eslint/no-deprecated -- The library marks it so only to make it stand out.
			const execute = isLoopback(issuer) ? [openid.allowInsecureRequests] : [];
			const options = {[openid.customFetch]: fetcher(context, ca), execute};
			return openid
				.discovery(issuer, id, undefined, secret ? authentication(secret) : undefined, options)
				.then(async (configuration) => openid.refreshTokenGrant(configuration, token))
				.catch((error: unknown) => explained(error, token));
		},
	};
}
