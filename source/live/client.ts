import {Buffer} from 'node:buffer';
import {setMaxListeners} from 'node:events';
import process from 'node:process';
import {promisify} from 'node:util';
import {gunzip} from 'node:zlib';
import {omit} from 'es-toolkit/object';
import {AccessError, InputError, RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {fieldManager} from '../cluster/cluster.ts';
import {Connection, type Reply} from './connection.ts';
import {Credentials, type Credential} from './credentials.ts';
import {LinkError, linkFailure, statusFailure, type Status} from './failures.ts';
import type {Context} from './kubeconfig.ts';
import {openEnvelope} from './protobuf.ts';
import {routeOf, type Route} from './route.ts';
import {statusMessage} from './pod-protobuf.ts';
import {unlessSilent, type Timing} from './timing.ts';

export type Request = {
	readonly method?: 'POST' | 'PUT' | 'PATCH' | 'DELETE';
	readonly path: string;
	readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
	readonly body?: unknown;
	readonly accept?: string;
	readonly signal?: AbortSignal;
	/** For a watch: how long the server is to keep the reply open, silent or not. */
	readonly duration?: number;
};

type Receiver = (chunk: Uint8Array, reply: Reply) => void;

// The server ends a session after one unauthenticated request, and turns away the others that were on it.
const mostTurnedAway = 40;

export const textOf = (bytes: Uint8Array): string =>
	Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();

/** Gzip ends with the size of its contents. With room for that, it takes one trip to another thread and no copy. */
async function decompress(bytes: Uint8Array): Promise<Uint8Array> {
	const size = new DataView(bytes.buffer, bytes.byteOffset).getUint32(bytes.length - 4, true);
	return promisify(gunzip)(bytes, {chunkSize: Math.min(size, 2 ** 26) + 64});
}

/** The API server of one context: requests in, JSON or a failure that the user can act on out. */
export class Client {
	readonly route: Route;
	readonly credentials: Credentials;
	/** Whether anything has answered at this address yet. */
	hasAnswered = false;
	readonly #closing = new AbortController();
	#connection: Connection | undefined;

	constructor(
		readonly context: Context,
		readonly isReadonly: boolean,
		readonly timing: Timing,
	) {
		// Every kind waits on this between its attempts.
		setMaxListeners(0, this.closed);
		this.route = routeOf(context);
		this.credentials = new Credentials(context, this.closed);
		if (this.credentials.authority && context.cluster.skipTLSVerify && this.route.server.protocol === 'https:') {
			throw new InputError(message('authority-unverified', context.name));
		}
	}

	get closed(): AbortSignal {
		return this.#closing.signal;
	}

	assertWritable(): void {
		if (this.isReadonly) {
			throw new RefusalError(message('context-read-only', this.context.name));
		}
	}

	/** Hands over the body of a successful reply piece by piece, and resolves at its end. */
	async stream(request: Request, receive: Receiver): Promise<void> {
		if (request.method) {
			this.assertWritable();
		}

		const refusal = await this.#attempt(request, receive);
		// The credential has been discarded, so this asks the plugin or the file for a new one.
		const last = refusal?.code === 401 ? await this.#attempt(request, receive) : refusal;
		if (last) {
			throw statusFailure(this.context, last);
		}
	}

	/** A whole reply, decompressed. */
	async bytes(request: Request, peek?: (chunk: Uint8Array, isCompressed: boolean) => void): Promise<Uint8Array> {
		const chunks: Uint8Array[] = [];
		let isCompressed = false;
		await this.stream(request, (chunk, {headers}) => {
			isCompressed = headers['content-encoding'] === 'gzip';
			chunks.push(chunk);
			peek?.(chunk, isCompressed);
		});
		const bytes = Buffer.concat(chunks);
		try {
			return isCompressed ? await decompress(bytes) : bytes;
		} catch {
			throw this.garbled();
		}
	}

	async json<Result>(request: Request): Promise<Result> {
		return this.parse(textOf(await this.bytes(request)));
	}

	parse<Result>(text: string): Result {
		try {
			return JSON.parse(text) as Result;
		} catch {
			throw this.garbled();
		}
	}

	garbled(): Error {
		return this.lost(new AccessError(message('link-garbled')));
	}

	lost(cause: unknown): Error {
		return linkFailure(this.context, this.route, cause, 'sent');
	}

	close(): void {
		this.#closing.abort();
		this.#connection?.close();
	}

	async #attempt(request: Request, receive: Receiver): Promise<Status | undefined> {
		for (let tries = 1; ; tries++) {
			const credential = await this.credentials.get();
			try {
				const refusal = await this.#exchange(request, credential, receive);
				if (refusal?.code === 401) {
					this.credentials.discard(credential);
				}

				return refusal;
			} catch (error) {
				if (!(error instanceof LinkError && error.fate === 'turned-away') || tries === mostTurnedAway) {
					throw error;
				}
			}
		}
	}

	async #open({cert, key}: Credential) {
		try {
			this.closed.throwIfAborted();
			if (!this.#connection || this.#connection.tls.cert !== cert) {
				const {skipTLSVerify: isUnverified, tlsServerName: servername} = this.context.cluster;
				const tls = {ca: this.credentials.authority, cert, key, servername, rejectUnauthorized: !isUnverified};
				this.#connection?.close();
				this.#connection = new Connection(this.route, tls, this.timing);
			}

			return await this.#connection.open();
		} catch (error) {
			throw linkFailure(this.context, this.route, error, 'unsent');
		}
	}

	#message({method, path, query = {}, body, accept = 'application/json'}: Request, credential: Credential) {
		const {server, prefix} = this.route;
		const given = Object.entries(query).filter(([, value]) => value !== undefined);
		const search = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
		// Even on loopback, where it costs about what it saves: the address may be a tunnel's.
		const isCompressed = !query.watch && !this.context.cluster.fields['disable-compression'];
		return {
			method: method ?? 'GET',
			path: `${prefix}${path}${search.size > 0 ? `?${search.toString()}` : ''}`,
			body: JSON.stringify(body) as string | undefined,
			headers: {
				// As with kubectl, credentials never travel in the clear, but impersonation does: `kubectl proxy` passes it on.
				...(server.protocol === 'https:' ? credential.headers : omit(credential.headers, ['authorization'])),
				accept,
				'user-agent': `${fieldManager} (${process.platform}/${process.arch})`,
				...(isCompressed && {'accept-encoding': 'gzip'}),
				...(method && {'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json'}),
			},
		};
	}

	/** Resolves with the server's refusal, if that is its answer. */
	async #exchange(request: Request, credential: Credential, receive: Receiver): Promise<Status | undefined> {
		const {duration = 0} = request;
		const silence = duration ? this.timing.lag : this.timing.reply;
		const deadline = performance.now() + (duration ? Infinity : this.timing.request);
		const send = await this.#open(credential);
		return unlessSilent(request.signal, async (signal, allow) => {
			const asLost = (error: unknown) => {
				throw this.lost(signal.reason ?? error);
			};

			allow(silence);
			const reply = await send({...this.#message(request, credential), signal}).catch(asLost);
			const dueAt = performance.now() + duration;
			const isRefusal = reply.status >= 300;
			const refusal: Uint8Array[] = [];
			this.hasAnswered = true;
			const chunks = reply.body[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, undefined>;
			for (;;) {
				allow(Math.max(0, dueAt - performance.now()) + silence);
				const {value} = await chunks.next().catch(asLost);
				if (!value) {
					return isRefusal ? readRefusal(reply, Buffer.concat(refusal)) : undefined;
				}

				if (performance.now() > deadline) {
					throw this.lost(new AccessError(message('link-timed-out')));
				}

				if (isRefusal) {
					refusal.push(value);
				} else {
					receive(value, reply);
				}
			}
		});
	}
}

function readRefusal({status, headers}: Reply, bytes: Uint8Array): Status {
	let body: Status = {};
	try {
		const reader = openEnvelope(bytes);
		body = {...((reader ? statusMessage(reader) : JSON.parse(textOf(bytes))) as Status)};
	} catch {
		// Throttling and gateways answer in plain text or HTML.
		body = headers['content-type']?.startsWith('text/plain') ? {message: textOf(bytes).trim().slice(0, 300)} : {};
	}

	const retryAfterSeconds = Number(headers['retry-after']) || body.details?.retryAfterSeconds;
	return {code: status, message: body.message, details: {causes: body.details?.causes, retryAfterSeconds}};
}
