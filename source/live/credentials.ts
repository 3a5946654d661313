import {Buffer} from 'node:buffer';
import {readFileSync} from 'node:fs';
import path from 'node:path';
import {mapValues} from 'es-toolkit/object';
import {InputError, messageOf} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Context} from './kubeconfig.ts';

export type Credential = {
	readonly headers: Readonly<Record<string, string | string[]>>;
	readonly cert?: string;
	readonly key?: string;
	readonly expiresAt?: number;
};

type AuthProvider = {readonly name?: string; readonly config?: Record<string, string | undefined>};
type Impersonation = Record<string, string | string[] | undefined> & {'as-user-extra'?: Record<string, string[]>};

const tokenFileLifetime = 60_000;

// Every watch retries by itself, and a launch of a plugin may open a browser.
const renewalPause = 10_000;

/** What the kubeconfig embeds, or else the file that it names. */
function contentOf(context: Context, base: string, file: string | undefined, data?: string) {
	if (data) {
		return Buffer.from(data, 'base64').toString();
	}

	try {
		return file ? readFileSync(path.resolve(path.dirname(base), file), 'utf8') : undefined;
	} catch (error) {
		throw new InputError(message('context-file-unreadable', context.name, messageOf(error)));
	}
}

function impersonationHeaders(fields: Impersonation): Credential['headers'] {
	const own = Object.entries({user: fields.as, uid: fields['as-uid'], group: fields['as-groups']});
	const extras = Object.entries(fields['as-user-extra'] ?? {});
	const named = [...own, ...extras.map(([key, values]) => [`extra-${encodeURIComponent(key)}`, values] as const)];
	return Object.fromEntries(named.flatMap(([name, value]) => (value?.length ? [[`impersonate-${name}`, value]] : [])));
}

/** Node sends each character of a header as one byte, which would make `zoë` someone else. */
const inUtf8 = (value: string | string[]): string | string[] =>
	Array.isArray(value) ? value.flatMap((each) => inUtf8(each)) : Buffer.from(String(value)).toString('latin1');

/** Editors and `echo` end a token with a newline. */
const bearer = (token: string | undefined): Credential['headers'] =>
	token && String(token).trim() ? {authorization: `Bearer ${String(token).trim()}`} : {};

/** Who the user is. Concurrent requests share one credential, and so one launch of a plugin. */
export class Credentials {
	/** The certificates that vouch for the server. */
	readonly authority: string | undefined;
	#pending: Promise<Credential> | undefined;
	#current: Credential | undefined;
	#failure: Error | undefined;
	#troubleAt = 0;

	constructor(
		readonly context: Context,
		readonly signal: AbortSignal,
	) {
		const {file, caFile, caData} = context.cluster;
		this.authority = contentOf(context, file, caFile, caData);
	}

	async get(): Promise<Credential> {
		if (this.#current && Date.now() < (this.#current.expiresAt ?? Number.POSITIVE_INFINITY)) {
			return this.#current;
		}

		this.#pending ??= this.#renew().finally(() => {
			this.#pending = undefined;
		});
		return this.#pending;
	}

	/** The server turned this one down. Others that were turned down with it must not discard its successor. */
	discard(credential: Credential): void {
		if (credential === this.#current && !this.#isPausing) {
			this.#current = undefined;
			this.#troubleAt = Date.now();
		}
	}

	get #isPausing(): boolean {
		return Date.now() < this.#troubleAt + renewalPause;
	}

	async #renew(): Promise<Credential> {
		if (this.#failure && this.#isPausing) {
			throw this.#failure;
		}

		try {
			this.#current = await this.#load();
			this.#failure = undefined;
			return this.#current;
		} catch (error) {
			this.#failure = error as Error;
			this.#troubleAt = Date.now();
			throw error;
		}
	}

	async #load(): Promise<Credential> {
		const {context} = this;
		const {user} = context;
		if (!user) {
			return {headers: {}};
		}

		const cert = contentOf(context, user.file, user.certFile, user.certData);
		const key = contentOf(context, user.file, user.keyFile, user.keyData);
		const proof = await this.#proof(user, Boolean(cert));
		const headers = {...proof.headers, ...impersonationHeaders(user.fields as Impersonation)};
		// Sending it would fail as a broken connection does.
		const unsendable = Object.keys(headers).find((name) => /[^\P{Cc}\t]/v.test(String(headers[name])));
		if (unsendable) {
			throw new InputError(message('credential-unsendable', context.name, unsendable));
		}

		return {cert, key, ...proof, headers: mapValues(headers, (value) => inUtf8(value))};
	}

	async #proof(user: NonNullable<Context['user']>, hasCertificate: boolean): Promise<Credential> {
		const {tokenFile} = user.fields;
		if (tokenFile && typeof tokenFile === 'string') {
			const headers = bearer(contentOf(this.context, user.file, tokenFile));
			return {headers, expiresAt: Date.now() + tokenFileLifetime};
		}

		if (user.token) {
			return {headers: bearer(user.token)};
		}

		if (user.username) {
			return {headers: {authorization: `Basic ${Buffer.from(`${user.username}:${user.password}`).toString('base64')}`}};
		}

		if (user.authProvider) {
			const {name, config = {}} = user.authProvider as AuthProvider;
			if (name !== 'oidc') {
				throw new InputError(message('auth-provider-removed', this.context.name, String(name)));
			}

			const {idToken} = await import('./oidc.ts');
			const {'idp-certificate-authority': file, 'idp-certificate-authority-data': data} = config;
			const {token, expiresAt} = await idToken(this.context, config, () =>
				contentOf(this.context, user.file, file, data),
			);
			return {headers: bearer(token), expiresAt};
		}

		if (!user.exec || hasCertificate) {
			return {headers: {}};
		}

		const {runExecPlugin} = await import('./exec-plugin.ts');
		const {token, ...proof} = await runExecPlugin(this);
		return {...proof, headers: bearer(token)};
	}
}
