import {chunk} from 'es-toolkit';
import {zoneKeyOf} from '../../api/nodes.ts';
import type {Node} from '../../api/records.ts';
import {words} from '../../words/console/map.ts';
import {words as tables} from '../../words/console/tables.ts';
import type {PanelProperties} from '../components/panel.tsx';
import type {Scene} from '../shell/scene.ts';
import {beside, joined, line, scrollTo, shares, styled, type Line, type Size} from '../text/line.ts';
import {bold, borderColour, faint, verdictLabel} from '../text/theme.ts';
import {groupsOf, layOut, nodeAt, positionOf, type Density, type Group, type MapLayout} from './layout.ts';
import {cards, cell, closeUp, hasRule, row} from './tiles.ts';

const closeUpHeight = 2;

export const groupsIn = (scene: Scene): readonly Group[] => groupsOf(scene.filter.nodes(scene.state), scene.groupKey);

function groupTitle({value}: Group, scene: Scene, isAlone: boolean): Line {
	const key = scene.groupKey.slice(scene.groupKey.lastIndexOf('/') + 1);
	if (value === undefined) {
		return isAlone ? bold(words.nodes) : faint(words.without(key));
	}

	const verdict = scene.groupKey === zoneKeyOf(scene.state.nodes()) && scene.overlay?.zones?.get(value);
	return line(faint(`${key} `), bold(value), verdict && line(' ', verdictLabel(verdict), faint(` ${words.ifLost}`)));
}

/** Returns how to draw one row of tiles. */
function painter(layout: MapLayout, scene: Scene, shown: readonly Node[], selected: Node | undefined) {
	const {tile} = layout;
	if (layout.density === 'cells') {
		const gap = line(tile.width > 1 && ' ');
		const width = Math.max(1, tile.width - 1);
		const draw = (node: Node) => [...cell(node, scene, node === selected, width), ...gap];
		return (nodes: Node[]) => [[...line(' '), ...nodes.flatMap((node) => draw(node))]];
	}

	const nameWidth = Math.max(...shown.map((node) => node.name.length)) + Number(scene.marked.size > 0);
	const drawn = layout.density === 'cards' && cards(shown, scene, selected, tile);
	const draw = (node: Node) =>
		drawn
			? Array.from({length: tile.height}, (_, index) => drawn.get(node)?.[index] ?? [])
			: [row(node, scene, node === selected, {width: tile.width, nameWidth})];
	return (nodes: Node[]) => {
		const tiles = nodes.map((node) => draw(node));
		return beside(tiles, tile.width, tile.gap);
	};
}

/** Only the panels and tiles that are on screen are drawn, whatever the size of the cluster. */
export function drawMap(scene: Scene, size: Size, view: {selected?: string; density?: Density}) {
	const groups = groupsIn(scene);
	const roomy = layOut(groups, size, view.density);
	const hasCloseUp = roomy.density !== 'cards' && size.height >= 8;
	const height = size.height - (hasCloseUp ? closeUpHeight : 0);
	const layout = hasCloseUp ? layOut(groups, {...size, height}, roomy.density) : roomy;
	const {tilesAcross, tilesDown, panelsAcross} = layout;

	const position = positionOf(groups, view.selected);
	const selected = nodeAt(groups, position);
	const pageSize = panelsAcross * layout.bands;
	const firstGroup = position.group - (position.group % pageSize);
	const windows = groups.slice(firstGroup, firstGroup + pageSize).map((group) => {
		const rows = Math.ceil(group.nodes.length / tilesAcross);
		const start = scrollTo(Math.floor(position.index / tilesAcross), rows, tilesDown) * tilesAcross;
		return {group, start, nodes: group.nodes.slice(start, start + tilesDown * tilesAcross)};
	});
	const shown = windows.flatMap(({nodes}) => nodes);
	const paint = painter(layout, scene, shown, selected);

	const widths = shares(size.width, panelsAcross);
	const heights = shares(height, layout.bands);
	const rule = styled(` ${'┈'.repeat(Math.max(0, Math.min(...widths) - 4))}`, {colour: borderColour});
	const panels = windows.map(({group, start, nodes}, index): PanelProperties => {
		const total = group.nodes.length;
		// "N nodes" is kept for the header, where scripts and eyes look for the cluster's total.
		const extent =
			nodes.length < total
				? tables.position(`${start + 1}–${start + nodes.length}`, total)
				: layout.density !== 'cards' && String(total);
		const page = groups.length > pageSize && `${firstGroup + index + 1}/${words.groups(groups.length)}`;
		return {
			title: groupTitle(group, scene, groups.length === 1),
			note: faint(joined([extent, page], ' · ')),
			width: widths[index % panelsAcross] ?? 0,
			height: heights[Math.floor(index / panelsAcross)] ?? 0,
			isFlush: true,
			lines: chunk(nodes, tilesAcross).flatMap((tiles, place, rows) =>
				place < rows.length - 1 && hasRule(layout.tile) ? paint(tiles).with(-1, rule) : paint(tiles),
			),
		};
	});
	return {
		layout,
		bands: chunk(panels, panelsAcross),
		closeUp: hasCloseUp && selected ? closeUp(selected, scene, size.width) : [],
	};
}
