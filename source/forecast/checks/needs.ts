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
import {degraded, type Check} from './check.ts';

/** The paths on its node where a pod keeps data: its own, and those behind the claims that outlast it. */
function dataPathsOf(pod: Pod, state: ClusterState): string[] {
	const {hostData = [], volumes = []} = pod.spec;
	const claimed = mountsOf(state, pod).flatMap(({name, volume}) => {
		const {hostPath, local} = volume?.spec ?? {};
		const path = local?.path ?? (hostPath?.path && mayHoldData(hostPath.path, hostPath.type) && hostPath.path);
		return path && volumes.some((each) => each.persistentVolumeClaim?.claimName === name) ? path : [];
	});
	// What a pod with an identity writes is its state, whatever the folder is called.
	return [...hostData, ...claimed].filter((path) => !looksLikeLogs(path) || traitsOf(pod.owner).keeps);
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

		const paths = unique(pods.flatMap((pod) => dataPathsOf(pod, cluster.state)));
		const text = message('host-data-left', keysOf(pods), paths, unique(pods.map(({node = ''}) => node)));
		return degraded(['host-data', text], about(workload, pods), true);
	});
