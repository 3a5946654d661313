import {Buffer} from 'node:buffer';
import {once} from 'node:events';
import net, {type Socket} from 'node:net';
import tls from 'node:tls';
import {AccessError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {addressOf, type Route} from './route.ts';

export type TlsSettings = Pick<tls.ConnectionOptions, 'ca' | 'cert' | 'key' | 'rejectUnauthorized' | 'servername'>;

async function open(url: URL, signal: AbortSignal): Promise<Socket> {
	const socket = net.connect({...addressOf(url), noDelay: true, autoSelectFamily: true});
	return whenReady(socket, 'connect', signal);
}

async function whenReady(socket: Socket, event: string, signal: AbortSignal): Promise<Socket> {
	try {
		await once(socket, event, {signal});
		return socket;
	} catch (error) {
		socket.destroy();
		throw error;
	}
}

async function secure(socket: Socket, url: URL, settings: TlsSettings, signal: AbortSignal) {
	const host = settings.servername ?? addressOf(url).host;
	// An address is checked against the certificate like a name, but may not be announced as one.
	const servername = net.isIP(host) ? undefined : host;
	// As in Go, any certificate that the kubeconfig gives is trusted, a root or not.
	const options = {...settings, socket, host, servername, allowPartialTrustChain: Boolean(settings.ca)};
	try {
		// eslint-disable-next-line @typescript-eslint/naming-convention
		return await whenReady(tls.connect({...options, ALPNProtocols: ['h2', 'http/1.1']}), 'secureConnect', signal);
	} catch (error) {
		socket.destroy();
		throw error;
	}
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
	if (statusCode !== 200) {
		socket.destroy();
		throw new AccessError(message('link-proxy-refused', statusCode));
	}

	return socket.setNoDelay();
}

async function socksTunnel(server: URL, proxy: URL, signal: AbortSignal): Promise<Socket> {
	const {openSocksTunnel} = await import('./socks.ts');
	return openSocksTunnel(await open(proxy, signal), {server, proxy, signal});
}

/** A socket to the API server, through the proxy if there is one, on which HTTP/2 is offered. */
export async function dial({server, proxy}: Route, settings: TlsSettings, signal: AbortSignal): Promise<Socket> {
	const tunnel = proxy?.protocol.startsWith('socks') ? socksTunnel : httpTunnel;
	const socket = await (proxy ? tunnel(server, proxy, signal) : open(server, signal));
	return server.protocol === 'https:' ? secure(socket, server, settings, signal) : socket;
}
