import {spawnSync} from 'node:child_process';
import {appendFileSync, readFileSync, statSync, symlinkSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {parse, parseAllDocuments} from 'yaml';
import {chooseContext} from '../../source/live/kubeconfig.ts';
import {contextOf} from '../../source/ticket/back-out.ts';
import {kubedrill, nodePath, spawnProgram} from '../support/cli.js';
import {findBinaries} from '../support/control-plane/binaries.js';
import {cliPath} from '../support/environment.js';
import {startIssuer} from '../support/issuer.js';
import {base64, folderWith, kubeconfigWith, openLive} from '../support/live.js';
import {deployment} from '../support/manifests.js';
import {startProxy} from '../support/proxy.js';
import {openTerminal} from '../support/terminal.js';

const issuer = await startIssuer();
// It declares hooks, after which AVA allows no wait.
const {realTest} = await import('../support/real-test.js');
const options = {
	flags: {
		'kube-apiserver': [
			`--oidc-issuer-url=${issuer.url}`,
			`--oidc-ca-file=${path.join(folderWith({ca: issuer.ca}), 'ca')}`,
			'--oidc-client-id=kubernetes',
			'--oidc-groups-claim=groups',
		],
	},
};
const test = (title, implementation) => realTest(title, options, implementation);

const read = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8');
const direct = (cluster) => ({server: cluster.server, 'certificate-authority-data': base64(cluster.ca)});
const authorityFile = (cluster) => path.join(folderWith({ca: cluster.ca}), 'ca');

async function kubectl(...arguments_) {
	return spawnProgram(path.join(await findBinaries(), 'kubectl'), arguments_).exit;
}

async function status(t, arguments_, env) {
	const {code, stdout, stderr} = await kubedrill(['status', '-o', 'json', ...arguments_], {env});
	t.is(code, 0, stderr);
	return JSON.parse(stdout);
}

test('--server and --token need no kubeconfig, but an authority', async (t, cluster) => {
	const flags = ['-s', cluster.server, '--token', cluster.token];
	const untrusted = await kubedrill(['status', ...flags]);
	t.is(untrusted.code, 3);
	t.false(untrusted.stderr.includes(cluster.token));
	for (const trust of [['--certificate-authority', authorityFile(cluster)], ['--insecure-skip-tls-verify']]) {
		t.like(await status(t, [...flags, ...trust]), {cluster: {name: new URL(cluster.server).host}, totals: {nodes: 3}});
	}
});

test('each flag replaces its own part of the context, as in kubectl', async (t, cluster) => {
	const elsewhere = {...direct(cluster), server: 'https://127.0.0.1:1', 'tls-server-name': 'other'};
	const stranger = {...direct(cluster), 'certificate-authority-data': base64(issuer.ca)};
	const {token} = cluster;
	const cases = [
		[elsewhere, {token}, ['--server', cluster.server], true],
		[stranger, {token}, ['--insecure-skip-tls-verify'], true],
		[stranger, {token}, ['--certificate-authority', authorityFile(cluster)], true],
		[direct(cluster), {token: 'wrong'}, ['--token', token], true],
		[direct(cluster), {token}, ['--token', 'wrong'], false],
		[direct(cluster), {token}, ['--as', 'x'], false],
		[direct(cluster), {token}, ['--as', 'x', '--as-uid', '7', '--as-group', 'a', '--as-group', 'system:masters'], true],
		[direct(cluster), {token, as: 'y', 'as-groups': ['system:masters']}, ['--as', 'x'], false],
		[direct(cluster), {token, as: 'y', 'as-groups': ['system:masters']}, ['--as-group', 'a'], false],
		[direct(cluster), {token}, ['--as-group', 'system:masters'], false],
	];
	for (const [server, user, flags, works] of cases) {
		const given = ['--kubeconfig', kubeconfigWith(server, user), ...flags];
		const results = [await kubectl('get', '--raw', '/api/v1/nodes', ...given), await kubedrill(['status', ...given])];
		t.deepEqual(
			results.map(({code}) => code === 0),
			[works, works],
			flags.join(' '),
		);
	}
});

test('--as holds through a proxy that signs plain requests', async (t, cluster) => {
	const proxy = await startProxy(t, cluster, {protocol: 'plain'});
	const {code, stderr} = await kubedrill(['status', '--server', proxy.server, '--as', 'zoë']);
	t.is(code, 3);
	t.regex(stderr, /User "zoë" cannot list/v);
});

test('the server and the user are named and repeated, and the token never is', async (t, cluster) => {
	await cluster.apply(deployment('web', {nodeSelector: {'kubernetes.io/hostname': 'node-a'}}));
	await cluster.waitForPods(1);
	const shown = `--server ${cluster.server} --as ada --as-group system:masters --insecure-skip-tls-verify`;
	const flags = [...shown.split(' '), '--token', cluster.token];
	const cwd = folderWith({});
	const runs = [];
	for (const command of [
		'plan --save plan.json --report plan.md',
		'drain node-a',
		'drain node-a --yes',
		'undo --list',
	]) {
		const {stdout, stderr} = await kubedrill([...command.split(' '), ...flags], {cwd});
		runs.push(stdout + stderr);
	}

	t.true(runs[0].includes(shown), runs[0]);
	t.true(runs[1].includes(`${cluster.server}, as ada`), runs[1]);
	t.true(runs[2].includes(shown), runs[2]);

	const terminal = openTerminal([...flags, '--record', 'recording'], {cwd, columns: 80});
	t.teardown(() => terminal.close());
	await terminal.waitFor(new RegExp(String.raw`LIVE +${new URL(cluster.server).host}.* as ada.*3 nodes`, 'v'));
	await cluster.waitFor(() => statSync(path.join(cwd, 'recording')).size > 0);
	await terminal.press('q');
	await terminal.close();
	const files = ['plan.json', 'plan.md', 'recording'].map((name) => readFileSync(path.join(cwd, name), 'utf8'));
	const twice = await kubedrill(['status', ...flags, '--token', cluster.token]);
	const journal = JSON.stringify(await cluster.list('Node'));
	t.false([...runs, ...files, twice.stderr, terminal.raw, journal].join(' ').includes(cluster.token));
});

test('a roll’s commands are told of its cluster, and never of the token', async (t, cluster) => {
	const flags = ['--server', cluster.server, '--insecure-skip-tls-verify', '--token', cluster.token];
	const roll = async (command) => kubedrill(['plan', 'node-a', '--run', '--yes', '--before', command, ...flags]);
	const told = await roll('echo "$KUBEDRILL_CONTEXT,$KUBEDRILL_SERVER,$KUBEDRILL_KUBECTL."; exit 3');
	const {host} = new URL(cluster.server);
	t.true(told.stderr.includes(`${host},${cluster.server},kubectl ${flags.slice(0, 3).join(' ')}.`), told.stderr);
	t.notRegex(told.stdout + told.stderr, /own current context/v);
	const plain = await roll('exit 3');
	t.regex(plain.stdout + plain.stderr, /own current context/v);
});

test('--request-timeout ends a stalled request, and no watch', async (t, cluster) => {
	const proxy = await startProxy(t, cluster);
	const live = await openLive(t, proxy, {timing: {request: 1500, reply: 1500, watch: 3000}});
	const watches = () => proxy.requests(/v1\/nodes\?watch/v);
	await cluster.waitFor(() => watches().length > 1);
	t.true(live.links.every((link) => link.status !== 'stale'));
	live.close();

	proxy.intercept(/./v, () => undefined, Infinity);
	const {code, stderr} = await kubedrill(['status', '--request-timeout', '1'], {env: proxy.env});
	t.is(code, 3);
	t.regex(stderr, /no answer for \d s/v);
});

async function oidcLogin(cluster, settings) {
	await cluster.apply({
		apiVersion: 'rbac.authorization.k8s.io/v1',
		kind: 'ClusterRoleBinding',
		metadata: {name: 'ops'},
		roleRef: {apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin'},
		subjects: [{kind: 'Group', name: 'ops'}],
	});
	const withLogin = ({config}) => kubeconfigWith(direct(cluster), {'auth-provider': {name: 'oidc', config}});
	// The server fetches the issuer's keys in its own time.
	const trial = withLogin(issuer.logIn());
	await cluster.waitFor(async () => {
		const {code} = await kubectl('get', 'nodes', '--kubeconfig', trial);
		return code === 0;
	});
	const login = issuer.logIn(settings);
	return {login, kubeconfig: withLogin(login)};
}

for (const rotates of [true, false]) {
	test(`an expired ID token is refreshed and saved, ${rotates ? 'with' : 'without'} rotation`, async (t, cluster) => {
		const {login, kubeconfig} = await oidcLogin(cluster, {rotates});
		appendFileSync(kubeconfig, '# Mine\n');
		await status(t, ['--kubeconfig', kubeconfig]);
		await status(t, ['--kubeconfig', kubeconfig]);
		t.is(login.refreshes, 1);
		const saved = readFileSync(kubeconfig, 'utf8');
		t.true(saved.includes('# Mine'));
		t.is(saved.includes(login.config['refresh-token']), !rotates);
	});
}

test('a kubeconfig in JSON, behind a link, stays so', async (t, cluster) => {
	const {login, kubeconfig} = await oidcLogin(cluster);
	const link = path.join(folderWith({}), 'link');
	writeFileSync(kubeconfig, JSON.stringify(parse(readFileSync(kubeconfig, 'utf8'))));
	symlinkSync(kubeconfig, link);
	await openLive(t, {kubeconfig: link});
	const {config} = JSON.parse(readFileSync(kubeconfig, 'utf8')).users[0].user['auth-provider'];
	t.not(config['refresh-token'], login.config['refresh-token']);
	t.is(statSync(kubeconfig).mode % 0o1000, 0o700);
	t.like(await kubectl('get', 'nodes', '--kubeconfig', link), {code: 0});
	t.is(login.refreshes, 1);
});

test('kubectl and a running kubedrill take turns with a refresh token', async (t, cluster) => {
	// Such a token is due at once, though the server takes it.
	const {login, kubeconfig} = await oidcLogin(cluster, {seconds: 9});
	const {client} = await openLive(t, {kubeconfig});
	t.like(await kubectl('get', 'nodes', '--kubeconfig', kubeconfig), {code: 0});
	const before = login.refreshes;
	login.seconds = 3600;
	client.credentials.discard(await client.credentials.get());
	await client.json({path: '/api/v1/nodes'});
	t.is(login.refreshes, before + 1);
});

const account = 'var/run/secrets/kubernetes.io/serviceaccount';

/** Applies the documented manifests, and lays out the files and variables that a kubelet gives their pod. */
async function nightlyPod(t, cluster) {
	const role = parse(/```yaml\n([^`]*kubedrill-view[^`]*)```/v.exec(read('docs/connecting.md'))[1]);
	const objects = parseAllDocuments(read('integrations/cronjob.yaml')).map((document) => document.toJS());
	await cluster.apply(role, ...objects);
	const newToken = async () => cluster.kubectl('create', 'token', 'audit', '-n', 'kubedrill');
	const files = {token: await newToken(), 'ca.crt': cluster.ca, namespace: 'kubedrill'};
	const root = folderWith(
		Object.fromEntries(Object.entries(files).map(([name, text]) => [`${account}/${name}`, text])),
	);
	const env = {KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: new URL(cluster.server).port};
	// Client-node reads the process's own.
	Object.assign(process.env, env);
	return {root, env, newToken, command: objects.at(-1).spec.jobTemplate.spec.template.spec.containers[0].command};
}

test('a pod uses its service account, and follows its token', async (t, cluster) => {
	const {root, env, newToken} = await nightlyPod(t, cluster);
	const live = await openLive(t, {}, {root, env});
	t.like(live.identity, {name: 'in-cluster', namespace: 'kubedrill', flags: []});
	t.deepEqual([...live.state.gaps.keys()], []);

	await cluster.remove('ServiceAccount', 'kubedrill/audit');
	await cluster.create({apiVersion: 'v1', kind: 'ServiceAccount', metadata: {name: 'audit', namespace: 'kubedrill'}});
	const token = await newToken();
	writeFileSync(path.join(root, account, 'token'), token);
	await cluster.waitFor(async () => {
		await live.client.json({path: '/api/v1/nodes'});
		const {headers} = await live.client.credentials.get();
		return headers.authorization === `Bearer ${token.trim()}`;
	});

	const choose = async (choice) => chooseContext({root, env: {...env, HOME: root}, ...choice});
	t.like(await choose({kubeconfig: cluster.kubeconfig}), {name: cluster.context});
	t.like(await choose({server: cluster.server}), {user: {fields: {tokenFile: undefined}}});
	t.like(await t.throwsAsync(choose({root: folderWith({})})), {text: {code: 'pod-without-token'}});
	const named = async (KUBECONFIG) => choose({env: {...env, KUBECONFIG}});
	for (const file of [path.join(root, 'gone'), path.join(folderWith({empty: ''}), 'empty')]) {
		await t.throwsAsync(named(file), {code: 'pod-with-empty-kubeconfig'});
	}

	t.like(await named('/dev/null'), {name: 'in-cluster'});
	await t.throwsAsync(choose({context: 'prod'}), {code: 'no-such-context'});
	t.deepEqual(contextOf(live.identity), ['--context', 'CONTEXT']);
	process.env.KUBERNETES_SERVICE_HOST = '::1';
	t.like(await choose(), {cluster: {server: `https://[::1]:${env.KUBERNETES_SERVICE_PORT}`}});
});

if (spawnSync('unshare', ['-rm', 'true']).status === 0) {
	test('the CronJob’s command audits from a pod, whose console is never the demo', async (t, cluster) => {
		const {root, env, command} = await nightlyPod(t, cluster);
		const mounted = ['-rm', 'sh', '-c', 'mount --bind "$0/var/run" /var/run && exec "$@"'];
		const inPod = async (folder, ...arguments_) =>
			spawnProgram('unshare', [...mounted, folder, nodePath, cliPath, ...arguments_], {env}).exit;

		const audit = await inPod(root, ...command.slice(1));
		t.is(audit.code, 0, audit.stderr);
		t.regex(audit.stdout, /in-cluster/v);
		t.like(await inPod(folderWith({'var/run/other': ''})), {code: 2, stdout: ''});

		await cluster.kubectl('create', 'job', 'now', '--from=cronjob/audit', '-n', 'kubedrill');
		await cluster.waitForPods(1, {namespace: 'kubedrill'});
	});
}
