import type {Lopsided} from '../plan/lopsided.ts';
import {words} from '../words/report/plan.ts';
import {say} from '../words/say.ts';
import {command, item, section, type Block} from './blocks.ts';

const mostShown = 20;

export function lopsidedBlock(all: readonly Lopsided[]): Block {
	const shown = all.slice(0, mostShown);
	return section(words.lopsided, [
		...shown.map(({text, commands}) =>
			item(say(text), commands.length > 0 ? commands.map((each) => command(each)) : [words.noEviction]),
		),
		all.length > mostShown && words.more(all.length - mostShown),
		shown.some(({commands}) => commands.length > 0) && words.evensOut,
	]);
}
