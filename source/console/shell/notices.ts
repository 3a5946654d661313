import {isMessage, type Sayable} from '../../base/message.ts';
import {say} from '../../words/say.ts';
import {words} from '../../words/console/shell.ts';
import {wrapped} from '../text/blocks.ts';
import {apart, joined, line, type Line, type Part, type Size} from '../text/line.ts';
import {accent, bad, bold, faint, gauge, keyHint, warn} from '../text/theme.ts';
import type {Task} from './tasks.ts';

/** An `error` or a `warning` stays until it is dismissed; `news` goes with the next key. */
export type Notice = {
	readonly type: 'error' | 'warning' | 'news';
	readonly text: Part | Sayable;
	readonly hint?: Sayable;
};

const looks = {error: {glyph: '✕', tone: bad}, warning: {glyph: '!', tone: warn}, news: {glyph: '•', tone: accent}};

/** The newest last. An error that has no room yet shows once a later one is dismissed. */
export function noticeLines(notices: readonly Notice[], {width, height}: Size): Line[] {
	const blocks = notices.map(({type, text: given, hint}) => {
		const text = isMessage(given) ? say(given) : given;
		const {glyph, tone} = looks[type];
		const message = joined(
			[type === 'news' ? text : tone(text), hint && say(hint), type !== 'news' && faint(words.dismiss)],
			' ',
		);
		return wrapped(line(' ', bold(tone(glyph)), ' ', message), width - 1, 2);
	});
	while (blocks.length > 1 && blocks.flat().length > height) {
		blocks.shift();
	}

	return blocks.flat().slice(0, height);
}

export function taskLines(tasks: readonly Task[], width: number): Line[] {
	const shown = tasks.filter((task) => !task.isHidden).slice(-3);
	return shown.map((task, index) =>
		apart(
			line(
				accent(' ◐ '),
				joined([bold(say(task.title)), task.share !== undefined && gauge(task.share, 12, 'cyan'), say(task.text)]),
			),
			index === shown.length - 1 && !task.signal.aborted && line(keyHint('x', words.cancelTask), ' '),
			width,
		),
	);
}
