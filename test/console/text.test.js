import test from 'ava';
import fc from 'fast-check';
import stringWidth from 'string-width';
import {flowed, scrollTo, wrapped, apart, fitted, line, styled, textOf} from '../../source/console/text/line.ts';
import {isNarrow} from '../../source/base/width.ts';
import {texts} from '../support/scene.js';

for (const [title, actual, expected] of [
	['short text is padded', fitted('ab', 4), 'ab  '],
	['long text ends in an ellipsis', fitted('abcdef', 4), 'abc…'],
	['a wide character is never cut in half', fitted('日本語', 4), '日… '],
	['control sequences are dropped', line('a\u001B[31mb\u001B]0;title\u0007c\rd'), 'abcd'],
	['the left gives way to the right', apart('a-long-name', 'Ready', 12), 'a-lon… Ready'],
]) {
	test(title, (t) => {
		t.is(textOf(actual), expected);
	});
}

test('every character that skips measuring is one column wide', (t) => {
	const characters = Array.from({length: 0x30_00}, (_, code) => String.fromCodePoint(code));
	t.deepEqual(
		characters.filter((character) => isNarrow(character) && stringWidth(character) !== 1),
		[],
	);
});

const pieces = fc.array(
	fc.constantFrom('a', 'word ', ' ', 'é', 'e\u0301', '日本', '🚀', '\u001B[2J', '\n', '\u202E', '●'),
);
const lines = fc.array(pieces).map((spans) => line(...spans.map((span) => styled(span.join(''), {isBold: true}))));

test('any text fits its width exactly, and holds no control character', (t) => {
	fc.assert(
		fc.property(lines, fc.integer({min: 1, max: 40}), (spans, width) => {
			const text = textOf(fitted(spans, width));
			t.is(stringWidth(text), width);
			t.notRegex(text, /\p{Cc}/v);
		}),
		{seed: 1},
	);
});

test('wrapping loses nothing but spaces', (t) => {
	const squeeze = (text) => text.replaceAll(' ', '').normalize();
	fc.assert(
		fc.property(lines, fc.integer({min: 4, max: 40}), (spans, width) => {
			const rows = texts(wrapped(spans, width));
			t.is(squeeze(rows.join('')), squeeze(textOf(spans)));
			t.true(rows.every((row) => stringWidth(row) <= width));
		}),
		{seed: 1},
	);
});

test('a wrapped line keeps its indentation and its styles', (t) => {
	const rows = wrapped(line('  one ', styled('two three', {colour: 'red'})), 10);
	t.deepEqual(texts(rows), ['  one two', '  three']);
	t.is(rows[1].at(-1).style.colour, 'red');
});

test('items flow into rows whole', (t) => {
	t.deepEqual(texts(flowed([line('web ●●'), line('db ●'), line('api ●')], 13)), ['web ●●  db ●', 'api ●']);
});

test('scrolling keeps the cursor in the middle, and stops at the ends', (t) => {
	t.deepEqual([scrollTo(0, 100, 10), scrollTo(50, 100, 10), scrollTo(99, 100, 10), scrollTo(2, 3, 10)], [0, 45, 90, 0]);
});
