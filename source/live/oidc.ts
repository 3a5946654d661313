import {access, chown, constants, realpath, rename, rm, stat, writeFile} from 'node:fs/promises';
import process from 'node:process';
import {OpenIDConnectAuth} from '@kubernetes/client-node/dist/oidc_auth.js';
import {pickBy} from 'es-toolkit/object';
import {AccessError, messageOf} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {readText} from '../files/text.ts';
import {mostMegabytes, type Context} from './kubeconfig.ts';

/** An `oidc` auth-provider's `config`. */
export type Provider = Record<string, string | undefined>;

// As kubectl, in case the server's clock is ahead.
const marginSeconds = 10;

/** In seconds. What is not a JWT has expired. */
function expiryOf({'id-token': token = ''}: Provider): number {
	try {
		return (OpenIDConnectAuth.expirationFromToken(token) || 0) - marginSeconds;
	} catch {
		return -marginSeconds;
	}
}

/** In one step, since a kubectl that found the file empty would go on to the next one's cluster. */
async function rewrite(file: string, text: string): Promise<void> {
	await access(file, constants.W_OK);
	const {mode, uid, gid} = await stat(file);
	const draft = `${file}.${process.pid}`;
	try {
		await writeFile(draft, text, {mode, flag: 'wx'});
		await chown(draft, uid, gid);
		await rename(draft, file);
	} catch (error) {
		await rm(draft, {force: true});
		// A file that is mounted on its own, or lies in someone else's folder, can only be written in place.
		if (!['EBUSY', 'EACCES', 'EPERM', 'EROFS'].includes(String((error as NodeJS.ErrnoException).code))) {
			throw error;
		}

		await writeFile(file, text);
	}
}

/** The kubeconfig as it is now, unless it came through a pipe, has gone, or no longer has this provider. */
async function reopen({user}: Context, provider: Provider) {
	try {
		const {file, name} = user!;
		const {parseDocument} = await import('yaml');
		const stats = await stat(file);
		const document = parseDocument(stats.isFile() ? await readText(file, mostMegabytes) : '');
		const {users} = document.toJS() as {users: Array<{name: string; user: {'auth-provider': {config: Provider}}}>};
		const index = users.findIndex((entry) => entry.name === name);
		const stored = users[index]!.user['auth-provider'].config;
		const save = async () => {
			for (const key of ['id-token', 'refresh-token']) {
				document.setIn(['users', index, 'user', 'auth-provider', 'config', key], provider[key]);
			}

			await rewrite(await realpath(file), document.toString({lineWidth: 0, indentSeq: false}));
		};

		return ['idp-issuer-url', 'client-id'].every((key) => stored[key] === provider[key]) ? {stored, save} : undefined;
	} catch {
		return undefined;
	}
}

/** An issuer may accept a refresh token only once, so kubectl and kubedrill must share the latest, by the kubeconfig. */
async function renew(context: Context, provider: Provider, authority: () => string | undefined): Promise<void> {
	const {stored} = (await reopen(context, provider)) ?? {};
	if (stored && expiryOf(stored) >= expiryOf(provider)) {
		Object.assign(provider, stored);
	}

	const {issuerClient} = await import('./oidc-issuer.ts');
	// Client-node refreshes only where there is an ID token already.
	const before = [provider['id-token'], 'expired'].find(Boolean);
	const config: Provider = {...provider, 'id-token': before};
	const auth = Object.assign(new OpenIDConnectAuth() as Pick<OpenIDConnectAuth, 'applyAuthentication'>, {
		currentTokenExpiration: expiryOf(provider),
	});
	const client = issuerClient(context, provider, authority());
	await auth.applyAuthentication({name: '', authProvider: {config}}, {headers: {}}, client);
	if (config['id-token'] !== before || config['refresh-token'] !== provider['refresh-token']) {
		// An issuer that does not rotate refresh tokens sends none.
		Object.assign(provider, pickBy(config, Boolean));
		const kubeconfig = await reopen(context, provider);
		// Where it is read-only, the tokens serve this run alone.
		await kubeconfig?.save().catch(() => undefined);
	}

	if (!config['id-token']) {
		throw new AccessError(message('oidc-no-id-token'));
	}
}

/** The provider's ID token, refreshed if it has expired. `provider` is kept up to date. */
export async function idToken(context: Context, provider: Provider, authority: () => string | undefined) {
	const isRenewable = ['refresh-token', 'idp-issuer-url', 'client-id'].every((key) => provider[key]);
	const isDue = () => expiryOf(provider) * 1000 < Date.now();
	if (isRenewable && isDue() && !context.isHurried) {
		await renew(context, provider, authority).catch((error: unknown) => {
			throw new AccessError(message('oidc-not-refreshed', context.name, provider['idp-issuer-url']!, messageOf(error)));
		});
	}

	// One that is due even now is used until the server rejects it.
	return {token: provider['id-token'], expiresAt: isDue() ? undefined : expiryOf(provider) * 1000};
}
