import {realpath, stat} from 'node:fs/promises';
import {OpenIDConnectAuth} from '@kubernetes/client-node/dist/oidc_auth.js';
import {pickBy} from 'es-toolkit/object';
import {AccessError, messageOf} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {userIn, type Context} from './kubeconfig.ts';

/** An `oidc` auth-provider's `config`. */
export type Provider = Record<string, string | undefined>;

// As kubectl, in case the server's clock is ahead.
const marginSeconds = 10;

// In milliseconds: how long another run's refresh may take.
const refreshPatience = 30_000;

/** In seconds. What is not a JWT has expired. */
function expiryOf({'id-token': token = ''}: Provider): number {
	try {
		return (OpenIDConnectAuth.expirationFromToken(token) || 0) - marginSeconds;
	} catch {
		return -marginSeconds;
	}
}

const isDue = (provider: Provider) => expiryOf(provider) * 1000 < Date.now();

async function refresh(context: Context, provider: Provider, authority: string | undefined): Promise<Provider> {
	const {issuerClient} = await import('./oidc-issuer.ts');
	// Client-node refreshes only where there is an expired ID token already.
	const config = {...provider, 'id-token': 'expired'};
	const client = issuerClient(context, provider, authority);
	await new OpenIDConnectAuth().applyAuthentication({name: '', authProvider: {config}}, {headers: {}}, client);
	// An issuer that does not rotate refresh tokens sends none.
	return pickBy(config, Boolean);
}

/** An issuer may accept a refresh token only once, so runs take turns, and share the latest with kubectl by the kubeconfig. */
async function renew(context: Context, provider: Provider, authority: () => string | undefined): Promise<void> {
	const {saveTokens, withLock} = await import('./oidc-store.ts');
	const {file, name} = context.user!;
	const stats = await stat(file).catch(() => undefined);
	// A pipe cannot be read again.
	const isFile = stats?.isFile();
	const work = async () => {
		const fields = isFile ? await userIn(file, name).catch(() => undefined) : undefined;
		const stored = (fields?.['auth-provider'] as {config?: Provider} | undefined)?.config ?? {};
		const isSame = ['idp-issuer-url', 'client-id'].every((key) => stored[key] === provider[key]);
		if (isSame && expiryOf(stored) >= expiryOf(provider)) {
			Object.assign(provider, stored);
		}

		if (!isDue(provider)) {
			return;
		}

		const fresh = await refresh(context, provider, authority());
		const {'id-token': id = '', 'refresh-token': successor = ''} = Object.assign(provider, fresh);
		if (isSame) {
			// Where it is read-only, the tokens serve this run alone.
			const tokens = {'id-token': id, 'refresh-token': successor};
			await saveTokens(file, String(stored['refresh-token']), tokens).catch(() => undefined);
		}

		if (!fresh['id-token']) {
			throw new AccessError(message('oidc-no-id-token'));
		}
	};

	await (isFile ? withLock(`${await realpath(file)}.refreshing`, refreshPatience, work) : work());
}

/** The provider's ID token, refreshed if it has expired. `provider` is kept up to date. */
export async function idToken(context: Context, provider: Provider, authority: () => string | undefined) {
	const isRenewable = ['refresh-token', 'idp-issuer-url', 'client-id'].every((key) => provider[key]);
	if (isRenewable && isDue(provider) && !context.isHurried) {
		await renew(context, provider, authority).catch((error: unknown) => {
			throw new AccessError(message('oidc-not-refreshed', context.name, provider['idp-issuer-url']!, messageOf(error)));
		});
	}

	// One that is due even now is used until the server rejects it.
	return {token: provider['id-token'], expiresAt: isDue(provider) ? undefined : expiryOf(provider) * 1000};
}
