import {clamp} from 'es-toolkit';
import type {ReactNode} from 'react';
import type {Budget, Node, Pod} from '../../api/records.ts';
import type {PodForecast, Verdict} from '../../forecast/types.ts';
import type {ProbeLog} from '../../probes/log.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Timeline} from '../../state/timeline.ts';
import type {Plan} from '../../plan/plan.ts';
import type {AuditTerms} from '../../ticket/audit.ts';
import type {Size} from '../text/line.ts';
import type {Mark} from '../text/theme.ts';
import type {Filter} from './filter.ts';

/** What a forecast, an audit or a plan draws over the map. */
export type Overlay = {
	/** Stands in for the node's status. */
	readonly nodes: ReadonlyMap<string, Mark>;
	readonly zones?: ReadonlyMap<string, Verdict>;
	/** By the pod's key. */
	readonly fates?: ReadonlyMap<string, PodForecast>;
	/** By the node that they would go to. */
	readonly arrivals?: ReadonlyMap<string | undefined, readonly PodForecast[]>;
};

/** All that one frame is drawn from. */
export type Scene = {
	readonly state: ClusterState;
	readonly timeline: Timeline;
	readonly probes?: ProbeLog;
	readonly now: number;
	/** The same time, for whatever counts seconds on screen: a frame that reads it is followed by another. */
	readonly clock: () => number;
	readonly isLoading: boolean;
	readonly filter: Filter;
	/** The node label that groups the map. */
	readonly groupKey: string;
	readonly marked: ReadonlySet<string>;
	readonly draining: ReadonlySet<string>;
	/** Why a drain cannot evict a pod, by its UID. */
	readonly blocked: ReadonlyMap<string, string>;
	/** The namespace of a running scenario, whose pods come first. */
	readonly spotlight?: string;
	/** The node labels that a running scenario uses. */
	readonly labelKeys?: readonly string[];
	/** The key of the pod under the map's cursor. */
	readonly pointedPod?: string;
	readonly overlay?: Overlay;
};

export type Direction = 'up' | 'down' | 'left' | 'right' | 'pageUp' | 'pageDown' | 'first' | 'last';

/** What the cursor is on, for the keys that act on it. */
export type Target = {readonly node?: Node; readonly pod?: Pod; readonly workload?: string; readonly budget?: Budget};

/** What fills the middle of the screen. It keeps its own cursor, and nothing else. */
export type View = {
	readonly name: string;
	/** Takes the room of the timeline too. */
	readonly isTall?: boolean;
	/** What a change ticket would be about. */
	readonly subject?: {readonly audit: AuditTerms} | {readonly plan: Plan};
	render(scene: Scene, size: Size): ReactNode;
	move(direction: Direction, scene: Scene): void;
	target(scene: Scene): Target;
	/** What Enter does, if not to open the target. */
	choose?(scene: Scene, key: string): void | Promise<void>;
};

/** Moves along a list whose last position is `last`. */
export function stepped(index: number, direction: Direction, last: number, page: number): number {
	const steps = {up: -1, down: 1, left: 0, right: 0, pageUp: -page, pageDown: page, first: -Infinity, last: Infinity};
	return clamp(index + steps[direction], 0, Math.max(0, last));
}
