import {once, setMaxListeners} from 'node:events';
import type {IncomingHttpHeaders, IncomingMessage} from 'node:http';
import http2, {type ClientHttp2Session, type IncomingHttpStatusHeader} from 'node:http2';
import type {Socket} from 'node:net';
import type {Readable} from 'node:stream';
import {AccessError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {dial, type TlsSettings} from './dial.ts';
import {SilenceError} from './failures.ts';
import type {Route} from './route.ts';
import {afterSilence, unlessSilent, type Timing} from './timing.ts';

type Message = {
	readonly method: string;
	readonly path: string;
	readonly headers: Readonly<Record<string, string | string[]>>;
	readonly body: string | undefined;
	readonly signal: AbortSignal;
};

export type Reply = {readonly status: number; readonly headers: IncomingHttpHeaders; readonly body: Readable};

// A page of a list fits in a stream's window, so the server never waits for us to parse the page before.
const streamWindow = 8 * 1024 * 1024;

/** A dead route closes nothing and delivers nothing, which on a quiet cluster looks just like health. */
function pingUntilClosed(session: ClientHttp2Session, socket: Socket, interval: number): void {
	let {bytesRead} = socket;
	let heardAt = Date.now();
	let silences = 0;
	const beat = () => {
		if (socket.bytesRead === bytesRead) {
			silences++;
		} else {
			({bytesRead} = socket);
			heardAt = Date.now() - interval;
			silences = 0;
		}

		if (silences === 2) {
			session.destroy(new SilenceError(heardAt));
			socket.destroy();
		} else if (!session.closed && !session.destroyed) {
			session.ping(() => undefined);
			cancel = afterSilence(interval, beat);
		}
	};

	let cancel = afterSilence(interval, beat);
	session.once('close', () => {
		cancel();
	});
}

async function sendOn(session: ClientHttp2Session, {method, path, headers, body, signal}: Message): Promise<Reply> {
	// Left to itself, Node would send a DELETE without its body, and so without its preconditions.
	const options = {signal, endStream: body === undefined};
	const target = {[http2.constants.HTTP2_HEADER_METHOD]: method, [http2.constants.HTTP2_HEADER_PATH]: path};
	const stream = session.request({...headers, ...target}, options).end(body);
	return new Promise((resolve, reject) => {
		stream.on('error', reject);
		stream.once('close', () => {
			reject(new AccessError(message('link-closed')));
		});
		stream.once('response', (headers: IncomingHttpHeaders & IncomingHttpStatusHeader) => {
			resolve({status: headers[':status'] ?? 0, headers, body: stream});
		});
	});
}

/** One HTTP/2 session for all requests. Where the far end speaks only HTTP/1.1, as `kubectl proxy` does, a socket each. */
export class Connection {
	readonly #sockets = new Set<Socket>();
	readonly #closing = new AbortController();
	#session: ClientHttp2Session | undefined;
	#opening: Promise<Socket | undefined> | undefined;
	#isHttp1 = false;

	constructor(
		readonly route: Route,
		readonly tls: TlsSettings,
		readonly timing: Timing,
	) {
		setMaxListeners(0, this.#closing.signal);
	}

	/** How to send one message. If this fails, nothing has been sent. */
	async open(): Promise<(message: Message) => Promise<Reply>> {
		const session = this.#session;
		if (session && !session.closed && !session.destroyed) {
			return async (message) => sendOn(session, message);
		}

		if (this.#opening && !this.#isHttp1) {
			await this.#opening;
			return this.open();
		}

		this.#opening = this.#connect().finally(() => {
			this.#opening = undefined;
		});
		const socket = await this.#opening;
		return socket ? async (message) => this.#sendAlone(socket, message) : this.open();
	}

	close(): void {
		this.#closing.abort();
		// What awaits a reply runs inside Node's HTTP/2 parser, which would go on to use the streams that this frees.
		setImmediate(() => {
			this.#session?.destroy();
			for (const socket of this.#sockets) {
				socket.destroy();
			}
		});
	}

	/** Starts a session, or else returns the socket for an HTTP/1.1 request. */
	async #connect(): Promise<Socket | undefined> {
		const socket = await unlessSilent(this.#closing.signal, async (signal, allow) => {
			allow(this.timing.connect);
			return dial(this.route, this.tls, signal).catch((error: unknown) => {
				signal.throwIfAborted();
				throw error;
			});
		});
		this.#sockets.add(socket);
		socket.once('close', () => {
			this.#sockets.delete(socket);
		});
		// Each request learns of a failure from its own stream.
		socket.on('error', () => undefined);
		this.#isHttp1 = !('alpnProtocol' in socket && socket.alpnProtocol === 'h2');
		if (this.#isHttp1) {
			return socket;
		}

		const session = http2.connect(this.route.server.origin, {
			createConnection: () => socket,
			maxSessionMemory: 1000,
			settings: {enablePush: false, initialWindowSize: streamWindow, maxFrameSize: 1024 * 1024},
		});
		session.on('error', () => undefined);
		session.once('connect', () => {
			session.setLocalWindowSize(4 * streamWindow);
		});
		pingUntilClosed(session, socket, this.timing.ping);
		this.#session = session;
		return undefined;
	}

	async #sendAlone(socket: Socket, {method, path, headers, body, signal}: Message): Promise<Reply> {
		const {request} = await import('node:http');
		const {host} = this.route.server;
		const length = body === undefined ? {} : {'content-length': new TextEncoder().encode(body).length};
		const whole = {...headers, ...length, host};
		const outgoing = request({method, path, headers: whole, signal, createConnection: () => socket});
		outgoing.on('error', () => undefined).end(body);
		const [incoming] = (await once(outgoing, 'response')) as [IncomingMessage];
		return {status: incoming.statusCode ?? 0, headers: incoming.headers, body: incoming};
	}
}
