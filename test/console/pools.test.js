import test from 'ava';
import {openConsole} from '../support/console.js';

async function forecastOn(t, platform, wanted) {
	const terminal = await openConsole(t, ['--demo'], {columns: 120, rows: 40});
	await terminal.after('V', 'Platform');
	await terminal.type(platform);
	await terminal.after('enter', wanted);
	return terminal;
}

test('an upgrade plays on a twin, whose nodes join and leave, and the cluster is left as it was', async (t) => {
	const terminal = await forecastOn(t, 'gke', 'DEGRADED');
	await terminal.after('enter + + + +', /twin of demo.*7 nodes/v);
	const end = await terminal.waitFor('The upgrade ended');
	t.regex(end, /6 nodes/v);
	t.regex(end, /worker-1-new-1/v);
	t.notRegex(await terminal.after('T', (screen) => !screen.includes('twin of')), /-new-1/v);
});

test('an upgrade that would wait for ever stops playing where it is stuck', async (t) => {
	const terminal = await forecastOn(t, 'kured', 'BLOCKED');
	t.regex(await terminal.after('enter + + + +', 'no further'), /no further than worker-4/v);
});

test('a platform that is not known is refused in the form', async (t) => {
	const terminal = await forecastOn(t, 'ek', 'no platform');
	t.regex(terminal.screen(), /Choose from aks/v);
});

test('R resizes the pool of the node under the cursor', async (t) => {
	const terminal = await openConsole(t, ['--demo'], {columns: 120, rows: 50});
	await terminal.after('R', 'Resize general (3 nodes)');
	await terminal.after('enter', 'not a count');
	t.regex(await terminal.after('4 enter', 'The fewest nodes'), /Resize general from 3 to 4 nodes[\s\S]*SAFE/v);
});
