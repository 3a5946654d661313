import {spawnSync} from 'node:child_process';
import {symlinkSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import test from 'ava';
import {commands} from '../../source/commands/index.ts';
import {kubedrill, spawnProgram} from '../support/cli.js';
import {cliPath} from '../support/environment.js';
import {folderWith} from '../support/live.js';
import {node} from '../support/manifests.js';
import {openTerminal} from '../support/terminal.js';

const arn = 'arn:aws:eks:eu-west-1:1:cluster/prod';
const cwd = folderWith({
	config: {
		'current-context': arn,
		contexts: [arn, 'my lab', '$(touch oops)'].map((name) => ({name, context: {cluster: 'away'}})),
		clusters: [{name: 'away', cluster: {server: 'https://127.0.0.1:1'}}],
	},
	'nodes.yaml': {apiVersion: 'v1', kind: 'List', items: [node('one', {zone: 'east'}), node('two', {zone: 'west'})]},
	'scenarios/mine.yaml': 'title: Mine\n',
});
const bin = folderWith({});
for (const name of ['kubedrill', 'kubectl_complete-drill']) {
	symlinkSync(cliPath, path.join(bin, name));
}

const env = {KUBECONFIG: path.join(cwd, 'config'), PATH: `${bin}:${process.env.PATH}`};
const valuesIn = (output) => output.match(/^[^\t\n]+/gmv);

for (const [line, expected] of [
	['', [...commands.keys(), ':4']],
	['--demo dr', ['drain', ':4']],
	['forecast o', ['outage', ':4']],
	['forecast outage --z', ['--zone', ':4']],
	['forecast drain --z', [':4']],
	['forecast apply ', [':0']],
	['status -o ', ['text', 'json', ':4']],
	['status --demo=p', ['production', ':4']],
	['--context ', [arn, 'my lab', ':4']],
	['status --kubeconfig nowhere --context=', [':4']],
	['drain --from nodes.yaml one ', ['two', ':4']],
	['--from=nodes.yaml forecast taint o', ['one', ':4']],
	['forecast outage --from nodes.yaml --zone ', ['east', 'west', ':4']],
	['why --demo --node worker-2', ['worker-2', ':4']],
	['drain --from - ', [':4']],
	['drain ', [':4']],
	['run mi', ['mine', ':0']],
	['run --scenarios ', [':16']],
	['completion ', ['bash', 'zsh', 'fish', ':4']],
	['nonsense ', [':4']],
]) {
	test(`completes "${line}"`, async (t) => {
		const {code, stdout, stderr} = await kubedrill(['__complete', ...line.split(' ')], {env, cwd});
		t.deepEqual({code, stderr, values: valuesIn(stdout)}, {code: 0, stderr: '', values: expected});
	});
}

test('answers kubectl under the name that it looks for', async (t) => {
	const {stdout} = await spawnProgram('kubectl_complete-drill', ['forecast', 'dr'], {env}).exit;
	t.is(stdout, 'drain\n:4\n');
});

const shells = {
	bash: [['--norc'], 'source <(kubedrill completion bash)'],
	zsh: [['-f'], 'source <(kubedrill completion zsh)'],
	fish: [['--no-config'], 'kubedrill completion fish | source'],
};

for (const [shell, [arguments_, load]] of Object.entries(shells)) {
	const isInstalled = spawnSync(shell, ['--version']).status === 0;
	(isInstalled ? test.serial : test.serial.skip)(`completes in ${shell}`, async (t) => {
		const terminal = openTerminal(arguments_, {program: shell, env, cwd, columns: 200});
		t.teardown(() => terminal.close());
		await terminal.type(`${load}; echo LOAD''ED\r`);
		await terminal.waitFor('LOADED');
		for (const [typed, completed] of [
			['fore', 'forecast'],
			['status --context arn:aws:e', `status --context ${arn}`],
			['status --context=arn:a', `status --context=${arn}`],
			['status --context my', String.raw`status --context my\ lab`],
			['status --demo=pr', 'status --demo=production'],
			['status --from=nod', 'status --from=nodes.yaml'],
			['drain --from "nodes.yaml" t', 'drain --from "nodes.yaml" two'],
		]) {
			await terminal.type(`kubedrill ${typed}\t`);
			await t.notThrowsAsync(terminal.waitFor(`kubedrill ${completed}`));
			await terminal.press('ctrl+u');
		}
	});
}
