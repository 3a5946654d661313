import {readFile} from 'node:fs/promises';
import test from 'ava';
import {keysMarkdown} from '../../scripts/keys.js';
import {keystrokesOf} from '../../source/console/keys/keystroke.ts';
import {keyTable} from '../../source/console/keys/table.ts';

test('docs/keys.md is what `npm run keys` makes of the key table', async (t) => {
	t.is(await readFile(new URL('../../docs/keys.md', import.meta.url), 'utf8'), keysMarkdown);
});

test('no binding hides another: those that share a key each say when they apply', (t) => {
	const bindings = keyTable.flatMap(({bindings}) => bindings);
	const sharesKey = (one) =>
		bindings.some((other) => other !== one && other.keys.some((key) => one.keys.includes(key)));
	t.deepEqual(
		bindings.filter((binding) => sharesKey(binding) && !binding.when),
		[],
	);
});

for (const [title, input, key, names] of [
	['a named key', '', {upArrow: true}, ['up']],
	['Shift with Tab', '', {tab: true, shift: true}, ['shift+tab']],
	['Ctrl with a letter', 'c', {ctrl: true}, ['ctrl+c']],
	['keys that arrive together', 'j \r', {}, ['j', 'space', 'enter']],
	['Escape and a key at once', 'q', {meta: true}, ['esc', 'q']],
]) {
	test(`input is read: ${title}`, (t) => {
		t.deepEqual(
			keystrokesOf(input, key).map(({name}) => name),
			names,
		);
	});
}
