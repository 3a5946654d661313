import {clamp} from 'es-toolkit';
import type {Fate} from '../../forecast/types.ts';
import {words} from '../../words/console/map.ts';
import {openDocument} from '../components/document.tsx';
import type {Binding, Section} from '../keys/binding.ts';
import {nodeLooks} from '../looks/node.ts';
import {podLooks} from '../looks/pod.ts';
import {fateGlyphs} from '../map/pods.ts';
import type {Session} from '../shell/session.ts';
import {beside, flowed, labelled, line, styled, wrapped, type Line} from '../text/line.ts';
import {bold, heading, keyName, markLabel} from '../text/theme.ts';

const keysWidth = 17;
const narrowestColumn = 60;

export const keysOf = ({keys}: Binding): string[] =>
	keys.length > 4 ? [`${keys[0]}…${keys.at(-1)}`] : keys.map((key) => keyName(key));

const sectionLines = ({title, bindings}: Section, width: number): Line[] => [
	bold(title),
	...bindings.flatMap((binding) =>
		labelled(heading(` ${keysOf(binding).join(' ')}`), keysWidth, wrapped(binding.help, width - keysWidth)),
	),
	[],
];

function legend(width: number): Line[] {
	const pods = Object.values(podLooks).map((look) =>
		line(styled(look.glyph, {colour: 'colour' in look ? look.colour : 'cyan'}), ` ${look.text}`),
	);
	const fates = Object.entries(fateGlyphs).flatMap(([fate, glyph]) =>
		glyph ? [line(glyph, ` ${words.fates[fate as Fate]}`)] : [],
	);
	const forecast = [...fates, line(heading('+'), ` ${words.arrives}`)];
	const nodes = [
		...Object.values(nodeLooks).map((mark) => markLabel(mark)),
		line(`▁▄▇ ${words.legend.requested}`),
		line(`* ${words.legend.marked}`),
	];
	const rows = (title: string, items: Line[]) => labelled(bold(title), 10, flowed(items, width - 10));
	return [...rows('Pods', pods), ...rows(words.nodes, nodes), ...rows(words.legend.forecast, forecast), []];
}

/** What the glyphs mean, then the keys in as many columns as fit. */
function helpLines(sections: readonly Section[], width: number): Line[] {
	const count = clamp(Math.floor(width / narrowestColumn), 1, 3);
	const columnWidth = Math.floor((width - 2 * (count - 1)) / count);
	const blocks = sections.flatMap((section) =>
		section.bindings.length > 0 ? [sectionLines(section, columnWidth)] : [],
	);
	const share = blocks.flat().length / count;
	const columns: Line[][] = Array.from({length: count}, () => []);
	let placed = 0;
	for (const block of blocks) {
		columns[Math.min(count - 1, Math.floor((placed + block.length / 2) / share))]?.push(...block);
		placed += block.length;
	}

	return [...legend(width), ...beside(columns, columnWidth, 2)];
}

export function toggleHelp(session: Session, table: readonly Section[]): void {
	if (session.view.name === 'help') {
		session.views.pop();
		return;
	}

	const {isReadonly} = session.cluster.identity;
	const isBound = ({isChange}: Binding) => !(isChange && isReadonly);
	const sections = table.map(({title, bindings}) => ({title, bindings: bindings.filter((one) => isBound(one))}));
	openDocument(session, {name: 'help', title: words.legend.title, parts: (_, width) => helpLines(sections, width)});
}
