/** How long things take, in milliseconds. The first two are the model's own, and the rest Kubernetes' defaults. */
export const defaultTimings = {
	/** From a pod's placement to its being ready. */
	podStart: 3000,
	/** From its deletion to its being gone, unless its grace period is shorter. */
	podStop: 2000,
	/** From a node's last heartbeat to its being marked unreachable. */
	nodeGrace: 50_000,
	/** Between two failed nodes of a zone getting their NoExecute taint. */
	taintInterval: 10_000,
	/** The same in a large zone that is partly down. */
	slowTaintInterval: 100_000,
	/** From a node's deletion to that of its pods. */
	orphanDelay: 40_000,
	/** From a namespace's deletion to its being emptied. */
	namespaceDelay: 5000,
};

export type Timings = Readonly<typeof defaultTimings>;
