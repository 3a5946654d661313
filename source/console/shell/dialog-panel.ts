import {words} from '../../words/console/shell.ts';
import {common} from '../../words/report/common.ts';
import {adviceOf, say} from '../../words/say.ts';
import {paragraphs} from '../text/blocks.ts';
import {joined, line, styled, type Line, type Size} from '../text/line.ts';
import {bad, bold, keyHint} from '../text/theme.ts';
import {inside, type PanelProperties} from '../components/panel.tsx';
import type {Dialog} from './dialog.ts';

/** The dialog as a panel no taller than it needs, nor than `most.height`. */
export function dialogPanel(dialog: Dialog, most: Size): PanelProperties {
	const {title, colour = 'cyan', lead, lines, pinned = [], field} = dialog.question;
	const {width, height} = inside(most);
	const entry = field && line(bold(field.prompt), ' ', dialog.text, styled('▏', {colour}));
	const problem = dialog.problem && joined([bad(say(dialog.problem.text)), adviceOf(dialog.problem)], ' ');
	const fixed = paragraphs([...pinned, entry, problem], width, 2).slice(-Math.max(1, height - 3));
	const start = paragraphs([lead], width, 2).slice(0, 2);
	const text = paragraphs(lines, width, 2);
	const room = Math.min(text.length, Math.max(0, height - start.length - fixed.length));
	dialog.scroll = Math.min(dialog.scroll, text.length - room);
	const hidden = text.length - room - dialog.scroll;
	return {
		title: styled(title, {colour, isBold: true}),
		note: room < text.length ? bold(hidden > 0 ? `↓ ${words.more(hidden)}` : '↑') : [],
		colour,
		width: most.width,
		height: start.length + room + fixed.length + 2,
		lines: [...start, ...text.slice(dialog.scroll, dialog.scroll + room), ...fixed],
	};
}

export const dialogFooter = ({question: {choices, escape = common.cancel}}: Dialog): Line =>
	line(' ', joined([...choices.map(({key, label}) => keyHint(key, label)), keyHint('esc', escape)]));
