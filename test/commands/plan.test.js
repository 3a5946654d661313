import {openSync, readFileSync, writeFileSync} from 'node:fs';
import {spawnSync} from 'node:child_process';
import path from 'node:path';
import test from 'ava';
import {kubedrill, nodePath} from '../support/cli.js';
import {cliPath, safeEnvironment, temporaryFolder} from '../support/environment.js';
import {fixture} from '../support/files.js';

for (const flags of [['--exec', 'true'], ['--verify', 'true'], ['--wait-reboot'], ['--deadline', '2h'], ['--resume']]) {
	test(`${flags[0]} without --run is a mistake`, async (t) => {
		const {code, stdout, stderr} = await kubedrill(['plan', '--demo', '--yes', ...flags]);
		t.like({code, stdout}, {code: 2, stdout: ''});
		t.true(stderr.includes(flags[0]));
	});
}

test('a plan that the first release saved opens, and runs', async (t) => {
	const load = ['plan', '--from', fixture('snapshot-v1.json'), '--load', fixture('plan-v1.json'), '-o', 'json'];
	const {waves, blocked} = JSON.parse(readFileSync(fixture('plan-v1.json'), 'utf8'));
	const [shown, ran] = await Promise.all([kubedrill(load), kubedrill([...load, '--run'])]);
	t.like(JSON.parse(shown.stdout), {waves, blocked, changes: []});
	t.is(JSON.parse(ran.stdout).result, 'completed');
});

for (const node of ['node-a', 'node-c', 'no-such-node']) {
	test(`a saved plan with ${node} typed in is refused`, async (t) => {
		const saved = JSON.parse(readFileSync(fixture('plan-v1.json'), 'utf8'));
		const file = path.join(temporaryFolder(), 'plan.json');
		writeFileSync(
			file,
			JSON.stringify({...saved, waves: [['node-a'], [node]], uids: {'node-a': saved.uids['node-a']}}),
		);
		const {code, stderr} = await kubedrill(['plan', '--from', fixture('snapshot-v1.json'), '--load', file, '--run']);
		t.is(code, 2);
		t.true(stderr.includes(node));
	});
}

test("a roll's report is headings and tables, and each node has a log", async (t) => {
	const folder = temporaryFolder();
	const report = path.join(folder, 'report.md');
	await kubedrill(['plan', 'worker-1', '--demo', '--run', '--report', report, '--logs', folder]);
	t.regex(readFileSync(report, 'utf8'), /^# Plan[^]*\| 1\. \| worker-1 \|[^]*^## Finished[^]*^### Audit/m);
	t.regex(readFileSync(path.join(folder, 'worker-1.log'), 'utf8'), /draining\n[^]* evicted shop\//);
});

test('a full disk on standard output is said, and is no interruption', (t) => {
	const stdio = ['ignore', openSync('/dev/full', 'w'), 'pipe'];
	const {status, stderr} = spawnSync(nodePath, [cliPath, 'status', '--demo'], {
		stdio,
		env: safeEnvironment(),
		encoding: 'utf8',
	});
	t.is(status, 2);
	t.regex(stderr, /^kubedrill: Cannot write to standard output: no space left on device\.\n$/);
});
