import type {Socket} from 'node:net';
import {SocksClient} from 'socks';
import {addressOf} from './route.ts';

type Tunnel = {readonly server: URL; readonly proxy: URL; readonly signal: AbortSignal};

/** Turns a socket to a SOCKS proxy into one to the server. The proxy resolves the server's name. */
export async function openSocksTunnel(socket: Socket, {server, proxy, signal}: Tunnel): Promise<Socket> {
	signal.addEventListener('abort', () => {
		socket.destroy();
	});
	await SocksClient.createConnection({
		command: 'connect',
		// eslint-disable-next-line @typescript-eslint/naming-convention
		existing_socket: socket,
		destination: addressOf(server),
		proxy: {
			...addressOf(proxy),
			type: 5,
			userId: decodeURIComponent(proxy.username),
			password: decodeURIComponent(proxy.password),
		},
	});
	return socket;
}
