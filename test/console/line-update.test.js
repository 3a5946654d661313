import xterm from '@xterm/headless';
import test from 'ava';
// eslint-disable-next-line unicorn/import-style -- The default one has no colours in a pipe.
import {Chalk} from 'chalk';
import fc from 'fast-check';
import lineUpdate from '../../source/console/ink/line-update.ts';
import {widthOf} from '../../source/base/width.ts';

const columns = 60;
const chalk = new Chalk({level: 2});
const brushes = [String, chalk.bold, chalk.ansi256(9), chalk.ansi256(240).bold.inverse, chalk.inverse];

const spansOf = (texts, paints) => fc.tuple(fc.constantFrom(...texts), fc.constantFrom(...paints));
const span = fc.oneof(
	{weight: 30, arbitrary: spansOf(['m', 'node-1m', ' ', '│', '▸ é', '─'.repeat(14), '[1m'], brushes)},
	{weight: 1, arbitrary: spansOf(['日本', 'e\u0301', 'a'], [String, chalk.underline, chalk.bgAnsi256(3)])},
);

/** As much as fits, which is often the whole width. */
function rowOf(spans) {
	let row = '';
	let room = columns;
	for (const [text, paint] of spans) {
		if (widthOf(text) <= room) {
			room -= widthOf(text);
			row += paint(text);
		}
	}

	return row;
}

/** What a terminal shows, with the style that it is left in on the row below. */
async function shown(written) {
	const terminal = new xterm.Terminal({cols: columns, rows: 2, allowProposedApi: true});
	await new Promise((resolve) => {
		terminal.write(`${written}\r\nx`, resolve);
	});
	return [0, 1].map((row) =>
		Array.from({length: columns}, (_, column) => {
			const cell = terminal.buffer.active.getLine(row).getCell(column);
			const style = [cell.getFgColor(), cell.getBgColor(), cell.isBold(), cell.isInverse(), cell.isUnderline()];
			return `${cell.getChars() || ' '} ${style}`;
		}),
	);
}

test('an updated row looks like one that was written afresh', async (t) => {
	const edits = fc.array(fc.tuple(fc.nat(24), fc.array(span, {maxLength: 2})), {maxLength: 4});
	await fc.assert(
		fc.asyncProperty(fc.array(span, {maxLength: 24, size: 'max'}), edits, async (spans, changes) => {
			const changed = [...spans];
			for (const [place, replacement] of changes) {
				changed.splice(place, 1, ...replacement);
			}

			const [previous, next] = [rowOf(spans), rowOf(changed)];
			t.deepEqual(await shown(previous + lineUpdate(previous, next)), await shown(next));
		}),
		{numRuns: 300},
	);
});

test('what lies between two changes, and after them, is not written again', (t) => {
	const row = (mark) => `${mark}${chalk.bold('the card in between')}${mark}${chalk.ansi256(9)('the last card')}`;
	t.notRegex(lineUpdate(row('│'), row('▸')), /card/v);
});
