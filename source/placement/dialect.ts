/** Where the schedulers of different Kubernetes versions differ. */
export type Dialect = {
	/** Up to 1.34.1 the message names the first untolerated taint. */
	readonly namesTaints: boolean;
	/** From 1.32 the message counts the nodes that a pod rules out by naming others. */
	readonly countsUnnamedNodes: boolean;
	/** From 1.34 preemption skips a node that is too small even when empty. */
	readonly skipsSmallNodes: boolean;
	/** From about 1.33.6 a sidecar's host ports count. */
	readonly countsSidecarPorts: boolean;
	/** Before 1.33 balance is scored even for a pod without requests. */
	readonly alwaysScoresBalance: boolean;
	readonly volumeAffinityReason: string;
	readonly singleUseClaimReason: string;
	/** What stands before the word on preemption. */
	readonly postFilterPrefix: string;
};

const defaultVersion = 'v1.34.3';
const dialects = new Map<string, Dialect>();

function readDialect(version: string): Dialect {
	const [, minor, patch] = /^v?1\.(\d+)(?:\.(\d+))?/v.exec(version) ?? [];
	if (minor === undefined) {
		return readDialect(defaultVersion);
	}

	const isFrom = (wantedMinor: number, wantedPatch = 0) =>
		Number(minor) === wantedMinor ? Number(patch ?? Infinity) >= wantedPatch : Number(minor) > wantedMinor;
	return {
		namesTaints: !isFrom(34, 2),
		countsUnnamedNodes: isFrom(32),
		skipsSmallNodes: isFrom(34),
		countsSidecarPorts: isFrom(33, 6),
		alwaysScoresBalance: !isFrom(33),
		volumeAffinityReason: isFrom(33)
			? "node(s) didn't match PersistentVolume's node affinity"
			: 'node(s) had volume node affinity conflict',
		singleUseClaimReason: isFrom(34)
			? 'node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod'
			: 'node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode',
		postFilterPrefix: isFrom(34) ? 'no new claims to deallocate, ' : '',
	};
}

/** For a version such as `v1.31.2-eks-7f9249a`. One that is empty or unreadable is taken for 1.34. */
export function dialectOf(version: string): Dialect {
	const dialect = dialects.get(version) ?? readDialect(version);
	dialects.set(version, dialect);
	return dialect;
}
