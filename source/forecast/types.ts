import type {Message, Sayable} from '../base/message.ts';
import type {Action} from '../operations/action.ts';
import type {Cause} from './causes.ts';

export type Verdict = 'safe' | 'degraded' | 'blocked' | 'unknown';
export type Fate = 'moved' | 'pending' | 'blocked' | 'lost' | 'stuck' | 'stays';

export type PodForecast = {
	/** `namespace/name`. */
	readonly pod: string;
	readonly workload: string;
	readonly from: string | undefined;
	readonly fate: Fate;
	/** The likely destination: the scheduler breaks ties at random. */
	readonly to: string | undefined;
	readonly reason: Sayable;
};

export type DeletedPod = Pick<PodForecast, 'pod' | 'workload' | 'from'>;

export type WorkloadForecast = {
	readonly workload: string;
	readonly desired: number;
	readonly initialReady: number;
	readonly minReady: number;
	readonly finalReady: number;
	/** For how long it has no ready pod. Unset if it ends that way. */
	readonly secondsAtZero?: number;
};

/** What stands between a forecast and `safe`. */
export type Risk = {
	readonly verdict: Exclude<Verdict, 'safe'>;
	readonly cause: Cause;
	/** Empty when it is about no workload in particular. */
	readonly workload: string;
	/** The keys of the pods and budgets concerned. */
	readonly pods: readonly string[];
	readonly budgets: readonly string[];
	readonly text: Message;
	/** It rests on how the model replaces the workload's pods, and so does not count while that is in doubt. */
	readonly isAssumed?: boolean;
};

export type RiskTest = (risk: Risk) => boolean;

export type Forecast = {
	readonly verdict: Verdict;
	readonly pods: readonly PodForecast[];
	/** Those that go with their workload, or as it shrinks. JSON has no place for them. */
	readonly deletedPods?: readonly DeletedPod[];
	readonly workloads: readonly WorkloadForecast[];
	/** What is not modelled and could change the answer. */
	readonly unknown: readonly Message[];
	/** The harms and the unknowns that decide the verdict, with their causes. */
	readonly risks: readonly Risk[];
	/** Those that the caller excused. */
	readonly excused: readonly Risk[];
	/** Worth knowing, with no bearing on the verdict: an autoscaler may add room, or a newer kind was not checked. */
	readonly notes: readonly Message[];
	/** How long the action and the recovery take in the model. */
	readonly seconds: number;
	/** Where that figure comes from. */
	readonly times: readonly Message[];
};

/** A tool that deployed an object, and will put it back as its own source has it. */
export type Reverter = {
	readonly tool: 'Argo CD' | 'Flux' | 'Helm';
	/** Its Application, Kustomization, HelmRelease or release. */
	readonly name: string;
	/** `shop/Deployment/web`. */
	readonly object: string;
};

/** A change that a forecast has shown to cure a problem. */
export type Fix = {
	readonly title: Sayable;
	/** To try it on a twin, perform these with `isRehearsal`. */
	readonly actions: readonly Action[];
	/** The same for a shell. There is none for adding a machine. */
	readonly commands: readonly string[];
	/** The same for manifests: a patch for each object that is changed, made or deleted. */
	readonly patches: readonly Patch[];
	readonly costs: readonly Sayable[];
	readonly revertedBy: readonly Reverter[];
};

/** As kustomize takes it. */
export type Patch = {
	readonly apiVersion: string;
	readonly kind: string;
	readonly metadata: {readonly namespace?: string; readonly name?: string};
	readonly spec?: unknown;
	readonly $patch?: 'delete';
};

/** A fix as it is shown and saved. */
export type Offer = Omit<Fix, 'actions'>;

/** For work that takes a while. */
export type Watched = {
	readonly signal?: AbortSignal;
	readonly onProgress?: (progress: {
		readonly phase: Message;
		readonly done: number;
		readonly total: number;
		/** What has been found so far. */
		readonly found?: ReadonlyArray<Pick<Risk, 'text'>>;
	}) => void;
};
