import type {PodForecast, Verdict} from '../../forecast/types.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Timeline} from '../../state/timeline.ts';
import type {Colour} from '../text/line.ts';
import type {Filter} from './filter.ts';

export type NodeMark = {readonly glyph: string; readonly text: string; readonly colour: Colour};

/** What a forecast, an audit or a plan draws over the map. */
export type Overlay = {
	/** Stands in for the node's status. */
	readonly nodes: ReadonlyMap<string, NodeMark>;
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
	readonly overlay?: Overlay;
};
