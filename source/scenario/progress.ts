// What a console or a log needs to show a run and steer it. The author's texts are in the chosen language.
import type {Cluster} from '../cluster/cluster.ts';
import type {Action, Progress} from '../operations/action.ts';
import type {Policy, Question} from '../guard/guard.ts';
import type {Proposal} from '../guard/proposal.ts';
import type {Sayable} from '../base/message.ts';
import type {Explanation} from '../placement/explain.ts';
import type {ProbeResult} from '../probes/probes.ts';
import type {Probing} from '../probes/target.ts';
import type {ChallengeProgress} from './challenge/progress.ts';
import type {Stepper} from './stepper.ts';
import type {Scenario} from './source-file.ts';

/** A scenario as a picker shows it. */
export type CatalogEntry = {
	readonly name: string;
	readonly title: string;
	readonly description: string;
	readonly path: string;
	readonly isBuiltIn: boolean;
	readonly isChallenge?: boolean;
	/** Its subject is `$workload`, so it can be aimed at any. */
	readonly isAimable?: boolean;
	/** Why the file cannot be read, if so. */
	readonly problem?: Sayable;
};

/** `skipped`: the run ended before it, or started after it. */
export type StepResult = 'pending' | 'running' | 'passed' | 'failed' | 'skipped';

export type Checkpoint = {
	readonly title: Sayable;
	readonly result: StepResult;
	/** What the cluster shows, kept current while it is awaited: `4 ready; web-x2k is Pending: 0/3 nodes…`. */
	readonly saw: Sayable;
};

/** Lines of a manifest, from 0 and up to but not including `to`, and the object that they are in. */
export type Highlight = Readonly<{kind: string; name: string; from: number; to: number}>;

export type StepProgress = {
	/** One line. Until its `pick` has run, a variable shows as `$name`. */
	readonly title: Sayable;
	/** `7.3`: the third under the handout's step 7. */
	readonly number?: string;
	/** The title of the included scenario that it comes from. */
	readonly section?: string;
	readonly result: StepResult;
	readonly seconds: number;
	/** The narration. */
	readonly say?: string;
	/** Where the safe command differs from the handout's. */
	readonly note?: string;
	readonly question?: string;
	/** Set once it is revealed. */
	readonly answer?: string;
	/** The rest is filled in when the run reaches the step. */
	readonly commands: readonly string[];
	/** YAML, exactly as it is sent. */
	readonly manifest?: string;
	/** The rules in it that the step teaches. */
	readonly highlights?: readonly Highlight[];
	/** What the step is about to do, to hand to `forecast`. Empty if it changes nothing. */
	readonly actions: readonly Action[];
	readonly checkpoints: readonly Checkpoint[];
	/** What it had to tell: the node picked, a refusal's message. */
	readonly output: readonly Sayable[];
	/** Its action is meant to be refused, and `output` is then the refusal. */
	readonly isRefusal?: boolean;
	readonly explanation?: Explanation;
	readonly challenge?: ChallengeProgress;
};

export type WorkloadSummary = {
	readonly workload: string;
	readonly moved: number;
	readonly desired: number;
	readonly lowestReady: number;
	/** Undefined if it had not recovered at the end. */
	readonly secondsToRecover: number | undefined;
	readonly secondsAtZero: number;
};

/** One of a subject's figures, in pods or seconds. Undefined is a workload that did not recover, or no probe asked. */
export type Score = {
	readonly workload: string;
	readonly desired: number;
	/** Why one blow takes all its pods. */
	readonly frailty: Sayable | undefined;
	readonly figure: 'lowestReady' | 'secondsToRecover' | 'secondsDown';
	readonly measured: number | undefined;
	readonly forecast: number | undefined;
	readonly threshold: number;
	readonly result: 'passed' | 'failed' | 'skipped';
};

/** `skipped`: its needs are unmet. `refused`: not confirmed, not allowed, or unsafe. */
export type RunResult = 'passed' | 'failed' | 'skipped' | 'refused' | 'interrupted';

/** A snapshot: a new one replaces it at each change. */
export type RunProgress = {
	readonly name: string;
	readonly title: string;
	/** The id for `kubedrill undo --run`. */
	readonly id: string;
	readonly namespace: string;
	/** Its subject's namespace, if it never creates its own. */
	readonly visited?: string;
	readonly seed: number;
	/** `paused`: waiting for `Stepper.advance`, before the current step or before its answer. */
	readonly phase: 'checking' | 'running' | 'paused' | 'cleaning' | 'done';
	readonly steps: readonly StepProgress[];
	/** The index of the step in hand; -1 before the first. */
	readonly current: number;
	readonly invariants: readonly Checkpoint[];
	/** Set as soon as it is known, before the cleanup. */
	readonly result?: RunResult;
	/** Why it did not pass, then the next thing to try. */
	readonly reason?: Sayable;
	readonly hint?: Sayable;
	readonly seconds: number;
	readonly summary: readonly WorkloadSummary[];
	/** Set at the end. */
	readonly probes?: readonly ProbeResult[];
	readonly scores?: readonly Score[];
	/** What is still in the cluster at the end: after `keep`, a failed cleanup, or a student's own commands. */
	readonly leftovers: readonly Sayable[];
	/** The command that removes the leftovers. */
	readonly undoCommand?: string;
};

export type RunReport = RunProgress & {readonly result: RunResult; readonly exitCode: number};

/** The first step that did not go as it is written on a copy. What follows may differ on the real cluster. */
export type Doubt = {readonly step: number; readonly text: Sayable};

/** What the guard asks about: the whole run before its first step, or a step that goes beyond that. */
export type RunQuestion = {
	readonly proposals: readonly Proposal[];
	/** The run's own. */
	readonly namespace: string;
	/** Only before the first step. */
	readonly opening?: {
		readonly title: string;
		readonly doubt?: Doubt;
		readonly shouldKeep?: boolean;
		readonly probing?: Probing;
		readonly needsNamespace?: boolean;
		/** The rehearsal's. */
		readonly scores?: readonly Score[];
	};
};

export type RunOptions = Pick<Policy, 'yes' | 'acceptHazards'> & {
	readonly cluster: Cluster;
	/** Never called for a simulated cluster, when following, or during the cleanup. */
	readonly question?: (question: RunQuestion) => Question;
	/** That of the narration: any code. */
	readonly language: string;
	/** A scenario's `refused` is looked for in English, so that it means the same in every locale. */
	readonly inEnglish: (text: Sayable) => string;
	/** Parameters and picks, as from `--set`. */
	readonly values?: Readonly<Record<string, string>>;
	readonly seed?: number;
	/** Beside the scenario's own probes. */
	readonly probing?: Probing;
	readonly shouldKeep?: boolean;
	/** A handout's step, such as `7` or `7.3`, or else a position. What it needs is played first, without a pause. */
	readonly startAt?: string;
	/** Change nothing, and tick the checkpoints as someone types the commands in this namespace. */
	readonly followIn?: string;
	/** Shows commands as a handout has them, without the flags that name the cluster. */
	readonly hasBareCommands?: boolean;
	readonly stepper?: Stepper;
	/** Interrupts the steps. The run still cleans up before it resolves. */
	readonly signal?: AbortSignal;
	readonly onProgress?: (progress: RunProgress) => void;
	/** What each operation reports, such as a pod that a budget blocks. */
	readonly report?: (progress: Progress) => void;
};

/** Scenarios to run one after another, as `kubedrill run` asks of a front end. */
export type Runs = {
	readonly scenarios: readonly Scenario[];
	readonly options?: Partial<RunOptions>;
	readonly isStepping?: boolean;
	readonly onReport?: (report: RunReport) => void;
};
