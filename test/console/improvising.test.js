import {writeFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import test from 'ava';
import {openConsole, without} from '../support/console.js';
import {scriptedEditor} from '../support/editor.js';
import {cliPath, temporaryFolder} from '../support/environment.js';
import {daemonSet, deployment, node} from '../support/manifests.js';
import {openTerminal} from '../support/terminal.js';

const file = path.join(temporaryFolder(), 'cluster.json');
const items = [node('node-1'), node('node-2'), daemonSet('agent'), deployment('web', {replicas: 2, cpu: '100m'})];
writeFileSync(file, JSON.stringify({apiVersion: 'v1', kind: 'List', items}));

const open = (t, env) => openConsole(t, ['--from', file], {env, columns: 120, rows: 36});

async function typed(terminal, text, wanted) {
	terminal.type(text);
	return terminal.waitFor(wanted);
}

test('letters after a colon name a command, in one piece and over a confirmation too', async (t) => {
	const terminal = await open(t);
	await typed(terminal, ':pods\r', /RESTARTS|STATUS/v);
	await typed(terminal, ':po nowhere\r', '/ns:nowhere');
	await typed(terminal, ':no all\r', without('/ns:nowhere'));
	await terminal.after('c', 'Cordon node-1?');
	t.regex(await typed(terminal, ':deploy\r', 'Deployment'), /Cordon node-1\?/v);
	await terminal.after('n', without('Cordon node-1?'));
	t.notRegex(await typed(terminal, ':ctxy\r', 'No command matches "ctxy"'), /to undo/v);
	t.regex(await typed(terminal, '\u0015apply', /▸a +apply +Apply a file/v), /Commands/v);
	await typed(terminal, '\u0015q\r', () => true);
	t.is(await terminal.exit, 0);
});

test('a budget starts from the workload, says what it would allow, and is undone', async (t) => {
	const terminal = await open(t);
	await typed(terminal, ':deploy\r/web\r', /▸.*web/v);
	t.regex(await typed(terminal, 'b\u0015x\r', 'neither a number'), /Selector +app=web/v);
	const question = await typed(terminal, '\u00150\r', 'Create poddisruptionbudget/default/web?');
	t.regex(question, /cover 2 pods and allow 0 disruptions.*create pdb web .*--max-unavailable=0/sv);
	t.regex(question, /would block future drains of node-1, node-2 \[closed-budget\]/v);
	await terminal.after('y', '1 change to undo');
	await terminal.after('U', 'Undo 1 run?');
	await terminal.after('y', without('to undo'));
});

test('a refused edit keeps its text and says why', async (t) => {
	const editor = scriptedEditor();
	const terminal = await open(t, editor.env);
	await typed(terminal, ':po\r/web\r', /▸.*web/v);
	editor.willReplace(['cpu: 100m', 'cpu: lots']);
	await terminal.after('E', 'Edit which?');
	t.regex(await terminal.after('E', 'was not applied'), /requests\.cpu/v);
	editor.willReplace(['cpu: lots', 'cpu: 50m']);
	t.regex(await terminal.after('E', 'Edit deployment/default/web?'), /"100m" → "50m"/v);
	t.true(terminal.isAlternateScreen);
	await terminal.after('y', '1 change to undo');
	await terminal.after('U', 'deployment/default/web edited');
	await terminal.after('y', without('to undo'));
	t.deepEqual(editor.drafts(), []);
});

test('a copied node gets its agents, a removed one comes back, and deleting a pod warns', async (t) => {
	const terminal = await open(t);
	t.regex(await terminal.after('C', 'Add node-3, a copy of node-1?'), /SAFE/v);
	await terminal.after('y', '3 nodes  5 pods');
	t.regex(await terminal.after('ctrl+d', 'Delete node/node-1?'), /SAFE/v);
	t.regex(await terminal.after('y', 'Done: Delete node/node-1'), /2 nodes +\d pods/v);
	t.regex(await terminal.after('U', 'Undo 1 run?'), /node\/node-1 deleted/v);
	t.notRegex(await terminal.after('y', /Done: Undo/v), /to undo/v);
	await terminal.waitFor((screen) => screen.includes('node-1') && screen.includes('2 nodes'));
	await typed(terminal, ':po\r/web\r', /▸.*web/v);
	t.regex(await terminal.after('ctrl+d', 'Delete pod/'), /goes round budgets/v);
});

test('Ctrl-Z gives the shell its terminal back, and fg redraws', async (t) => {
	const terminal = openTerminal(['--norc', '-i'], {program: 'bash', env: {PS1: 'shell> '}});
	t.teardown(() => terminal.close());
	await typed(terminal, `'${process.execPath}' '${cliPath}' --from '${file}'\r`, '2 nodes');
	await typed(terminal, '\u001A', 'Stopped');
	t.false(terminal.isAlternateScreen);
	await typed(terminal, 'fg\r', '2 nodes');
	t.true(terminal.isAlternateScreen);
	await typed(terminal, ':', 'Commands');
});

test('a new Deployment’s pods are said to be created, and deleted by its undo', async (t) => {
	const terminal = await open(t);
	t.regex(await typed(terminal, 'Dapi\r', 'Create deployment/default/api?'), /2 pods: 2 created/v);
	await terminal.after('y', /● api-.*● api-/sv);
	t.regex(await terminal.after('U', 'Undo 1 run?'), /SAFE.*2 pods: 2 deleted.*default\/api-\w+ +deleted/sv);
});
