import {openConsole} from '../support/console.js';
import {realTest} from '../support/real-test.js';

realTest('the lab starts at step 8, jumps ahead and back, and leaves nothing', async (t, cluster) => {
	const before = await cluster.fingerprint();
	const command = ['run', 'lab-10.2', '--step', '--start-at', '8', '--yes'];
	const terminal = await openConsole(t, command, {env: cluster.env});
	const shows = async (wanted) => terminal.waitFor(wanted, {timeout: 90_000});
	t.notRegex(await shows(/paused.*▸ 8\.1/sv), /B back/v);
	await terminal.after('J', 'Go to a step');
	await terminal.press('j', 'j', 'j', 'enter');
	await shows(/paused.*▸ 8\.4/sv);
	await terminal.press('n');
	await shows(/paused.*Cannot evict pod/sv);
	await terminal.after('J', 'Go to a step');
	await terminal.press('k', 'k', 'enter');
	t.notRegex(await shows(/paused.*▸ 8\.2/sv), /Cordoned|critique-/v);
	await terminal.press('x');
	await shows('m shows the summary');
	t.deepEqual(await cluster.fingerprint(), before);
});
