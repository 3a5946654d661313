import {traitsOf} from '../../api/owners.ts';
import {isActive, isAgent} from '../../api/pods.ts';
import {looksLikeLogs, mayHoldData} from '../../api/read/host-paths.ts';
import type {Pod} from '../../api/records.ts';
import {unique} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import {mountsOf} from '../../placement/claims.ts';
import type {ClusterState} from '../../state/state.ts';
import type {PodOutcome} from '../fates.ts';
import {about, keysOf, podsIn} from '../touched.ts';
import {degraded, unknown, type Check} from './check.ts';

/** `mayBeShared`: its volume says so, as a network mount would, but so do many that are not. */
type DataPath = {readonly path: string; readonly mayBeShared?: boolean};

/** The paths on its node where a pod keeps data: its own, and those behind the claims that outlast it. */
function dataPathsOf(pod: Pod, state: ClusterState): DataPath[] {
	const {hostData = [], volumes = []} = pod.spec;
	const claimed = mountsOf(state, pod).flatMap(({name, volume}) => {
		const {hostPath, local, accessModes = []} = volume?.spec ?? {};
		const path = local?.path ?? (hostPath?.path && mayHoldData(hostPath.path, hostPath.type) && hostPath.path);
		const isWritable = accessModes.length !== 1 || accessModes[0] !== 'ReadOnlyMany';
		const isLasting = volumes.some((each) => each.persistentVolumeClaim?.claimName === name);
		return path && isWritable && isLasting ? {path, mayBeShared: accessModes.includes('ReadWriteMany')} : [];
	});
	// What a pod with an identity writes is its state, whatever the folder is called.
	return [...hostData.map((path) => ({path})), ...claimed].filter(
		({path}) => !looksLikeLogs(path) || traitsOf(pod.owner).keeps,
	);
}

function leavesData({pod, move, successor}: PodOutcome, state: ClusterState): boolean {
	const {node, spec, workload} = pod;
	if (!spec.volumes || !move || !node || pod.phase === 'Pending' || isAgent(pod)) {
		return false;
	}

	// Among pods with no identity, whichever ends up there takes the data over.
	const isTakenOver = () =>
		!traitsOf(pod.owner).keeps && state.podsOn(node).some((other) => other.workload === workload && isActive(other));
	const hasMoved = successor?.node !== undefined && successor.node !== node;
	return hasMoved && dataPathsOf(pod, state).length > 0 && !isTakenOver();
}

/** A pod that moves finds another directory at its hostPath, and nothing tells it so. */
export const checkNeeds: Check = ({cluster}, touched) =>
	touched.flatMap(({workload, endings}) => {
		const pods = podsIn(endings.filter((ending) => leavesData(ending, cluster.state)));
		if (pods.length === 0) {
			return [];
		}

		const paths = pods.flatMap((pod) => dataPathsOf(pod, cluster.state));
		const nodes = unique(pods.map(({node = ''}) => node));
		const text = message('host-data-left', keysOf(pods), unique(paths.map(({path}) => path)), nodes);
		return paths.every(({mayBeShared}) => mayBeShared)
			? unknown(['host-data', message('unless-shared', text)], about(workload, pods))
			: degraded(['host-data', text], about(workload, pods), true);
	});
