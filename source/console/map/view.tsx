import {Box} from 'ink';
import type {ReactNode} from 'react';
import {words} from '../../words/console/map.ts';
import {words as tables} from '../../words/console/tables.ts';
import {Band, Panel} from '../components/panel.tsx';
import {Rows} from '../components/rows.tsx';
import type {Direction, Scene, Target, View} from '../shell/scene.ts';
import {paragraphs, type Size} from '../text/line.ts';
import {bold, faint} from '../text/theme.ts';
import {drawMap, groupsIn} from './draw.ts';
import {densities, moved, nodeAt, positionOf, type Density, type MapLayout} from './layout.ts';

function whyEmpty({isLoading, state}: Scene): string {
	if (isLoading) {
		return tables.reading;
	}

	if (state.gaps.has('Node')) {
		return words.unreadNodes;
	}

	return state.count('Node') > 0 ? words.noMatch : words.noNodes;
}

export class MapView implements View {
	selected: string | undefined;
	#density: Density | undefined;
	#layout: MapLayout | undefined;

	get name(): string {
		return 'map';
	}

	render(scene: Scene, size: Size): ReactNode {
		const {layout, bands, closeUp} = drawMap(scene, size, {selected: this.selected, density: this.#density});
		this.#layout = layout;
		// Once a node is under the cursor it stays there, whatever joins the map ahead of it.
		this.selected = this.target(scene).node?.name ?? this.selected;
		return bands.length > 0 ? (
			<Box flexDirection="column" height={size.height}>
				{[...bands.entries()].map(([place, panels]) => (
					<Band key={place} panels={panels} />
				))}
				<Rows lines={closeUp} width={size.width} />
			</Box>
		) : (
			<Panel title={bold(words.nodes)} lines={paragraphs([faint(whyEmpty(scene))], size.width - 4)} {...size} />
		);
	}

	move(direction: Direction, scene: Scene): void {
		if (this.#layout) {
			const groups = groupsIn(scene);
			const position = moved({...this.#layout, groups}, positionOf(groups, this.selected), direction);
			this.selected = nodeAt(groups, position)?.name;
		}
	}

	target(scene: Scene): Target {
		const groups = groupsIn(scene);
		return {node: nodeAt(groups, positionOf(groups, this.selected))};
	}

	/** The next density, and after the last the first. */
	zoom(): void {
		const current = this.#layout?.density ?? 'cards';
		this.#density = densities[(densities.indexOf(current) + 1) % densities.length];
	}
}
