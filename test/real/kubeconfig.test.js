import {Buffer} from 'node:buffer';
import path from 'node:path';
import test from 'ava';
import {stringify} from 'yaml';
import {chooseContext} from '../../source/live/kubeconfig.ts';
import {InputError} from '../../source/base/errors.ts';
import {say} from '../../source/words/say.ts';
import {spawnProgram} from '../support/cli.js';
import {findBinaries} from '../support/control-plane/binaries.js';
import {folderWith} from '../support/live.js';
import {isAvailable} from '../support/real-test.js';

const context = (name, fields) => ({name, context: {cluster: name, user: name, ...fields}});
const cluster = (name, fields) => ({name, cluster: {server: `https://${name}.invalid`, ...fields}});
const user = (name, fields) => ({name, user: {token: `token-of-${name}`, ...fields}});

const config = (name, overrides) => ({
	apiVersion: 'v1',
	kind: 'Config',
	'current-context': name,
	contexts: [context(name)],
	clusters: [cluster(name)],
	users: [user(name)],
	...overrides,
});

const [a, b] = [config('a'), config('b')];
const unset = {'current-context': ''};

// Each case: the files, then what KUBECONFIG lists (all of them by default) and the flags, then the context expected.
const cases = [
	['the first current context wins', {a, b}, {}, 'a'],
	['the order is that of KUBECONFIG', {a, b}, {list: ['b', 'a']}, 'b'],
	['an empty current context is passed over', {a: config('a', unset), b}, {}, 'b'],
	['a missing file is passed over', {b}, {list: ['gone', 'b']}, 'b'],
	['empty entries of KUBECONFIG are passed over', {b}, {list: ['', 'b', '']}, 'b'],
	['a file may be listed twice', {a, b}, {list: ['a', 'b', 'a']}, 'a'],
	['an empty file is passed over', {empty: '', comment: '# nothing\n', b}, {}, 'b'],
	['lists may be null', {first: 'contexts: null\nclusters:\nusers: []\n', b}, {}, 'b'],
	['the current context may be defined in a later file', {first: {'current-context': 'b'}, a, b}, {}, 'b'],
	[
		'the first definition of a name wins whole',
		{
			a,
			again: config('a', {
				contexts: [context('a', {namespace: 'later'})],
				clusters: [cluster('a', {server: 'https://later.invalid', 'tls-server-name': 'later'})],
				users: [user('a', {token: 'later'})],
			}),
		},
		{},
		'a',
	],
	[
		'a context takes its cluster and user from other files',
		{first: {'current-context': 'x', contexts: [context('x', {cluster: 'a', user: 'b', namespace: 'shop'})]}, a, b},
		{},
		'x',
	],
	['a context needs no user', {a: config('a', {contexts: [context('a', {user: ''})]})}, {}, 'a'],
	['broken entries that are not used do no harm', {a, b: {clusters: [{name: 'z'}], contexts: [{name: 'z'}]}}, {}, 'a'],
	[
		'a relative path starts at the file that defines it',
		{
			'one/config': {'current-context': 'a', contexts: [context('a')]},
			'two/config': config('a', {clusters: [cluster('a', {'certificate-authority': '../ca.crt'})]}),
			'ca.crt': '',
		},
		{list: ['one/config', 'two/config']},
		'a',
	],
	['--context beats the current context', {a, b}, {context: 'b'}, 'b'],
	['--kubeconfig beats KUBECONFIG', {a, b}, {list: ['a'], kubeconfig: 'b'}, 'b'],
	['without KUBECONFIG the home folder is used', {'.kube/config': a}, {list: []}, 'a'],
	['KUBECONFIG hides the home folder', {'.kube/config': a, b}, {list: ['b']}, 'b'],
	['a repeated key takes its later value', {a: `current-context: x\n${stringify(a)}`}, {}, 'a'],
	['a file may be JSON', {a: JSON.stringify(a)}, {}, 'a'],
	['a file may have a BOM and CRLF', {a: `\uFEFF${stringify(a).replaceAll('\n', '\r\n')}`}, {}, 'a'],
	['a file may be UTF-16', {a: Buffer.from(`\uFEFF${stringify(a)}`, 'utf16le')}, {}, 'a'],
	['only the first document counts', {a: `${stringify(a)}---\n${stringify(b)}`}, {}, 'a'],
	['no current context is an error', {a: config('a', unset)}, {}, {code: 'no-such-context'}],
	['an undefined current context is an error', {first: {'current-context': 'x'}, b}, {}, {code: 'no-such-context'}],
	['an unknown --context is an error', {a}, {context: 'x'}, {code: 'no-such-context'}],
	['--context without any kubeconfig is an error', {}, {context: 'x'}, {code: 'no-such-context'}],
	['--kubeconfig is not merged', {a, b}, {kubeconfig: 'b', context: 'a'}, {code: 'no-such-context'}],
	['a missing --kubeconfig is an error', {a}, {kubeconfig: 'gone'}, {says: /gone/v}],
	[
		'an undefined cluster is an error',
		{a: config('a', {clusters: []})},
		{},
		{code: 'context-incomplete', says: /cluster "a"/v},
	],
	['an undefined user is an error', {a: config('a', {users: []})}, {}, {code: 'context-incomplete', says: /user "a"/v}],
	[
		'a name repeated in one file is an error',
		{a: config('a', {users: [user('a'), user('a')]})},
		{},
		{code: 'kubeconfig-name-twice'},
	],
	['a broken file is an error, though another would do', {broken: 'clusters: [', a}, {}, {says: /broken:1/v}],
	['a file that is no kubeconfig is an error', {text: 'hello', a}, {}, {code: 'kubeconfig-not-map'}],
	['no kubeconfig at all is no context', {}, {}, undefined],
	['a KUBECONFIG of missing files does not fall back', {'.kube/config': a}, {list: ['gone']}, undefined],
];

/** What kubectl would connect to, or undefined if it finds nothing. `config view` contacts no server. */
async function askKubectl({env, kubeconfig, context}, folder) {
	const flags = [kubeconfig && `--kubeconfig=${kubeconfig}`, context && `--context=${context}`].filter(Boolean);
	const kubectl = path.join(await findBinaries(), 'kubectl');
	const {code, stdout} = await spawnProgram(kubectl, ['config', 'view', '--minify', '--raw', '-ojson', ...flags], {env})
		.exit;
	if (code !== 0) {
		return undefined;
	}

	const {contexts, clusters, users} = JSON.parse(stdout);
	const authority = clusters[0].cluster['certificate-authority'];
	return {
		name: contexts[0].name,
		namespace: contexts[0].context.namespace ?? 'default',
		server: clusters[0].cluster.server,
		serverName: clusters[0].cluster['tls-server-name'],
		// It prints the path as written, which in these cases is from a subfolder.
		authority: authority && path.resolve(folder, 'subfolder', authority),
		token: users?.[0]?.user.token,
	};
}

const summary = ({name, namespace, cluster, user}) => ({
	name,
	namespace,
	server: cluster.server,
	serverName: cluster.tlsServerName,
	authority: cluster.caFile && path.resolve(cluster.file, '..', cluster.caFile),
	token: user?.token,
});

const declare = isAvailable ? test.serial : test.serial.skip;

for (const [title, files, {list = Object.keys(files), kubeconfig, context}, expected] of cases) {
	declare(`as with kubectl, ${title}`, async (t) => {
		const folder = folderWith(files);
		const inFolder = (name) => name && path.join(folder, name);
		const env = {HOME: folder, KUBECONFIG: list.map((name) => inFolder(name)).join(path.delimiter)};
		const choice = {env, context, kubeconfig: inFolder(kubeconfig)};
		const kubectls = await askKubectl(choice, folder);
		if (typeof expected === 'object') {
			const {says = /./v, ...kind} = expected;
			const {text} = await t.throwsAsync(chooseContext(choice), {instanceOf: InputError, ...kind});
			t.regex(say(text), says);
			t.is(kubectls, undefined);
		} else {
			const ours = await chooseContext(choice);
			t.is(ours?.name, expected);
			t.deepEqual(ours && summary(ours), kubectls);
		}
	});
}

test('a field that is missing is named in either language', async (t) => {
	const kubeconfig = path.join(folderWith({a: config('a', {clusters: [{name: 'a', cluster: {}}]})}), 'a');
	const {text} = await t.throwsAsync(chooseContext({kubeconfig}), {code: 'context-incomplete'});
	t.regex(say(text, 'en'), /incomplete: cluster\.server is missing/v);
	t.regex(say(text, 'fr'), /il manque le champ cluster\.server/v);
});
