import test from 'ava';
import {openConsole} from '../support/console.js';

test('s adds a surge to a drain that would hang, which then completes', async (t) => {
	const terminal = await openConsole(t, ['--demo']);
	await terminal.after('j r', 'add --surge');
	t.regex(await terminal.after('s', 'with --surge?'), /SAFE/v);
	await terminal.after('y + + + +', /Done.+with --surge/v);
});
