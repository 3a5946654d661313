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
	readonly reason: string;
};

export type WorkloadForecast = {
	readonly workload: string;
	readonly desired: number;
	readonly initialReady: number;
	readonly minReady: number;
	readonly finalReady: number;
};

/** One reason why a forecast is blocked or degraded. */
export type Harm = {
	readonly type:
		| 'drain-refused'
		| 'budget-blocks'
		| 'budgets-overlap'
		| 'never-terminates'
		| 'pod-lost'
		| 'data-lost'
		| 'budget-broken'
		| 'drops-to-zero'
		| 'ends-less-ready';
	readonly workload: string;
	/** The keys of the pods and budgets concerned. */
	readonly pods: readonly string[];
	readonly budgets: readonly string[];
	/** One sentence for the user. */
	readonly text: string;
};

export type Forecast = {
	readonly verdict: Verdict;
	readonly pods: readonly PodForecast[];
	readonly workloads: readonly WorkloadForecast[];
	readonly harms: readonly Harm[];
	/** What is not modelled and could change the answer. */
	readonly unknown: readonly string[];
	/** Worth knowing, with no bearing on the verdict: an autoscaler may add room. */
	readonly notes: readonly string[];
	/** How long the action and the recovery take in the model. */
	readonly seconds: number;
};
