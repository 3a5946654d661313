import test from 'ava';
import {openConsole} from '../support/console.js';

test('a challenge is solved by keys at 80×24, and leaves the nodes ready for the next', async (t) => {
	const terminal = await openConsole(t, ['run', 'challenge-blocked-drain', '--demo'], {columns: 80, rows: 24});
	await terminal.press('+', '+', '+');
	await terminal.waitFor(/Drain node-2 without critique.*Rules: Keep the budget/sv);
	t.notRegex(terminal.screen(), /Hint 1/v);
	await terminal.after('H', 'Hint 1/3');
	await terminal.after('4 / c r i enter', /▸critique/v);
	await terminal.after('S', 'eplicas');
	await terminal.after('4 enter', '--replicas=4');
	await terminal.after('y', '4/4');
	await terminal.after('escape 2', 'node-3');
	await terminal.after('j', /▸node-2/v);
	await terminal.after('r', 'kubectl drain node-2');
	await terminal.after('y', /passed.*one pod to spare/sv);
	await terminal.waitFor((screen) => !screen.includes('to undo'));
	t.notRegex(terminal.screen(), /cordoned/iv);
});

test('deleting the budget by keys loses, in French, and leaves nothing to undo', async (t) => {
	const terminal = await openConsole(t, ['run', 'challenge-blocked-drain', '--demo', '--lang', 'fr']);
	await terminal.after('+ + +', 'Règles');
	await terminal.after('5', /▸.*critique-pdb/v);
	await terminal.after('ctrl+d', 'kubectl delete');
	await terminal.after('y', 'La règle « Garder le budget');
	await terminal.waitFor((screen) => screen.includes('bilan') && !screen.includes('à annuler'));
	t.notRegex(terminal.screen(), /not found/v);
});
