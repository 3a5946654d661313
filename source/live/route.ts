import {BlockList, isIP} from 'node:net';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Context, Environment} from './kubeconfig.ts';

/** Where a context's requests go. */
export type Route = {
	readonly server: URL;
	/** The path under which a gateway such as Rancher serves the API. */
	readonly prefix: string;
	readonly proxy: URL | undefined;
};

const defaultPorts: Record<string, number> = {http: 80, https: 443, socks5: 1080, socks5h: 1080};

export const addressOf = (url: URL): {host: string; port: number} => ({
	host: url.hostname.replaceAll(/[\[\]]/gv, ''),
	port: Number(url.port || defaultPorts[url.protocol.slice(0, -1)]),
});

function isInRange(host: string, range: string): boolean {
	const [network = '', bits] = range.split('/');
	const family = isIP(host);
	const mostBits = family === 4 ? 32 : 128;
	if (family === 0 || isIP(network) !== family || !/^\d+$/v.test(bits ?? '0') || Number(bits) > mostBits) {
		return false;
	}

	const type = family === 4 ? 'ipv4' : 'ipv6';
	const list = new BlockList();
	list.addSubnet(network, Number(bits ?? mostBits), type);
	return list.check(host, type);
}

export function isLoopback(url: URL): boolean {
	const {host} = addressOf(url);
	return host === 'localhost' || isInRange(host, '127.0.0.0/8') || isInRange(host, '::1');
}

/** One entry of NO_PROXY, as Go reads it: `*`, a range, an address, a domain with its subdomains, or `.subdomains`. */
function exempts(entry: string, server: URL): boolean {
	const {host, port} = addressOf(server);
	const [, withoutPort = entry, entryPort = port] = /^(\[.*\]|[^:]*):(\d+)$/v.exec(entry) ?? [];
	const name = withoutPort.replaceAll(/^\*(?=\.)|[\[\]]/gv, '');
	const isMatch = isIP(host)
		? isInRange(host, name)
		: host === name || host.endsWith(name.startsWith('.') ? name : `.${name}`);
	return entry === '*' || (isMatch && Number(entryPort) === port);
}

function proxyFromEnvironment(server: URL, env: Environment): string | undefined {
	const variable = (name: string) => [env[name], env[name.toLowerCase()]].find(Boolean);
	const exemptions = (variable('NO_PROXY') ?? '').toLowerCase().match(/[^\s,]+/gv) ?? [];
	return isLoopback(server) || exemptions.some((entry) => exempts(entry, server))
		? undefined
		: variable(server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
}

export function routeOf({name, cluster, user, env}: Context): Route {
	const parse = (what: 'server' | 'proxy', text: string, schemes: readonly [string, ...string[]]) => {
		const whole = text.includes('://') ? text : `${schemes[0]}://${text}`;
		const url = URL.canParse(whole) ? new URL(whole) : undefined;
		if (!url || !schemes.includes(url.protocol.slice(0, -1))) {
			throw new InputError(message('address-unusable', name, what, schemes));
		}

		return url;
	};

	const hasTls = [cluster.caData, cluster.caFile, cluster.skipTLSVerify, user?.certData, user?.certFile].some(Boolean);
	const server = parse('server', cluster.server, hasTls ? ['https', 'http'] : ['http', 'https']);
	const proxy = [cluster.proxyUrl, proxyFromEnvironment(server, env)].find(Boolean);
	return {
		server,
		prefix: server.pathname.replace(/\/$/v, ''),
		proxy: proxy ? parse('proxy', proxy, ['http', 'https', 'socks5', 'socks5h']) : undefined,
	};
}
