import test from 'ava';
import {openConsole} from '../support/console.js';

test('the keys for a pod work on the map, and Esc goes back to its node', async (t) => {
	const terminal = await openConsole(t, ['--demo'], {columns: 80, rows: 24});
	const [, name] = /▸ (\S+) +● ready +2 of \d/v.exec(await terminal.after('enter j', /● ready +2 of \d/v));
	await terminal.after('d', `Pod ${name}`);
	await terminal.after('escape f', new RegExp(`Forecast.*${name}`, 'v'));
	await terminal.after('escape e', `Evict ${name}`);
	await terminal.after('escape', 'e evict');
	await terminal.after('escape', 'r drain');
	t.regex(terminal.screen(), /▸worker-1/v);
});

test('y shows a budget itself, and i the fixes for the node under the cursor', async (t) => {
	const terminal = await openConsole(t, ['--demo']);
	t.regex(await terminal.after('5 y', 'apiVersion'), /kind: PodDisruptionBudget/v);
	await terminal.after('1 i', 'nothing to fix');
	await terminal.after('j i', /Proven fixes: Drain worker-4/v);
});
