import {memoize as memoizeByValue} from 'es-toolkit';

/** Where the schedulers of different Kubernetes versions differ. */
function readDialect(version: string) {
	const [, minor, patch] = /^v?1\.(\d+)(?:\.(\d+))?/v.exec(version) ?? ['v1.34.3', '34', '3'];
	const isFrom = (wantedMinor: number, wantedPatch = 0) =>
		Number(minor) === wantedMinor ? Number(patch ?? Infinity) >= wantedPatch : Number(minor) > wantedMinor;
	return {
		/** The message names the first untolerated taint. */
		namesTaints: !isFrom(34, 2),
		/** The message counts the nodes that a pod rules out by naming others. */
		countsUnnamedNodes: isFrom(32),
		/** Preemption skips a node that is too small even when empty. */
		skipsSmallNodes: isFrom(34),
		/** A sidecar's host ports count. The patch is approximate. */
		countsSidecarPorts: isFrom(33, 6),
		/** Balance is scored even for a pod without requests. */
		alwaysScoresBalance: !isFrom(33),
		volumeAffinityReason: isFrom(33)
			? "node(s) didn't match PersistentVolume's node affinity"
			: 'node(s) had volume node affinity conflict',
		singleUseClaimReason: isFrom(34)
			? 'node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod'
			: 'node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode',
		/** What stands before the word on preemption. */
		postFilterPrefix: isFrom(34) ? 'no new claims to deallocate, ' : '',
	};
}

/** For a version such as `v1.31.2-eks-7f9249a`. One that is empty or unreadable is taken for 1.34. */
export const dialectOf = memoizeByValue(readDialect);

export type Dialect = ReturnType<typeof readDialect>;
