import {readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {fixture, saved} from '../support/files.js';
import {openTerminal} from '../support/terminal.js';

const snapshot = fixture('snapshot-v1.json');
const recording = fixture('recording-v1.jsonl');

test('a snapshot in format 1 opens from standard input', async (t) => {
	const {stdout} = await kubedrill(['status', '--from', '-'], {input: readFileSync(snapshot)});
	t.regex(stdout, /standard input[^]*Based on 3 nodes, 3 pods and 1 budget/);
});

test('a snapshot replaces an earlier one, and leaves nothing else behind', async (t) => {
	const file = saved(readFileSync(snapshot), 'cluster.json');
	const {stdout} = await kubedrill(['snapshot', file, '--demo', '-o', 'json']);
	const {objects} = JSON.parse(stdout);
	t.is(JSON.parse(readFileSync(file)).items.filter(({kind}) => kind === 'Pod').length, objects.Pod);
	t.true(objects.Pod > 3);
	t.deepEqual(readdirSync(path.dirname(file)), ['cluster.json']);
});

test('a snapshot replaces no other file', async (t) => {
	const file = saved('precious');
	const {code, stderr} = await kubedrill(['snapshot', file, '--demo']);
	t.is(code, 2);
	t.regex(stderr, /exists, and is not a snapshot/);
	t.is(readFileSync(file, 'utf8'), 'precious');
});

test('a missing folder is named', async (t) => {
	const {code, stderr} = await kubedrill(['snapshot', 'missing/a.json', '--demo'], {cwd: temporaryFolder()});
	t.is(code, 2);
	t.regex(stderr, /Cannot write missing\/a.json: no such file or directory/);
});

test('without a terminal, a recording in format 1 is printed as its timeline', async (t) => {
	const {stdout} = await kubedrill(['replay', recording]);
	t.regex(
		stdout,
		/step +Taint node-a\n.* taint +node-a +urgent:NoExecute\n.* taint +default\/web-\S+ +node-a → node-., ready after/,
	);
});

test('or as JSON', async (t) => {
	const {stdout} = await kubedrill(['replay', recording, '-o', 'json']);
	const {complete, timeline, workloads} = JSON.parse(stdout);
	t.true(complete);
	t.like(timeline.at(-1), {type: 'move', cause: 'taint', from: 'node-a'});
	t.like(workloads[0], {workload: 'default/Deployment/web', initialReady: 3, minReady: 2, finalReady: 3});
});

test('on a terminal it plays in the console', async (t) => {
	const terminal = openTerminal(['replay', recording, '--speed', '10'], {columns: 100, rows: 30});
	t.teardown(() => terminal.close());
	await terminal.waitFor(/REPLAY/);
	await terminal.waitFor(/NoExecute.*web-.*node-a → node-/);
	await terminal.press('q');
	t.is(await terminal.exit, 0);
});
