import {readFileSync} from 'node:fs';
import path from 'node:path';
import xterm from '@xterm/headless';
import test from 'ava';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {openTerminal} from '../support/terminal.js';
import {scenarioFile} from '../scenario/support.js';

const folder = temporaryFolder();
const [recording, cast] = ['drill.jsonl', 'drill.cast'].map((name) => path.join(folder, name));
const containers = [{name: 'main', env: [{name: 'TOKEN', value: 'hunter2'}]}];
const steps = [
	{title: 'Opening', say: 'First words.'},
	{
		title: 'Two pods',
		say: 'They spread.',
		deploy: {name: 'web', replicas: 2, container: {args: ['hunter2']}},
		expect: {title: 'Both are ready', pods: 'app=web', ready: 2},
	},
	{title: 'A token', patch: {object: 'deployment/web', with: {spec: {template: {spec: {containers}}}}}},
];

test.before(async () => {
	await kubedrill(['run', scenarioFile(steps), '--demo=lab', '--record', recording]);
});

test('a recording keeps the narration and checkpoints, and nothing of a container', async (t) => {
	const {stdout} = await kubedrill(['replay', recording, '-o', 'json']);
	const [run] = JSON.parse(stdout).runs;
	t.is(run.result, 'passed');
	t.like(run.steps[1], {say: 'They spread.', checkpoints: [{title: 'Both are ready', result: 'passed'}]});
	t.false(readFileSync(recording, 'utf8').includes('hunter2'));
});

test('the console shows them as it replays', async (t) => {
	const terminal = openTerminal(['replay', recording, '--speed', '0.1'], {columns: 100, rows: 30});
	t.teardown(() => terminal.close());
	t.regex(await terminal.waitFor('◌ Both are ready'), /They spread\./v);
});

test('--cast writes an asciicast in which each step can be read', async (t) => {
	t.like(await kubedrill(['replay', recording, '--cast', cast, '--size', '80x24']), {code: 0, stdout: ''});
	const lines = readFileSync(cast, 'utf8').trimEnd().split('\n');
	const [header, ...events] = lines.map((line) => JSON.parse(line));
	t.like(header, {version: 2, width: 80, height: 24, duration: events.at(-1)[0]});
	t.true(events.every(([time], index) => time >= (events[index - 1]?.[0] ?? 0)));
	const markers = events.filter(([, code]) => code === 'm');
	t.deepEqual(
		markers.map((event) => event[2]),
		['Opening', 'Two pods', 'A token'],
	);
	t.true(markers[1][0] - markers[0][0] >= 0.99);

	const screen = new xterm.Terminal({cols: 80, rows: 24, allowProposedApi: true});
	const shown = events.filter(([time, code]) => code === 'o' && time < markers[2][0]).map((event) => event[2]);
	await new Promise((resolve) => {
		screen.write(shown.join(''), resolve);
	});
	const rows = Array.from({length: 24}, (_, row) => screen.buffer.active.getLine(row).translateToString());
	t.regex(rows.join('\n'), /^ kubedrill .*They spread\..*✓ Both are ready/sv);
});

test('--cast does not write over a recording', async (t) => {
	const before = readFileSync(recording, 'utf8');
	t.like(await kubedrill(['replay', recording, '--cast', recording]), {code: 2});
	t.is(readFileSync(recording, 'utf8'), before);
});
