import type {Sayable} from '../base/message.ts';
import type {Forecast, Risk} from '../forecast/types.ts';
import type {Obstacle} from '../operations/action.ts';
import type {Timeline} from '../state/timeline.ts';
import type {Pace} from './platforms/pace.ts';
import type {Amount, Platform} from './platforms/platform.ts';

/** What a user may set in place of a platform's own. Times are in milliseconds, and a timeout of 0 is none. */
export type Settings = {
	readonly maxSurge?: Amount;
	readonly maxUnavailable?: Amount;
	readonly timeout?: number;
	readonly nodeTime?: number;
	readonly soak?: number;
	/** At a timeout that would fail the upgrade, the pods are deleted. */
	readonly force?: boolean;
};

/** One pool, and how it is rolled. */
export type Roll = Required<Omit<Settings, 'force'>> & {
	readonly name: string;
	readonly platform: Platform;
	readonly nodes: readonly string[];
	readonly isControlPlane: boolean;
	/** Its own settings let no node go. */
	readonly isFrozen: boolean;
	readonly pace: Pace;
	/** The settings that neither the user nor the cluster gave. */
	readonly assumed: ReadonlyArray<keyof Settings>;
};

/** What ends a drain that does not complete: the platform's answer to its timeout, or a wait with no end. */
export type Ending = Platform['drain']['onTimeout'] | 'stall';

export type Step = {
	/** From the start. */
	readonly second: number;
	/** `launch` names the nodes that the new ones will be like, and `join` the new ones. */
	readonly what:
		'taint' | 'launch' | 'join' | 'cordon' | 'drain' | 'drained' | 'remove' | 'reboot' | 'uncordon' | 'soak' | Ending;
	readonly pool: string;
	readonly nodes: readonly string[];
};

/** A node that did not empty. */
export type Holdup = {
	readonly roll: Roll;
	readonly node: string;
	readonly second: number;
	readonly ending: Ending;
	readonly obstacles: readonly Obstacle[];
	/** What holds it, if none of its pods does. */
	readonly reason?: Sayable;
};

/** Nodes whose drains begin together. Times are in seconds from the start, and batches may overlap. */
export type Batch = {
	readonly pool: string;
	readonly nodes: readonly string[];
	/** With the boot of the nodes that replace them, if that comes first. */
	readonly start: number;
	readonly drain: [from: number, to: number];
	end: number;
	ending?: Ending;
};

export type Suggestion = {
	/** In nodes, for each pool. Those that are unset stay as they are. */
	readonly maxSurge?: number;
	readonly maxUnavailable?: number;
	readonly timeout?: number;
	/** They are the settings that were forecast. */
	readonly isCurrent: boolean;
	readonly seconds: number;
	/** The most at any one time. */
	readonly extraNodes: number;
	/** The platform's own, for each pool. None for what it has no flag for. */
	readonly commands: readonly string[];
	/** The platform cannot add nodes itself: someone must, and remove them afterwards. */
	readonly needsSpares: boolean;
};

export type UpgradeForecast = Forecast & {
	/** The name of the one that rolls the most nodes. */
	readonly platform: string;
	readonly rolls: readonly Roll[];
	readonly steps: readonly Step[];
	readonly batches: readonly Batch[];
	readonly stop: Holdup | undefined;
	/** What the times rest on. */
	readonly assumptions: readonly Sayable[];
	/** What else it would meet, were the nodes that stop it passed over. */
	readonly beyond: readonly Risk[];
	readonly extraNodes: number;
	/** How many orders were played, and how many ended with this verdict. */
	readonly orders: {readonly tried: number; readonly alike: number};
	/** Of the play that is reported, on a clock that read `startedAt` at its start. */
	readonly timeline: Timeline;
	readonly startedAt: number;
};
