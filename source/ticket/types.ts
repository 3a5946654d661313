// What a command hands over to have a change ticket made of it.
import type {Sayable} from '../base/message.ts';
import type {Cause} from '../forecast/causes.ts';
import type {Verdict} from '../forecast/types.ts';

/** Nodes that are out together. Times are in milliseconds from the start of the change, and waves may overlap. */
export type Wave = {
	readonly nodes: readonly string[];
	readonly start: number;
	/** From when to when the pods are moving. The rest of the wave is work on the nodes. */
	readonly drain?: readonly [from: number, to: number];
	readonly end: number;
	/** Unset if it is safe. */
	readonly verdict?: Verdict;
	/** How much longer it takes if every pod uses its grace period, and every wait runs to its limit. */
	readonly slack?: number;
};

/** What one workload goes through. */
export type Impact = {
	readonly moves: number;
	/** Its ready pods: at first, then after each change. */
	readonly samples: ReadonlyArray<{readonly at: number; readonly ready: number}>;
};

/** A change on one time axis, as it is forecast or as it happened. */
export type Course = {
	readonly waves: readonly Wave[];
	readonly impacts: ReadonlyMap<string, Impact>;
	readonly end: number;
};

/** One thing that stands between a change and a go. */
export type Objection = {
	readonly verdict: Verdict;
	readonly cause?: string;
	readonly text: Sayable;
	readonly nodes?: readonly string[];
	readonly zones?: readonly string[];
};

export type AcceptedRisk = {
	readonly cause: Cause;
	readonly workload: string;
	readonly text: Sayable;
	/** These come from an accept file. */
	readonly reason?: string;
	readonly owner?: string;
	/** As the file has it: `2030-01-31`. */
	readonly expires?: string;
};

export type BackOut = {
	/** Sentences, each with the commands that it speaks of. */
	readonly steps: ReadonlyArray<{readonly text: Sayable; readonly commands?: readonly string[]}>;
	readonly irreversible: readonly Sayable[];
};

export type Change = {
	readonly kind: 'audit' | 'plan' | 'upgrade';
	/** Only `safe` is a go. */
	readonly verdict: Verdict;
	/** Worst first. */
	readonly objections: readonly Objection[];
	readonly accepted: readonly AcceptedRisk[];
	/** Worth knowing before signing, with no bearing on the verdict. */
	readonly cautions?: readonly Sayable[];
	readonly course: Course;
	/** How many nodes the change is meant for, and the course never reaches. */
	readonly leftOut?: number;
	/** Sentences on what the likely window rests on. */
	readonly assumptions: readonly Sayable[];
	readonly backOut: BackOut;
};

export type TicketOptions = {
	/** Milliseconds of work on each node. */
	readonly nodeTime?: number;
	readonly ownerLabel?: string;
	/** When the window opens, in milliseconds since the epoch. By default, now. */
	readonly start?: number;
};
