import test from 'ava';
import {routeOf} from '../../source/live/route.ts';

const route = (server, env = {}, cluster = {}) => routeOf({name: 'lab', cluster: {server, ...cluster}, env});
const proxy = 'http://proxy.example:3128/';

const exemptions = [
	['nothing is exempt by default', 'https://api.example.com', '', false],
	['a star exempts everything', 'https://api.example.com', '*', true],
	['a domain covers itself', 'https://example.com', 'example.com', true],
	['a domain covers its subdomains', 'https://api.example.com', 'other.org, EXAMPLE.com', true],
	['a domain does not cover a longer name', 'https://badexample.com', 'example.com', false],
	['a leading dot covers subdomains', 'https://api.example.com', '.example.com', true],
	['a leading dot leaves out the domain', 'https://example.com', '.example.com', false],
	['a leading star is a leading dot', 'https://api.example.com', '*.example.com', true],
	['a port has to agree', 'https://api.example.com:6443', 'example.com:443', false],
	['the default port agrees', 'https://api.example.com', 'example.com:443', true],
	['a range covers its addresses', 'https://10.1.2.3:6443', '10.0.0.0/8', true],
	['a range covers no others', 'https://11.1.2.3:6443', '10.0.0.0/8', false],
	['a malformed range covers nothing', 'https://10.1.2.3', '10.0.0.0/80,10.0.0.0/,10.0.0.0/-1', false],
	['an address is no suffix', 'https://110.1.2.3', '10.1.2.3', false],
	['an IPv6 range works', 'https://[fd00::1]:6443', 'fd00::/8', true],
	['an IPv6 address may have a port', 'https://[fd00::1]:6443', '[fd00::1]:6443', true],
	['loopback is always exempt', 'https://127.0.0.2:6443', '', true],
	['localhost is always exempt', 'https://localhost:6443', '', true],
];

for (const [title, server, list, isExempt] of exemptions) {
	test(`NO_PROXY: ${title}`, (t) => {
		t.is(route(server, {HTTPS_PROXY: proxy, NO_PROXY: list}).proxy?.href, isExempt ? undefined : proxy);
	});
}

test('the variables may be in lower case, and the proxy may lack a scheme', (t) => {
	const env = Object.fromEntries([['https_proxy', 'proxy.example:3128']]);
	t.is(route('https://api.example.com', env).proxy.href, proxy);
});

test('HTTP_PROXY does not apply to an https server', (t) => {
	t.is(route('https://api.example.com', {HTTP_PROXY: proxy}).proxy, undefined);
});

test('proxy-url beats the environment', (t) => {
	const env = {HTTPS_PROXY: 'http://other.example', NO_PROXY: '*'};
	t.is(route('https://127.0.0.1', env, {proxyUrl: proxy}).proxy.href, proxy);
});

test('a server without a scheme is https if it has a certificate authority', (t) => {
	t.is(route('api.example.com:6443', {}, {caFile: 'ca.crt'}).server.protocol, 'https:');
});

test('an unusable proxy is refused without showing its password', (t) => {
	const unusable = () => route('https://api.example.com', {HTTPS_PROXY: 'ftp://me:secret@proxy.example'});
	const {text} = t.throws(unusable, {code: 'address-unusable'});
	t.notRegex(JSON.stringify(text.facts), /secret/v);
});
