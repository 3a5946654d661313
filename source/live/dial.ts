import {Buffer} from 'node:buffer';
import {addAbortListener, once} from 'node:events';
import net, {type Socket} from 'node:net';
import tls from 'node:tls';
import {AccessError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {addressOf, type Route} from './route.ts';

export type TlsSettings = Pick<tls.ConnectionOptions, 'ca' | 'cert' | 'key' | 'rejectUnauthorized' | 'servername'>;

function destroyedOn(signal: AbortSignal, socket: Socket): Socket {
	addAbortListener(signal, () => {
		socket.destroy();
	});
	return socket;
}

async function open(url: URL, signal: AbortSignal): Promise<Socket> {
	const socket = destroyedOn(signal, net.connect({...addressOf(url), noDelay: true, autoSelectFamily: true}));
	await once(socket, 'connect', {signal});
	return socket;
}

async function secure(socket: Socket, url: URL, settings: TlsSettings, signal: AbortSignal) {
	const host = settings.servername ?? addressOf(url).host;
	// An address is checked against the certificate like a name, but may not be announced as one.
	const servername = net.isIP(host) ? undefined : host;
	// As in Go, any certificate that the kubeconfig gives is trusted, a root or not.
	const options = {...settings, socket, host, servername, allowPartialTrustChain: Boolean(settings.ca)};
	// eslint-disable-next-line @typescript-eslint/naming-convention
	const secured = destroyedOn(signal, tls.connect({...options, ALPNProtocols: ['h2', 'http/1.1']}));
	await once(secured, 'secureConnect', {signal});
	return secured;
}

async function httpTunnel(server: URL, proxy: URL, signal: AbortSignal): Promise<Socket> {
	const {request} = await (proxy.protocol === 'https:' ? import('node:https') : import('node:http'));
	const target = `${server.hostname}:${addressOf(server).port}`;
	const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
	const address = addressOf(proxy);
	const headers = {host: target, ...(proxy.username && {'proxy-authorization': `Basic ${login}`})};
	const servername = net.isIP(address.host) ? '' : address.host;
	const options = {...address, method: 'CONNECT', path: target, headers, servername, agent: false, signal};
	const [{statusCode}, socket] = (await once(request(options).end(), 'connect')) as [{statusCode: number}, Socket];
	destroyedOn(signal, socket);
	if (statusCode !== 200) {
		throw new AccessError(message('link-proxy-refused', statusCode));
	}

	return socket.setNoDelay();
}

/** The proxy resolves the server's name. */
async function socksTunnel(server: URL, url: URL, signal: AbortSignal): Promise<Socket> {
	const socks = await import('./socks.ts');
	const socket = await open(url, signal);
	const login = {userId: decodeURIComponent(url.username), password: decodeURIComponent(url.password)};
	const route = {proxy: {...addressOf(url), ...login, type: 5}, destination: addressOf(server)} as const;
	// eslint-disable-next-line @typescript-eslint/naming-convention
	await socks.SocksClient.createConnection({...route, command: 'connect', existing_socket: socket});
	return socket;
}

/** A socket to the API server, through any proxy, on which HTTP/2 is offered. Abort to clear up after a failure. */
export async function dial({server, proxy}: Route, settings: TlsSettings, signal: AbortSignal): Promise<Socket> {
	const tunnel = proxy?.protocol.startsWith('socks') ? socksTunnel : httpTunnel;
	const socket = await (proxy ? tunnel(server, proxy, signal) : open(server, signal));
	return server.protocol === 'https:' ? secure(socket, server, settings, signal) : socket;
}
