import {chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {parse} from 'yaml';
import {Credentials} from '../../source/live/credentials.ts';
import {chooseContext} from '../../source/live/kubeconfig.ts';
import {saveTokens} from '../../source/live/oidc-store.ts';
import {say} from '../../source/words/say.ts';
import {startIssuer} from '../support/issuer.js';
import {folderWith, kubeconfigWith} from '../support/live.js';
import {waitFor} from '../support/wait-for.js';

const issuer = await startIssuer();
const read = (file) => readFileSync(file, 'utf8');
const withLogin = ({config}) =>
	kubeconfigWith({server: 'https://127.0.0.1:1'}, {'auth-provider': {name: 'oidc', config}});
const storedIn = (file) => parse(read(file)).users[0].user['auth-provider'].config;

async function authorize(choice) {
	const context = await chooseContext({env: {}, ...choice});
	const {headers} = await new Credentials(context, new AbortController().signal).get();
	return headers.authorization;
}

for (const [title, before, after] of [
	[
		'numbers, comments, repeated keys and later documents',
		'a:   [007, 123456789012345678901]\na: 1\nc:\n    id-token: old # Mine\n    refresh-token: "spent"\n---\nb: 1\n',
		'a:   [007, 123456789012345678901]\na: 1\nc:\n    id-token: new-id-token # Mine\n    refresh-token: "1//new"\n---\nb: 1\n',
	],
	[
		'CRLF, where there was no ID token',
		'c:\r\n  refresh-token: >-\r\n    spent\r\n  z: 1\r\n',
		'c:\r\n  id-token: new-id-token\r\n  refresh-token: "1//new"\r\n  z: 1\r\n',
	],
	['JSON', '{"c": {"refresh-token": "spent"}}', '{"c": {"id-token": "new-id-token", "refresh-token": "1//new"}}'],
	[
		'anchors and other logins',
		'c: &c\n  id-token:\n  refresh-token: spent\nd: *c\ne: {id-token: old, refresh-token: other}\n',
		'c: &c\n  id-token: new-id-token\n  refresh-token: "1//new"\nd: *c\ne: {id-token: old, refresh-token: other}\n',
	],
]) {
	test(`saving tokens keeps ${title}`, async (t) => {
		const file = path.join(folderWith({config: before}), 'config');
		chmodSync(file, 0o666);
		await saveTokens(file, 'spent', {'id-token': 'new-id-token', 'refresh-token': '1//new'});
		t.is(read(file), after);
		t.is(statSync(file).mode % 0o1000, 0o666);
	});
}

test('runs that start together spend the refresh token once, and leave no file behind', async (t) => {
	const login = issuer.logIn();
	const kubeconfig = withLogin(login);
	const first = path.join(folderWith({first: 'current-context: lab\n'}), 'first');
	const env = {KUBECONFIG: [first, kubeconfig].join(path.delimiter)};
	const headers = await Promise.all([authorize({env}), authorize({kubeconfig}), authorize({kubeconfig})]);
	t.deepEqual([...new Set(headers)], [`Bearer ${storedIn(kubeconfig)['id-token']}`]);
	t.is(login.refreshes, 1);
	t.is(read(first), 'current-context: lab\n');
	t.deepEqual(readdirSync(path.dirname(kubeconfig)), ['config']);
});

test('what kubectl writes under its lock is kept', async (t) => {
	const login = issuer.logIn();
	const kubeconfig = withLogin(login);
	const before = read(kubeconfig);
	writeFileSync(`${kubeconfig}.lock`, '');
	const pending = authorize({kubeconfig});
	await waitFor(() => login.refreshes > 0, 'the refresh');
	writeFileSync(kubeconfig, `${before}# By kubectl\n`);
	rmSync(`${kubeconfig}.lock`);
	t.is(await pending, `Bearer ${storedIn(kubeconfig)['id-token']}`);
	t.regex(read(kubeconfig), /By kubectl/v);
});

test('locks that a crash left do not cost the login', async (t) => {
	const kubeconfig = withLogin(issuer.logIn());
	const locks = [`${kubeconfig}.lock`, `${kubeconfig}.refreshing`];
	for (const lock of locks) {
		writeFileSync(lock, '');
		utimesSync(lock, 1, 1);
	}

	t.is(await authorize({kubeconfig}), `Bearer ${storedIn(kubeconfig)['id-token']}`);
	t.false(locks.some((lock) => existsSync(lock)));
});

test('a refresh that is refused says why, without the token, and leaves the kubeconfig alone', async (t) => {
	const kubeconfig = withLogin({config: {...issuer.logIn().config, 'refresh-token': 'spent-token'}});
	const before = read(kubeconfig);
	const {text} = await t.throwsAsync(authorize({kubeconfig}), {code: 'oidc-not-refreshed'});
	t.regex(say(text), /invalid_grant: spent or unknown: …/v);
	t.is(read(kubeconfig), before);
});
