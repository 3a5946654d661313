import type {Binding, Section} from '../keys/binding.ts';
import {fateGlyphs} from '../map/pods.ts';
import {markLabel, nodeLooks} from '../looks/node.ts';
import {podLooks} from '../looks/pod.ts';
import {beside, flowed, wrapped} from '../text/blocks.ts';
import {line, styled, type Line} from '../text/line.ts';
import {bold, heading} from '../text/theme.ts';

const keysWidth = 17;
const narrowestColumn = 60;

const keysOf = ({keys}: Binding) => (keys.length > 4 ? [`${keys[0]}…${keys.at(-1)}`] : keys);

const sectionLines = ({title, bindings}: Section, width: number): Line[] => [
	bold(title),
	...bindings.flatMap((binding) =>
		wrapped(binding.help, width - keysWidth).map((row, index) =>
			line(heading((index === 0 ? ` ${keysOf(binding).join(' ')}` : '').padEnd(keysWidth)), row),
		),
	),
	[],
];

function legend(width: number): Line[] {
	const pods = Object.entries(podLooks).map(([name, look]) =>
		line(styled(look.glyph, {colour: 'colour' in look ? look.colour : 'cyan'}), ` ${name}`),
	);
	const forecast = [
		...Object.entries(fateGlyphs).flatMap(([fate, glyph]) => (glyph ? [line(glyph, ` ${fate}`)] : [])),
		line(heading('+'), ' arrives'),
	];
	const nodes = [...Object.values(nodeLooks).map((mark) => markLabel(mark)), line('▁▄▇ requested'), line('* marked')];
	const rows = (title: string, items: Line[]) =>
		flowed(items, width - 10).map((row, index) => line(bold((index === 0 ? title : '').padEnd(10)), row));
	return [...rows('Pods', pods), ...rows('Nodes', nodes), ...rows('Forecast', forecast), []];
}

/** What the glyphs mean, then the keys in as many columns as fit. */
export function helpLines(sections: readonly Section[], width: number): Line[] {
	const count = Math.max(1, Math.min(3, Math.floor(width / narrowestColumn)));
	const columnWidth = Math.floor((width - 2 * (count - 1)) / count);
	const blocks = sections
		.filter(({bindings}) => bindings.length > 0)
		.map((section) => sectionLines(section, columnWidth));
	const share = blocks.flat().length / count;
	const columns: Line[][] = Array.from({length: count}, () => []);
	let placed = 0;
	for (const block of blocks) {
		columns[Math.min(count - 1, Math.floor((placed + block.length / 2) / share))]?.push(...block);
		placed += block.length;
	}

	return [...legend(width), ...beside(columns, columnWidth, 2)];
}

const markdownRow = (binding: Binding) =>
	`| ${keysOf(binding)
		.map((key) => `\`${key}\``)
		.join(' ')} | ${binding.help}${binding.isChange ? ' ¹' : ''} |`;

/** The whole of docs/keys.md. */
export const keysMarkdown = (sections: readonly Section[]): string =>
	[
		'# Keys',
		'<!-- Generated from source/console/keys/table.ts by `npm run keys`. -->',
		'`?` shows this list in [the console](console.md). The footer shows the keys that apply now, and a dialog names its own.',
		...sections.flatMap(({title, bindings}) => [
			`## ${title}`,
			['| Keys | Does |', '| --- | --- |', ...bindings.map((binding) => markdownRow(binding))].join('\n'),
		]),
		'¹ Changes the cluster, after a confirmation. Not bound under `--readonly` or in a replay.\n',
	].join('\n\n');
