import {chunk, clamp} from 'es-toolkit';
import {zoneKeyOf} from '../../api/nodes.ts';
import type {Node} from '../../api/records.ts';
import {words} from '../../words/console/map.ts';
import {words as tables} from '../../words/console/tables.ts';
import type {PanelProperties} from '../components/panel.tsx';
import {buildOf} from '../looks/node.ts';
import type {Scene} from '../shell/scene.ts';
import {
	beside,
	joined,
	line,
	lineWidth,
	scrollTo,
	shares,
	shortened,
	styled,
	type Line,
	type Size,
} from '../text/line.ts';
import {bold, borderColour, faint, markLabel, verdictMark} from '../text/theme.ts';
import {budgetRowCount, budgetRows} from './budgets.ts';
import {groupsOf, layOut, nodeAt, positionOf, type Density, type Group, type MapLayout} from './layout.ts';
import {cards, cell, closeUp, row, rowRoom} from './tiles.ts';

const closeUpHeights = {least: 2, most: 5};

export const groupsIn = (scene: Scene): readonly Group[] => groupsOf(scene.filter.nodes(scene.state), scene.groupKey);

function groupTitle({value}: Group, scene: Scene, isAlone: boolean, width: number): Line {
	const key = scene.groupKey.slice(scene.groupKey.lastIndexOf('/') + 1);
	if (value === undefined) {
		return isAlone ? bold(words.nodes) : faint(words.without(key));
	}

	const verdict = scene.groupKey === zoneKeyOf(scene.state.nodes()) && scene.overlay?.zones?.get(value);
	const name = line(faint(`${key} `), bold(value));
	if (!verdict) {
		return name;
	}

	// Words give way whole, and the verdict's glyph never does.
	const mark = verdictMark(verdict);
	const label = line(' ', markLabel(mark));
	const ifLost = faint(` ${words.ifLost}`);
	const titles = [
		line(name, label, ifLost),
		line(bold(value), label, ifLost),
		line(name, label),
		line(bold(value), label),
	];
	const shortest = line(bold(shortened(value, width - 2)), ' ', styled(mark.glyph, {colour: mark.colour}));
	return titles.find((title) => lineWidth(title) <= width) ?? shortest;
}

/** Whether a card's last row is given up to part it from the one under it. */
const hasRule = ({tile, tilesDown}: MapLayout) => tile.height > 5 && tilesDown > 1;

/** Returns how to draw one row of tiles. */
function painter(layout: MapLayout, scene: Scene, shown: readonly Node[], selected: Node | undefined) {
	const {tile} = layout;
	if (layout.density === 'cells') {
		const gap = line(tile.width > 1 && ' ');
		const width = Math.max(1, tile.width - 1);
		const draw = (node: Node) => [...cell(node, scene, node === selected, width), ...gap];
		return (nodes: Node[]) => [[...line(' '), ...nodes.flatMap((node) => draw(node))]];
	}

	const drawn =
		layout.density === 'cards' &&
		cards(shown, scene, selected, {...tile, height: tile.height - Number(hasRule(layout))});
	const room = rowRoom(drawn ? [] : shown, scene, tile);
	const draw = (node: Node) =>
		drawn
			? Array.from({length: tile.height}, (_, index) => drawn.get(node)?.[index] ?? [])
			: [row(node, scene, node === selected, room), ...(tile.height > 1 ? [line('   ', buildOf(node))] : [])];
	return (nodes: Node[]) => {
		const tiles = nodes.map((node) => draw(node));
		return beside(tiles, tile.width, tile.gap);
	};
}

/** Dense panels leave a close-up under them, which also takes what they do not need. */
function shareOut(groups: readonly Group[], size: Size, density?: Density) {
	const roomy = layOut(groups, size, density);
	if (roomy.density === 'cards' || size.height < 7) {
		return {layout: roomy, height: size.height};
	}

	const {least, most} = closeUpHeights;
	const layout = layOut(groups, {...size, height: size.height - least}, roomy.density);
	const rows = Math.ceil(Math.max(...groups.map(({nodes}) => nodes.length)) / layout.tilesAcross);
	const needed = layout.bands * (rows * layout.tile.height + 2);
	return {layout, height: clamp(needed, size.height - most, size.height - least)};
}

/** Only the panels and tiles that are on screen are drawn, whatever the size of the cluster. */
export function drawMap(scene: Scene, whole: Size, view: {selected?: string; density?: Density}) {
	const groups = groupsIn(scene);
	const budgetHeight = budgetRowCount(scene, whole);
	const size = {...whole, height: whole.height - budgetHeight};
	const {layout, height} = shareOut(groups, size, view.density);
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
		const width = widths[index % panelsAcross] ?? 0;
		return {
			title: groupTitle(group, scene, groups.length === 1, width - 4),
			note: faint(joined([extent, page], ' · ')),
			width,
			height: heights[Math.floor(index / panelsAcross)] ?? 0,
			isFlush: true,
			lines: chunk(nodes, tilesAcross).flatMap((tiles, place, rows) =>
				place < rows.length - 1 && hasRule(layout) ? paint(tiles).with(-1, rule) : paint(tiles),
			),
		};
	});
	return {
		layout,
		bands: chunk(panels, panelsAcross),
		closeUp: height < size.height && selected ? closeUp(selected, scene, {...size, height: size.height - height}) : [],
		budgets: budgetRows({...scene, pointedPod: undefined}, selected, {...size, height: budgetHeight}),
	};
}
