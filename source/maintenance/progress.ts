import type {Audit} from '../audit/audit.ts';
import type {Sayable} from '../base/message.ts';
import type {Policy, Question} from '../guard/guard.ts';
import type {Run} from '../operations/run.ts';
import type {Lopsided} from '../plan/lopsided.ts';
import type {Plan} from '../plan/plan.ts';
import type {ProbeResult} from '../probes/probes.ts';
import type {Probing} from '../probes/target.ts';
import type {Traces} from './lock.ts';
import type {Shortfall} from './shortfalls.ts';
import type {Tally} from './upgrade.ts';
import type {RollWait} from './waits.ts';

/** A plan that is ready to be confirmed and run. */
export type Maintenance = {
	/** Its waves hold only what is left to do. */
	readonly plan: Plan;
	readonly run: Run;
	readonly isResumed: boolean;
	/** The nodes that were finished before an interruption, or replaced since the plan was made. */
	readonly done: readonly string[];
	/** The plan was approved as it stands, so a wave that is no longer safe is not split. */
	readonly isExact: boolean;
	readonly traces: Traces;
};

/** Where a node stands. `done` includes a node that was deleted or replaced. */
export type NodeStep =
	| 'waiting'
	| 'preparing'
	| 'holding'
	| 'draining'
	| 'recovering'
	| 'working'
	| 'verifying'
	| 'soaking'
	| 'done'
	| 'failed'
	| 'skipped';

export type RollEvent =
	| {readonly type: 'wave'; readonly number: number; readonly total: number; readonly nodes: readonly string[]}
	| {readonly type: 'stage'; readonly node: string; readonly stage: NodeStep; readonly reason?: Sayable}
	| {readonly type: 'wait'; readonly wait: RollWait; readonly at: number}
	| {readonly type: 'upgrade'; readonly tally: Tally}
	/** A line of a node's log, its commands' output included; or of the roll's own, without a node. */
	| {readonly type: 'log'; readonly node?: string; readonly text: Sayable};

/** Why some nodes cannot go on. Those that were cordoned stay so. */
export type Setback = {readonly nodes: readonly string[]; readonly reason: Sayable};
export type Decision = 'retry' | 'skip' | 'stop';

/** The ways to stop a roll other than its signal, which lets the commands that are running end first. */
export class Brakes {
	/** The nodes on which a command is running. */
	readonly busyNodes = new Set<string>();
	/** Ends those commands. */
	readonly killer = new AbortController();
	isLastWave = false;
}

/** How a console or a log follows and steers a roll. */
export type Steering = {
	readonly signal?: AbortSignal;
	readonly brakes?: Brakes;
	readonly policy?: Policy;
	readonly question?: Question;
	readonly onEvent?: (event: RollEvent) => void;
	/** All that it is waiting for, every second while there is anything, and once when that is over. */
	readonly onWaits?: (waits: readonly RollWait[]) => void;
	/** Without it, the first setback stops the roll. */
	readonly decide?: (setback: Setback) => Promise<Decision>;
	/** With no command to run: resolves when the operator has finished with these drained nodes. */
	readonly awaitOperator?: (nodes: readonly string[]) => Promise<void>;
	/** The progress stays in the cluster until this has succeeded, so a roll is never both untold and forgotten. */
	readonly onSummary?: (summary: RollSummary) => Promise<void> | void;
};

/** Durations are in milliseconds. */
export type RollOptions = {
	/** Shell commands, which find the node's name in `$NODE`. None runs on a simulated cluster. */
	readonly before?: string;
	readonly exec?: string;
	readonly verify?: string;
	readonly gate?: string;
	readonly waitReboot?: boolean;
	readonly soak?: number;
	/** How long a cordoned node waits for pods that should not be disturbed. By default, `timeout`. */
	readonly waitLimit?: number;
	/** For each wait and each command. */
	readonly timeout?: number;
	/** On the cluster's clock: no wave starts after it. */
	readonly deadline?: number;
	readonly probing?: Probing;
	/** Keeps every event. If it fails, the roll says so once and goes on without it. */
	readonly keepLog?: (event: RollEvent, at: number) => void;
	/** Follows the roll for a report, whoever steers it. */
	readonly witness?: {note(event: RollEvent): void};
};

export type RollSummary = {
	/** `stopped` and `deadline` leave their progress in the journal, to be resumed. */
	readonly result: 'completed' | 'stopped' | 'deadline';
	/** Why it stopped between two waves. */
	readonly reason?: Sayable;
	readonly tally?: Tally;
	readonly runId: string;
	readonly nodes: ReadonlyArray<{
		readonly name: string;
		readonly stage: NodeStep;
		readonly reason?: Sayable;
		readonly isCordoned: boolean;
	}>;
	/** The waves as they were carried out. */
	readonly waves: ReadonlyArray<readonly string[]>;
	readonly seconds: number;
	readonly probes: readonly ProbeResult[];
	/** Set if a probe was down for longer than allowed, even if that left nothing to stop. */
	readonly excess?: Sayable;
	readonly short: readonly Shortfall[];
	readonly before: Audit;
	readonly after: Audit;
	readonly lopsided: readonly Lopsided[];
};
