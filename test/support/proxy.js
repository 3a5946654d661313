import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import {pipeline} from 'node:stream';
import {buffer} from 'node:stream/consumers';
import {writeKubeconfig} from './control-plane/kubeconfig.js';
import {temporaryFolder} from './environment.js';

const ignore = () => undefined;

/** Listens on loopback until the test ends. Resolves to the port and the open sockets. */
async function listen(t, server) {
	const sockets = new Set();
	server.on('connection', (socket) => {
		sockets.add(socket);
		socket.on('error', ignore).once('close', () => sockets.delete(socket));
	});
	await once(server.listen(0, '127.0.0.1'), 'listening');
	t.teardown(() => {
		server.close();
		for (const socket of sockets) {
			socket.destroy();
		}
	});
	return {port: server.address().port, sockets};
}

function splice(socket, port) {
	const upstream = net.connect({port, host: '127.0.0.1', noDelay: true});
	pipeline(socket.setNoDelay(), upstream, socket, ignore);
	return upstream;
}

/** Relays bytes to a port, and can lose them as a network does. */
async function startRelay(t, target) {
	const upstreams = new Map();
	let isFrozen = false;
	const server = net.createServer((socket) => isFrozen || upstreams.set(socket, splice(socket, target)));
	const {port, sockets} = await listen(t, server);
	const drop = () => {
		for (const socket of sockets) {
			socket.resetAndDestroy();
		}
	};

	return {
		port,
		drop,
		freeze() {
			isFrozen = true;
			for (const [socket, upstream] of upstreams) {
				socket.unpipe(upstream);
				upstream.unpipe(socket);
			}
		},
		thaw() {
			isFrozen = false;
		},
	};
}

const withoutHopHeaders = (headers) =>
	Object.fromEntries(
		Object.entries(headers).filter(([name]) => !/^(:|(host|connection|keep-alive|transfer-encoding)$)/v.test(name)),
	);

/** One request on its way, with the things that can happen to it. */
async function exchangeOf(request, response, {cluster, agent, prefix, token}) {
	const {method} = request;
	const url = request.url.startsWith(prefix) ? request.url.slice(prefix.length) : '/outside-the-prefix';
	const body = await buffer(request);
	const headers = {...(token && {authorization: `Bearer ${token}`}), ...withoutHopHeaders(request.headers)};
	const exchange = {
		method,
		url,
		headers,
		body: body.toString(),
		response,
		at: Date.now(),
		async send() {
			const outgoing = https.request(cluster.server + url, {
				method,
				agent,
				headers: {...headers, 'content-length': body.length},
			});
			const [reply] = await once(outgoing.on('error', ignore).end(body), 'response');
			return reply.on('error', ignore);
		},
		async forward() {
			const reply = await exchange.send();
			response.writeHead(reply.statusCode, withoutHopHeaders(reply.headers)).flushHeaders();
			response.once('close', () => reply.destroy());
			reply.once('close', () => reply.complete || exchange.isStalled || response.destroy());
			reply.pipe(response);
			exchange.stall = () => {
				exchange.isStalled = true;
				reply.unpipe(response);
			};
		},
		async loseReply() {
			await buffer(await exchange.send());
			response.destroy();
		},
		loseRequest: () => response.destroy(),
		answer(code, message, extraHeaders) {
			response.writeHead(code, {'content-type': 'application/json', ...extraHeaders});
			response.end(JSON.stringify({kind: 'Status', code, message}));
		},
	};
	response.once('close', () => {
		exchange.isOver = true;
	});
	return exchange;
}

function serverFor(protocol, identity) {
	if (protocol === 'plain') {
		return http.createServer();
	}

	return protocol === 'http2' ? http2.createSecureServer(identity) : https.createServer(identity);
}

/**
A gateway before the real API server that records requests and makes faults. `protocol` is `http2`, `http1`, or `plain`,
which signs requests itself as `kubectl proxy` does. readme.md describes the result.
*/
export async function startProxy(t, cluster, {protocol = 'http2', prefix = '', token = cluster.token, identity} = {}) {
	identity ??= {cert: cluster.ca, key: readFileSync(path.join(cluster.folder, 'ca.key'))};
	const agent = new https.Agent({ca: cluster.ca, keepAlive: true});
	const settings = {cluster, agent, prefix, token: protocol === 'plain' && token};
	const requests = [];
	const rules = [];
	const gateway = serverFor(protocol, identity).on('request', async (request, response) => {
		try {
			const exchange = await exchangeOf(request, response, settings);
			requests.push(exchange);
			const rule = rules.find(({pattern, left}) => left > 0 && pattern.test(`${exchange.method} ${exchange.url}`));
			if (rule) {
				rule.left--;
			}

			await (rule ? rule.handle(exchange) : exchange.forward());
		} catch {
			response.destroy();
		}
	});
	const listener = await listen(t, gateway);
	const {port, ...faults} = await startRelay(t, listener.port);
	t.teardown(() => agent.destroy());
	const server = `${protocol === 'plain' ? 'http' : 'https'}://127.0.0.1:${port}${prefix}`;
	const kubeconfig = writeKubeconfig(path.join(temporaryFolder(), 'kubeconfig'), {server, ca: cluster.ca, token});
	const matching = (pattern) => requests.filter(({method, url}) => pattern.test(`${method} ${url}`));
	return {
		...faults,
		server,
		kubeconfig,
		env: {...cluster.env, KUBECONFIG: kubeconfig},
		requests: (pattern = /^/v) => matching(pattern),
		open: (pattern) => matching(pattern).filter((exchange) => exchange.stall && !exchange.isOver),
		intercept(pattern, handle, times = 1) {
			const rule = {pattern, handle, left: times};
			rules.push(rule);
			return rule;
		},
	};
}

function socksServer(connect) {
	const serve = async (socket) => {
		await once(socket, 'data');
		socket.write(Uint8Array.of(5, 0));
		const [request] = await once(socket, 'data');
		socket.write(Uint8Array.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
		connect(socket, {target: `${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`});
	};

	return net.createServer((socket) => serve(socket).catch(ignore));
}

const connectServer = (connect) =>
	http.createServer().on('connect', (request, socket) => {
		socket.write('HTTP/1.1 200 OK\r\n\r\n');
		connect(socket, {target: request.url, authorization: request.headers['proxy-authorization']});
	});

/** A forward proxy, `http` or `socks5`, whose tunnels all lead to the test cluster whatever name they ask for. */
export async function startTunnel(t, cluster, scheme = 'http') {
	const tunnels = [];
	const server = (scheme === 'http' ? connectServer : socksServer)((socket, tunnel) => {
		tunnels.push(tunnel);
		splice(socket, Number(new URL(cluster.server).port));
	});
	const {port} = await listen(t, server);
	return {url: `${scheme}://127.0.0.1:${port}`, tunnels};
}
