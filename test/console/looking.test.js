import {writeFile} from 'node:fs/promises';
import path from 'node:path';
import test from 'ava';
import stringWidth from 'string-width';
import {kubedrill} from '../support/cli.js';
import {openConsole, without} from '../support/console.js';
import {temporaryFolder} from '../support/environment.js';
import {writeDump} from '../support/large-cluster.js';
import {node, pod} from '../support/manifests.js';

/** Every panel's right border is in the last column, and the footer on the last row. */
function isWhole(terminal) {
	const {cols} = terminal.xterm;
	const lines = terminal.lines();
	const framed = lines.filter((line) => /^[│╭╰]/v.test(line));
	const isClosed = (line) => stringWidth(line) === cols && /[│╮╯]$/v.test(line);
	return framed.length > 0 && framed.every((line) => isClosed(line)) && lines.at(-1).includes('? help');
}

test.serial('with no kubeconfig the demo opens and says so, even under CI; q gives the terminal back', async (t) => {
	const terminal = await openConsole(t, [], {columns: 80, rows: 24, env: {CI: 'true'}});
	const screen = await terminal.waitFor('built-in demo');
	t.regex(screen, /SIMULATED +demo/v);
	t.regex(screen, /KUBECONFIG/v);
	t.true(terminal.isAlternateScreen);
	t.true(isWhole(terminal));

	await terminal.press('q');
	t.is(await terminal.exit, 0);
	t.false(terminal.isAlternateScreen);
});

test.serial('without a terminal it prints the status', async (t) => {
	const {code, stdout, stderr} = await kubedrill([]);
	t.is(code, 0);
	t.regex(stdout, /SIMULATED demo.*6 nodes/v);
	t.regex(stderr, /No kubeconfig/v);
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
	test.serial(`${signal} restores the screen and the cursor, and exits with 130`, async (t) => {
		const terminal = await openConsole(t, ['--demo']);
		terminal.kill(signal);
		t.is(await terminal.exit, 130);
		t.false(terminal.isAlternateScreen);
		t.true(terminal.raw.lastIndexOf('\u001B[?25h') > terminal.raw.lastIndexOf('\u001B[?25l'));
	});
}

test.serial('a crash restores the terminal, and its message stays readable', async (t) => {
	const saboteur = path.join(temporaryFolder(), 'crash.cjs');
	await writeFile(saboteur, "process.on('SIGUSR2', () => { throw new Error('out of the blue'); });");
	const terminal = await openConsole(t, ['--demo'], {env: {NODE_OPTIONS: `--require ${saboteur}`}});
	terminal.kill('SIGUSR2');
	t.is(await terminal.exit, 1);
	t.false(terminal.isAlternateScreen);
	t.regex(terminal.screen(), /unexpected error: out of the blue/v);
});

test.serial('the tables, details, YAML, why and help are a key or two away', async (t) => {
	const terminal = await openConsole(t, ['--demo']);
	t.regex(await terminal.after('2', 'STATUS'), /▸worker-1 +● Ready +a/v);
	t.regex(await terminal.after('d', 'allocatable'), /│ cpu +│ \d+ +│ \S+ \(\d+%\)/v);
	t.regex(await terminal.after('escape 4', 'SPREAD'), /storefront +shop +6\/6 .* a:2 b:2 c:2/v);
	t.regex(await terminal.after('5', 'ALLOWS'), /reports +shop +minAvailable 1 +0/v);
	await terminal.after('enter', 'Pods of kube-system/Deployment/coredns');
	await terminal.after('enter', /Tolerations.*NoExecute/v);
	await terminal.after('y', 'kind: Pod');
	t.regex(await terminal.after('w', 'Taken off it'), /score \d+: /v);
	t.regex(await terminal.after('?', 'Keys'), /◔ countdown/v);
	t.true(isWhole(terminal));
});

test.serial('the map is filtered as one types, and grouped by any label', async (t) => {
	const terminal = await openConsole(t, ['--demo', '-n', 'shop']);
	t.notRegex(terminal.screen(), /coredns/v);
	await terminal.press('/');
	await terminal.type('postgres');
	t.regex(await terminal.waitFor(without('storefront')), /postgres-0/v);
	await terminal.after('enter escape', 'coredns');
	await terminal.after('b', 'Group the map by');
	await terminal.after('G enter', without('zone a'));
	t.regex(terminal.screen(), /▸worker-1/v);
});

test.serial('it survives any resize', async (t) => {
	const terminal = await openConsole(t, ['--demo']);
	for (const [columns, rows] of [
		[60, 16],
		[200, 50],
		[20, 5],
		[80, 24],
	]) {
		terminal.resize(columns, rows);
		await terminal.waitFor(columns === 20 ? 'Too small' : () => isWhole(terminal));
	}

	t.regex(await terminal.after('l', '▸worker-2'), /6 nodes/v);
});

test.serial('NO_COLOR sends no colour, and the screen says the same', async (t) => {
	const coloured = await openConsole(t, ['--demo']);
	const plain = await openConsole(t, ['--demo'], {env: {NO_COLOR: '1'}});
	t.true(coloured.raw.includes('[38;5;'));
	t.notRegex(plain.raw, /\[[\d;]+m/v);
	t.deepEqual(
		plain.lines().map((line) => line.trimEnd()),
		coloured.lines().map((line) => line.trimEnd()),
	);
});

test.serial('wide characters and control sequences in a message break nothing', async (t) => {
	const message = '日本語のメッセージ 🚀 \u001B[2J\u001B]0;owned\u0007'.repeat(12);
	const status = {phase: 'Pending', conditions: [{type: 'PodScheduled', status: 'False', message}]};
	const waiting = {...pod('waiting', {schedulerName: 'other'}), status};
	waiting.metadata.uid = 'waiting';
	const file = path.join(temporaryFolder(), 'cluster.json');
	await writeFile(file, JSON.stringify({apiVersion: 'v1', kind: 'List', items: [node('only'), waiting]}));

	const terminal = await openConsole(t, ['--from', file]);
	t.regex(terminal.screen(), /Pending ◌ waiting +日本語/v);
	await terminal.after('3 d', 'Tolerations');
	t.regex(terminal.screen(), /│ State +◌ pending/v);
	t.true(
		terminal
			.lines()
			.slice(5, -2)
			.every((line) => line.startsWith('│') && line.endsWith('│')),
	);
	t.false(terminal.raw.includes('owned'));
});

test.serial('hundreds of nodes are cells, and the keys reach each of them', async (t) => {
	const file = path.join(temporaryFolder(), 'cluster.json');
	await writeDump(file, {nodes: 450, pods: 2000, variables: 0});
	const terminal = await openConsole(t, ['--from', file]);
	t.regex(terminal.screen(), /450 nodes {2}2000 pods/v);
	const last = /node-\d+/v.exec(await terminal.after('G', without('node-0001')))[0];
	t.regex(await terminal.after('z', `▸${last}`), /of 150/v);
	t.true(isWhole(terminal));
});
