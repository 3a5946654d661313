/** How long things take, in milliseconds. The first two are the model's own, and the rest Kubernetes' defaults. */
export const defaultTimings = {
	/** From a pod's placement to its being ready, where the cluster does not show how long that takes. */
	podStart: 3000,
	/** From the end of its preStop sleep to its being gone, unless its grace period ends first. */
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
	/** Pods use their whole grace period, and start later than they usually do. */
	isSlowest: false,
};

export type Timings = Readonly<typeof defaultTimings>;
