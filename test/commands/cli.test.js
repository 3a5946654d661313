import {writeFile} from 'node:fs/promises';
import path from 'node:path';
import test from 'ava';
import {commands} from '../../source/commands/index.ts';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {sharedPairs} from '../support/french.js';
import {node, pod} from '../support/manifests.js';

const list = (...items) => JSON.stringify({apiVersion: 'v1', kind: 'List', items});

for (const [line, message] of [
	['stats', /Unknown command "stats"\.\nDid you mean "status"\?/],
	['status --contxt prod', /Unknown flag --contxt\.\nDid you mean "--context"\?/],
	['status --context', /--context needs a value/],
	['status --context a --context b', /more than once: a, b/],
	['status --demo --context prod', /--demo and --context name different clusters/],
	['status --demo -o yaml', /cannot be "yaml"/],
	['status --demo --readonly=yes', /--readonly cannot be "yes"\.\nUse one of: true, false/],
	['drain worker-1 --twin=1', /--twin cannot be "1"/],
	['drain worker-1 --demo --dryRun --yes', /--dry-run needs a value/],
	['forecast apply --demo --lang fr', /kubedrill forecast apply FICHIER/],
	['status --demo extra', /Unexpected argument "extra"/],
	['status --demo --lang French', /"French" is not a language code/],
	['--lang', /--lang needs a value/],
	['--lang fr status --contxt prod', /Option inconnue : --contxt\.\nVouliez-vous dire « --context » \?/],
	['replay --lang=fr', /Il manque un argument\.\nUtilisation : kubedrill replay FICHIER/],
	['status', /no kubeconfig[^]*--demo/],
	['drain --demo', /Name the nodes/],
	['drain wroker-1 --demo', /no node named "wroker-1"\.\nDid you mean "worker-1"\?/],
	['drain worker-1 --demo --timeout 40', /"40" is not a duration/],
	['drain worker-1 --demo --grace-period soon', /takes a whole number/],
	['drain -l pool=none --demo', /No node matches pool=none/],
	['undo --demo --run nothing', /No run "nothing"/],
]) {
	test(`"${line}" is bad usage, and says why`, async (t) => {
		const {code, stdout, stderr} = await kubedrill(line.split(' '));
		t.like({code, stdout}, {code: 2, stdout: ''});
		t.regex(stderr, message);
		t.notRegex(stderr, /\n\s+at /);
	});
}

test('the help lists every command, and each has examples and JSON output', async (t) => {
	const {stdout} = await kubedrill(['--help']);
	for (const [name, {load}] of commands) {
		const {default: command} = await load();
		t.true(name === 'console' || stdout.includes(`\n  ${name} `), `${name} is listed`);
		t.true(command.examples.length > 0 && 'output' in command.flags, `${name} has both`);
	}
});

const inBothLanguages = async (...words) =>
	Promise.all(
		['en', 'fr'].map(async (language) => {
			const {stdout} = await kubedrill([...words, '--lang', language]);
			return stdout;
		}),
	);

for (const name of commands.keys()) {
	test.serial(`the French help of ${name} holds no English`, async (t) => {
		const [english, french] = await inBothLanguages(...(name === 'console' ? [] : [name]), '--help');
		t.regex(french, /Codes de sortie/);
		t.deepEqual(sharedPairs(english, french), []);
	});
}

test('an untranslated sentence is found, and a name or a command is not', (t) => {
	const rest = '  --dry-run MODE  worker-1 kube-system\n  kubedrill forecast drain a';
	t.deepEqual(sharedPairs(`Keep one. Ask first.${rest}`, `Keep one. Demander.${rest}`), ['Keep one']);
});

test('status speaks French, and its JSON does not', async (t) => {
	const file = path.join(temporaryFolder(), 'dump.json');
	await writeFile(file, list(node('one'), pod('web', {cpu: 100})));
	const [english, french] = await inBothLanguages('status', '--from', file);
	t.regex(french, /^SIMULÉ .* 1 nœud {2}1 pod {2}1 en attente\nD’après 1 nœud/);
	t.regex(english, /1 nodes {2}1 pods {2}1 pending/);
	const json = await inBothLanguages('status', '--from', file, '-o', 'json');
	t.is(json[1], json[0]);
});

test('status groups by the plain zone label where there is no standard one', async (t) => {
	const input = list(
		node('one', {labels: {zone: 'east'}, taints: ['dedie=batch:NoSchedule']}),
		node('two', {labels: {zone: 'west'}, unschedulable: true}),
		pod('web', {nodeName: 'one', cpu: 1}),
	);
	const {stdout} = await kubedrill(['--from', '-', 'status', '-ojson'], {input});
	t.like(JSON.parse(stdout), {
		totals: {nodes: 2, pods: 1},
		zones: [
			{name: 'east', pods: 1},
			{name: 'west', pods: 0},
		],
		nodes: [{taints: ['dedie=batch:NoSchedule'], requested: {cpu: 1000}}, {cordoned: true}],
	});

	const text = await kubedrill(['status', '--from', '-'], {input});
	t.regex(text.stdout, /2 nodes {2}1 pods[^]*east +one +Ready +- +25% +0% +1 +dedie=batch:NoSchedule/);
});

test("a file's control sequences reach the terminal in neither format", async (t) => {
	const message = 'no room\u001B]0;title\u0007\u009B2J';
	const status = {conditions: [{type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message}]};
	const waiting = pod('web');
	const file = path.join(temporaryFolder(), 'dump.json');
	await writeFile(file, list(node('one'), {...waiting, metadata: {...waiting.metadata, uid: '1'}, status}));
	for (const format of ['text', 'json']) {
		const {stdout} = await kubedrill(['status', '--from', file, '-o', format]);
		t.regex(stdout, /no room/);
		t.notRegex(stdout.replaceAll('\n', ''), /\p{Cc}/u);
	}
});

for (const [flags, result, code] of [
	['worker-1 --ignore-daemonsets', 'drained', 0],
	['node/worker-1 --ignore-daemonsets --dry-run=server', 'forecast', 0],
	['worker-1', 'refused', 1],
	['worker-4 --ignore-daemonsets', 'blocked', 1],
]) {
	test(`drain ${flags} ends as ${result} on the demo`, async (t) => {
		const ending = await kubedrill(['drain', ...flags.split(' '), '--demo', '-o', 'json']);
		const json = JSON.parse(ending.stdout);
		t.deepEqual([ending.code, json.result, json.remaining.length], [code, result, code]);
		t.is(json.forecast.verdict, code === 0 ? 'safe' : 'blocked');
	});
}
