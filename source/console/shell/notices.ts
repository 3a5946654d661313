import {words} from '../../words/console/shell.ts';
import {apart, joined, line, wrapped, type Line, type Part, type Size} from '../text/line.ts';
import {accent, bad, bold, faint, gauge, keyHint, warn} from '../text/theme.ts';
import type {Task} from './tasks.ts';

/** An `error` or a `warning` stays until it is dismissed; `news` goes with the next key. */
export type Notice = {readonly type: 'error' | 'warning' | 'news'; readonly text: Part; readonly hint?: string};

const looks = {error: {glyph: '✕', tone: bad}, warning: {glyph: '!', tone: warn}, news: {glyph: '•', tone: accent}};

/** The newest last. An error that has no room yet shows once a later one is dismissed. */
export function noticeLines(notices: readonly Notice[], {width, height}: Size): Line[] {
	const blocks = notices.map(({type, text, hint}) => {
		const {glyph, tone} = looks[type];
		const parts = type === 'news' ? [text, hint] : [tone(text), hint, faint(words.dismiss)];
		return wrapped(line(' ', bold(tone(glyph)), ' ', joined(parts, ' ')), width - 1, 2);
	});
	while (blocks.length > 1 && blocks.flat().length > height) {
		blocks.shift();
	}

	return blocks.flat().slice(0, height);
}

export function taskLines(tasks: readonly Task[], width: number): Line[] {
	const shown = tasks.filter((task) => !task.isHidden).slice(-3);
	return shown.map(({title, share, text, signal}, index) => {
		const progress = joined([bold(title), share !== undefined && gauge(share, 12, 'cyan'), text]);
		const hint = index === shown.length - 1 && !signal.aborted && line(keyHint('x', words.cancelTask), ' ');
		return apart(line(accent(' ◐ '), progress), hint, width);
	});
}
