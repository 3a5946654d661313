import {readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {kindNames} from '../../source/api/kinds.ts';
import {AccessError, InputError} from '../../source/base/errors.ts';
import {adviceOf, say} from '../../source/words/say.ts';
import {createAuthority, createChain} from '../support/control-plane/certificates.js';
import {base64, kubeconfigWith, openLive} from '../support/live.js';
import {startProxy, startTunnel} from '../support/proxy.js';
import {realTest} from '../support/real-test.js';
import {openTerminal} from '../support/terminal.js';

const nodeA = {kind: 'Node', name: 'node-a'};
const direct = (cluster, fields) => ({
	server: cluster.server,
	'certificate-authority-data': base64(cluster.ca),
	...fields,
});
const open = (t, server, user, {files, ...options} = {}) =>
	openLive(t, {kubeconfig: kubeconfigWith(server, user, files)}, options);
const superuser = (cluster, name) => cluster.addUser(name, {groups: ['system:masters']});

/** Reads, writes, and sees the write come back through a watch. */
async function assertWorks(t, live) {
	t.is(live.state.count('Node'), 3);
	const mark = String(Math.random());
	await live.patch(nodeA, {metadata: {labels: {mark}}});
	t.is(live.state.get('Node', 'node-a').labels.mark, mark);
}

// Prints the next of the statuses in its file, and logs how it was launched.
const plugin = String.raw`#!${process.execPath}
const fs = require('node:fs');
fs.appendFileSync(__dirname + '/launches', JSON.stringify([process.argv.slice(2), process.env.PROFILE, JSON.parse(process.env.KUBERNETES_EXEC_INFO)]) + '\n');
const count = fs.readFileSync(__dirname + '/launches', 'utf8').trim().split('\n').length;
const statuses = JSON.parse(fs.readFileSync(__dirname + '/statuses', 'utf8'));
console.log(JSON.stringify({kind: 'ExecCredential', status: statuses[count - 1] ?? statuses.at(-1)}));`;

async function openWithPlugin(t, cluster, statuses, fields) {
	const exec = {apiVersion: 'client.authentication.k8s.io/v1beta1', command: './bin/login.cjs', ...fields};
	const files = {'bin/login.cjs': plugin, 'bin/statuses': JSON.stringify(statuses)};
	const kubeconfig = kubeconfigWith(direct(cluster), {exec}, files);
	const launches = () =>
		readFileSync(path.join(kubeconfig, '../bin/launches'), 'utf8')
			.trim()
			.split('\n')
			.map((line) => JSON.parse(line));
	return {live: await openLive(t, {kubeconfig}), launches};
}

realTest('an embedded client certificate works, as kind and k3s write it', async (t, cluster) => {
	const {certificate, key} = await superuser(cluster, 'kind');
	const user = {'client-certificate-data': base64(certificate), 'client-key-data': base64(key)};
	const live = await open(t, direct(cluster), user);
	await assertWorks(t, live);
	t.like(live.identity, {mode: 'live', name: 'lab', origin: cluster.server, version: cluster.version});
});

realTest('certificates may be files beside the kubeconfig', async (t, cluster) => {
	const {certificate, key} = await superuser(cluster, 'minikube');
	const files = {'ca.crt': cluster.ca, 'me/client.crt': certificate, 'me/client.key': key};
	const user = {'client-certificate': 'me/client.crt', 'client-key': 'me/client.key'};
	await assertWorks(t, await open(t, {server: `${cluster.server}/`, 'certificate-authority': 'ca.crt'}, user, {files}));
});

realTest('a token file is read again when its token is rejected', async (t, cluster) => {
	const rules = [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}];
	const {token} = await cluster.addUser('rotated', {auth: 'token', rules});
	const proxy = await startProxy(t, cluster);
	const kubeconfig = kubeconfigWith(
		direct(cluster, {server: proxy.server}),
		{tokenFile: 'token'},
		{token: `${token}\n`},
	);
	const live = await openLive(t, {kubeconfig});
	writeFileSync(path.join(kubeconfig, '../token'), cluster.token);
	proxy.intercept(/^PATCH/v, (exchange) => exchange.answer(401));
	await assertWorks(t, live);
	t.deepEqual(
		proxy.requests(/^PATCH/v).map(({headers}) => headers.authorization),
		[`Bearer ${token}`, `Bearer ${cluster.token}`],
	);
});

realTest('one launch of a plugin serves every request, as EKS and GKE set it up', async (t, cluster) => {
	const fields = {args: ['get-token'], env: [{name: 'PROFILE', value: 'prod'}], provideClusterInfo: true};
	const {live, launches} = await openWithPlugin(t, cluster, [{token: cluster.token}], fields);
	await assertWorks(t, live);
	const info = {
		kind: 'ExecCredential',
		apiVersion: 'client.authentication.k8s.io/v1beta1',
		spec: {interactive: false, cluster: direct(cluster)},
	};
	t.deepEqual(launches(), [[['get-token'], 'prod', info]]);
});

realTest('an expired token is renewed once for all requests', async (t, cluster) => {
	const statuses = [{token: 'old', expirationTimestamp: '2020-01-01T00:00:00Z'}, {token: cluster.token}];
	const {live, launches} = await openWithPlugin(t, cluster, statuses, {env: null, args: null});
	await assertWorks(t, live);
	t.is(launches().length, 2);
});

realTest('a token rejected before its time is renewed once for all requests', async (t, cluster) => {
	const statuses = [{token: 'revoked', expirationTimestamp: '2100-01-01T00:00:00Z'}, {token: cluster.token}];
	const {live, launches} = await openWithPlugin(t, cluster, statuses);
	await assertWorks(t, live);
	t.is(launches().length, 2);
});

realTest('a plugin whose tokens are all rejected is not launched again and again', async (t, cluster) => {
	const proxy = await startProxy(t, cluster);
	proxy.intercept(/nodes\/node-a/v, (exchange) => exchange.answer(401), 4);
	const {live, launches} = await openWithPlugin(t, {...cluster, server: proxy.server}, [{token: cluster.token}]);
	await t.throwsAsync(live.fetch(nodeA), {code: 'credentials-rejected'});
	await t.throwsAsync(live.fetch(nodeA), {code: 'credentials-rejected'});
	t.is(launches().length, 2);
});

realTest('a plugin may ask its questions on the terminal', async (t, cluster) => {
	const login = `#!/bin/sh\nprintf 'Code: ' >&2; read code; [ "$code" = 42 ] && echo '{"status":{"token":"${cluster.token}"}}'`;
	const kubeconfig = kubeconfigWith(direct(cluster), {exec: {command: './login'}}, {login});
	const terminal = openTerminal(['status'], {env: {KUBECONFIG: kubeconfig}});
	t.teardown(() => terminal.close());
	await terminal.waitFor('Code:');
	await terminal.press('4', '2', 'enter');
	await terminal.waitFor('3 nodes');
	t.is(await terminal.exit, 0);
});

realTest('a plugin may give a client certificate, and replace one that is rejected', async (t, cluster) => {
	const stranger = await createAuthority();
	const pairs = [await stranger.issue('nobody', []), await superuser(cluster, 'teleport')];
	const statuses = pairs.map(({certificate, key}) => ({clientCertificateData: certificate, clientKeyData: key}));
	const {live, launches} = await openWithPlugin(t, cluster, statuses);
	await assertWorks(t, live);
	t.is(launches().length, 2);
});

realTest('an OIDC provider entry gives its ID token', async (t, cluster) => {
	const user = {'auth-provider': {name: 'oidc', config: {'id-token': cluster.token}}};
	await assertWorks(t, await open(t, direct(cluster), user));
});

realTest('an impersonated user acts with that user’s groups and no more', async (t, cluster) => {
	await assertWorks(
		t,
		await open(t, direct(cluster), {token: cluster.token, as: 'x', 'as-groups': ['a', 'system:masters']}),
	);
	const {text} = await t.throwsAsync(open(t, direct(cluster), {token: cluster.token, as: 'x'}));
	t.regex(say(text), /User "x" cannot list/v);
});

for (const protocol of ['http2', 'http1', 'plain']) {
	realTest(`a server may have a path, behind a gateway that speaks ${protocol}`, async (t, cluster) => {
		const proxy = await startProxy(t, cluster, {protocol, prefix: '/k8s/clusters/c-1'});
		await assertWorks(t, await openLive(t, proxy));
	});
}

realTest('credentials are not sent over plain HTTP', async (t, cluster) => {
	const proxy = await startProxy(t, cluster, {protocol: 'plain'});
	await open(t, {server: proxy.server}, {token: 'secret'});
	t.false(proxy.requests().some(({headers}) => headers.authorization.includes('secret')));
});

// Only the proxy is ever asked for this name, and the certificate does not have it.
const farAway = {server: 'https://api.kubedrill.invalid:6443', 'tls-server-name': 'localhost'};

for (const scheme of ['http', 'socks5']) {
	realTest(`proxy-url may be ${scheme}, and one tunnel carries everything`, async (t, cluster) => {
		const {url, tunnels} = await startTunnel(t, cluster, scheme);
		await assertWorks(t, await open(t, direct(cluster, {...farAway, 'proxy-url': url}), {token: cluster.token}));
		t.deepEqual(
			tunnels.map(({target}) => target),
			['api.kubedrill.invalid:6443'],
		);
	});
}

realTest('HTTPS_PROXY is used, with its password', async (t, cluster) => {
	const {url, tunnels} = await startTunnel(t, cluster);
	const env = {HTTPS_PROXY: url.replace('//', '//me:p%40ss@')};
	await assertWorks(t, await open(t, direct(cluster, farAway), {token: cluster.token}, {env}));
	t.is(tunnels[0].authorization, `Basic ${base64('me:p@ss')}`);
});

realTest('insecure-skip-tls-verify accepts an unknown certificate', async (t, cluster) => {
	await assertWorks(
		t,
		await open(t, {server: cluster.server, 'insecure-skip-tls-verify': true}, {token: cluster.token}),
	);
});

const execOf = (command, fields) => ({exec: {command, ...fields}});
const script = (body) => ({login: `#!/bin/sh\n${body}\n`});

realTest('an intermediate authority is trusted, for what it signed and no more', async (t, cluster) => {
	const {intermediate, identity} = await createChain();
	const {server} = await startProxy(t, cluster, {identity});
	await assertWorks(t, await open(t, direct({server, ca: intermediate}), {token: cluster.token}));
	const other = await createChain();
	await t.throwsAsync(open(t, direct({server, ca: other.intermediate}), {}), {code: 'server-untrusted'});
});

realTest('a token may end in a newline, and a plugin may print YAML', async (t, cluster) => {
	await assertWorks(t, await open(t, direct(cluster), {token: `${cluster.token}\n`}));
	const files = script(`cat <<END\nkind: ExecCredential\nstatus:\n  token: |\n    ${cluster.token}\nEND`);
	await assertWorks(t, await open(t, direct(cluster), execOf('./login'), {files}));
});

const failures = [
	[
		'an authority that is not to be checked',
		{server: {'insecure-skip-tls-verify': true}},
		InputError,
		/both/v,
		/Remove/v,
	],
	['a token of two lines', {user: {token: 'a\nb'}}, InputError, /line break/v, /Correct/v],
	['an unknown certificate', {server: {'certificate-authority-data': ''}}, AccessError, /not trusted/v, /fresh/v],
	['a certificate for another name', {server: {'tls-server-name': 'x'}}, AccessError, /not trusted/v, /tls-server/v],
	['a rejected token', {user: {token: 'wrong'}}, AccessError, /rejected your credentials/v, /Log in again/v],
	['a missing token file', {user: {tokenFile: 'gone'}}, InputError, /Cannot read a file.*gone/v, /relative path/v],
	['a missing certificate file', {user: {'client-certificate': 'gone'}}, InputError, /gone/v, /relative path/v],
	[
		'a corrupt client certificate',
		{user: {'client-certificate-data': base64('x'), 'client-key-data': base64('y')}},
		InputError,
		/cannot be used/v,
		/fresh/v,
	],
	['a removed auth-provider', {user: {'auth-provider': {name: 'gcp'}}}, InputError, /"gcp"/v, /credential plugin/v],
	[
		'a plugin that is not installed',
		{user: execOf('./gone', {installHint: 'Install the SDK.'})},
		AccessError,
		/could not be run/v,
		/^Install the SDK\.$/v,
	],
	[
		'a plugin that fails',
		{user: execOf('./login'), files: script('echo "SSO session expired" >&2; exit 1')},
		AccessError,
		/failed: SSO session expired/v,
		/Log in again/v,
	],
	[
		'a plugin that prints something else',
		{user: execOf('./login'), files: script('echo hello')},
		AccessError,
		/printed no ExecCredential/v,
		/Log in again/v,
	],
	['a user without rights', {user: {}}, AccessError, /cannot list/v, /auth can-i/v],
];

realTest('each failure to connect has one message that names the context, and a next step', async (t, cluster) => {
	for (const [title, {server, user = {token: cluster.token}, files}, instanceOf, message, hint] of failures) {
		const error = await t.throwsAsync(open(t, direct(cluster, server), user, {files}), {instanceOf}, title);
		t.regex(say(error.text), message, title);
		t.regex(say(error.text), /context "lab"/iv, title);
		t.regex(say(error.text, 'fr'), /contexte « lab »/v, title);
		t.regex(adviceOf(error), hint, title);
	}
});

// Closing a session while Node is reading from it corrupts memory, which ends the process only now and then.
realTest('a rejected token is an error and not a crash, however often it is tried', async (t, cluster) => {
	const kubeconfig = kubeconfigWith(direct(cluster), {token: 'wrong'});
	for (let attempt = 0; attempt < 200; attempt++) {
		await t.throwsAsync(openLive(t, {kubeconfig}), {code: 'credentials-rejected'});
	}
});

realTest('an address that is not a Kubernetes API is named as such', async (t, cluster) => {
	const proxy = await startProxy(t, cluster);
	proxy.intercept(/^/v, (exchange) => exchange.answer(404), kindNames.length + 1);
	const error = await t.throwsAsync(openLive(t, proxy), {instanceOf: AccessError});
	t.regex(adviceOf(error), /is the address of a Kubernetes API/v);
});

realTest('a server that accepts connections and says nothing is given up', async (t, cluster) => {
	const proxy = await startProxy(t, cluster);
	proxy.freeze();
	const {text} = await t.throwsAsync(openLive(t, proxy, {timing: {connect: 200}}), {code: 'server-unreachable'});
	t.is(text.facts[1].code, 'link-silent');
});

realTest('a dead server is reported', async (t, cluster) => {
	await cluster.stopApiServer();
	const {text} = await t.throwsAsync(openLive(t, cluster), {instanceOf: AccessError});
	t.is(say(text), `Cannot reach context "${cluster.context}" at ${cluster.server}: the connection was refused.`);
});
