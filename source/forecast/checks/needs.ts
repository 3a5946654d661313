import {traitsOf} from '../../api/owners.ts';
import {isActive, isAgent} from '../../api/pods.ts';
import {unique} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import type {PodOutcome} from '../fates.ts';
import {about, keysOf, podsIn} from '../touched.ts';
import {degraded, type Check} from './check.ts';

function leavesData({pod, move, successor}: PodOutcome, state: ClusterState): boolean {
	const {node, spec, workload} = pod;
	if (!spec.hostData || !move || !node || pod.phase === 'Pending' || isAgent(pod)) {
		return false;
	}

	// Among pods with no identity, whichever ends up there takes the data over.
	const isTakenOver = () =>
		!traitsOf(pod.owner).keeps && state.podsOn(node).some((other) => other.workload === workload && isActive(other));
	return successor?.node !== undefined && successor.node !== node && !isTakenOver();
}

/** A pod that moves finds another directory at its hostPath, and nothing tells it so. */
export const checkNeeds: Check = ({cluster}, touched) =>
	touched.flatMap(({workload, endings}) => {
		const pods = podsIn(endings.filter((ending) => leavesData(ending, cluster.state)));
		if (pods.length === 0) {
			return [];
		}

		const paths = unique(pods.flatMap(({spec}) => spec.hostData ?? []));
		const text = message('host-data-left', keysOf(pods), paths, unique(pods.map(({node = ''}) => node)));
		return degraded(['host-data', text], about(workload, pods), true);
	});
