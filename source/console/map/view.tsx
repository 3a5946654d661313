import {Box} from 'ink';
import type {ReactNode} from 'react';
import type {Node, Pod} from '../../api/records.ts';
import {words} from '../../words/console/map.ts';
import {words as tables} from '../../words/console/tables.ts';
import {Band, Panel} from '../components/panel.tsx';
import {Rows} from '../components/rows.tsx';
import type {Direction, Scene, Target, View} from '../shell/scene.ts';
import {paragraphs, type Size} from '../text/line.ts';
import {bold, faint} from '../text/theme.ts';
import {drawMap, groupsIn} from './draw.ts';
import {densities, moved, nodeAt, positionOf, type Density, type MapLayout} from './layout.ts';
import {locate, movedPod, podLine, podsAt, type PodPlace} from './pod-cursor.ts';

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
	/** The node under the cursor, or that of the pod under it. */
	selected: string | undefined;
	#pod: (PodPlace & {readonly pod: Pod}) | undefined;
	#density: Density | undefined;
	#layout: MapLayout | undefined;

	get name(): string {
		return 'map';
	}

	/** The key of the pod under the cursor, while it is among the pods. */
	get pod(): string | undefined {
		return this.#pod?.pod.key;
	}

	render(whole: Scene, size: Size): ReactNode {
		// Once a node or a pod is under the cursor it stays there, whatever joins the map ahead of it.
		this.#point(this.#pod && locate(this.#pod.pod.key, this.#pod, whole));
		this.selected = this.#node(whole)?.name ?? this.selected;
		const scene = {...whole, pointedPod: this.pod};
		const pointed = this.#pod && size.height > 4 ? [podLine(this.#pod, scene, size.width)] : [];
		const room = {...size, height: size.height - pointed.length};
		const {layout, bands, closeUp, budgets} = drawMap(scene, room, {selected: this.selected, density: this.#density});
		this.#layout = layout;
		return bands.length > 0 ? (
			<Box flexDirection="column" height={size.height}>
				{[...bands.entries()].map(([place, panels]) => (
					<Band key={place} panels={panels} />
				))}
				<Rows lines={closeUp} width={size.width} />
				<Box flexGrow={1} />
				<Rows lines={[...budgets, ...pointed]} width={size.width} />
			</Box>
		) : (
			<Panel title={bold(words.nodes)} lines={paragraphs([faint(whyEmpty(scene))], size.width - 4)} {...size} />
		);
	}

	move(direction: Direction, scene: Scene): void {
		const groups = groupsIn(scene);
		if (this.#pod) {
			const names = groups.flatMap(({nodes}) => nodes.map(({name}) => name));
			this.#pointAt(movedPod(this.#pod, direction, names, scene), scene);
		} else if (this.#layout) {
			const position = moved({...this.#layout, groups}, positionOf(groups, this.selected), direction);
			this.selected = nodeAt(groups, position)?.name;
		}
	}

	target(scene: Scene): Target {
		const pod = this.#pod && locate(this.#pod.pod.key, this.#pod, scene)?.pod;
		return pod ? {pod, workload: pod.workload} : {node: this.#node(scene)};
	}

	/** Takes the cursor to the node's first pod or, from an empty node, to the first that waits. False if there is none. */
	enterPods(scene: Scene): boolean {
		const host = this.#node(scene)?.name ?? '';
		this.#pointAt({host: podsAt(host, scene).length > 0 ? host : '', index: 0}, scene);
		return this.#pod !== undefined;
	}

	leavePods(): void {
		this.#pod = undefined;
	}

	/** The next density, and after the last the first. */
	zoom(): void {
		const current = this.#layout?.density ?? 'cards';
		this.#density = densities[(densities.indexOf(current) + 1) % densities.length];
	}

	#node(scene: Scene): Node | undefined {
		const groups = groupsIn(scene);
		return nodeAt(groups, positionOf(groups, this.selected));
	}

	#pointAt(place: PodPlace, scene: Scene): void {
		const pod = podsAt(place.host, scene)[place.index];
		this.#point(pod && {...place, pod});
	}

	#point(place: (PodPlace & {readonly pod: Pod}) | undefined): void {
		this.#pod = place;
		this.selected = place?.pod.node ?? this.selected;
	}
}
