// Sets of pods that work only while a majority of them is ready.
import {sumBy, uniqBy} from 'es-toolkit';
import {groupOf} from '../../api/owners.ts';
import {unique} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import {podsInSet, setsOf, strangerOver, type PodSet} from '../../state/operated.ts';
import {countHealthy, desiredOf} from '../../state/workloads.ts';
import type {Rehearsal} from '../rehearse.ts';
import {about, podsIn, type Touched} from '../touched.ts';
import type {Risk} from '../types.ts';
import {degraded, unknown, type Check} from './check.ts';
import {lowestAfter, stepsOf} from './ready-steps.ts';

const majorityOf = (size: number) => Math.floor(size / 2) + 1;

/** How many of a set's pods were ready at first and at worst, of how many. They may span several workloads. */
export function tallyOf(set: PodSet, {base, cluster, timeline}: Rehearsal) {
	const pods = podsInSet(base.settled.state, set);
	const workloads = unique(pods.map(({workload}) => workload));
	const steps = workloads.flatMap((id) => stepsOf(timeline.readiness.get(id)));
	const initial = countHealthy(pods);
	const lowest = lowestAfter(initial, steps);
	// A set that is scaled down on purpose needs a smaller majority.
	const sizeOf = (id: string) => cluster.state.workload(id)?.spec.replicas ?? desiredOf(base.settled.state, id);
	const size = sumBy(workloads, (id) => sizeOf(id));
	return {initial, lowest, size, needed: majorityOf(size)};
}

const lostQuorums: Check = (rehearsal, touched) => {
	const hit = touched.flatMap(({workload, initialReady, minReady}) => {
		const pod = minReady < initialReady ? rehearsal.base.settled.state.podsOf(workload)[0] : undefined;
		return pod ? setsOf(pod).filter(({rule}) => rule.quorum) : [];
	});
	// Two rules may name the same pods.
	return uniqBy(hit, ({name}) => name).flatMap((set) => {
		const {initial, lowest, size, needed} = tallyOf(set, rehearsal);
		if (size < 2 || initial < needed || lowest >= needed) {
			return [];
		}

		const own = new Set(hit.filter(({name}) => name === set.name).map(({sample}) => sample.workload));
		const endings = touched.filter(({workload}) => own.has(workload)).flatMap(({endings}) => endings);
		const pods = endings.filter(({fate}) => fate !== 'blocked').map(({pod}) => pod);
		const text = message('set-loses-quorum', set.name, lowest, size, needed);
		return degraded(['lost-quorum', text], about(set.sample.workload, pods));
	});
};

/** The groups of common operators whose replicas hold no vote. */
const voteless = new Set(['monitoring.coreos.com', 'operator.victoriametrics.com', 'opentelemetry.io']);

/** An unknown operator's StatefulSet may need a majority. One of two would not, and a drop to zero is harm already. */
function doubtedQuorum({workload, desired, initialReady, minReady, endings}: Touched, {base}: Rehearsal): Risk[] {
	const {state} = base.settled;
	const needed = majorityOf(desired);
	const isShort = desired > 2 && initialReady >= needed && minReady < needed && minReady > 0;
	const [pod] = isShort ? state.podsOf(workload) : [];
	const stranger = pod?.owner?.kind === 'StatefulSet' && setsOf(pod).length === 0 && strangerOver(state, pod);
	if (!stranger || voteless.has(groupOf(stranger.apiVersion))) {
		return [];
	}

	const text = message('set-may-lose-quorum', workload, minReady, desired, `${stranger.kind} ${stranger.name}`);
	return [unknown(['lost-quorum', text], about(workload, podsIn(endings.filter(({fate}) => fate !== 'blocked'))))];
}

export const checkOperators: Check = (rehearsal, touched) => [
	...lostQuorums(rehearsal, touched),
	...touched.flatMap((each) => doubtedQuorum(each, rehearsal)),
];
