import type {Cause} from './causes.ts';
import type {Rehearsal} from './rehearse.ts';
import type {Risk} from './types.ts';
import {worstOf} from './verdict.ts';

/** With fewer nodes than this to choose from, a pod is close to the last place. */
const plentyOfChoices = 4;

const effort = {
	narrow: {tries: 23, placements: 300},
	ample: {tries: 4, placements: 40},
};

const placementCauses = new Set<Cause>(['pinned-volume', 'placement-rules', 'no-room']);

/** How many more orders to try, in case the scheduler's random ties decide the verdict. */
export function extraTriesFor({cluster, createdPods, timeline}: Rehearsal, risks: readonly Risk[]): number {
	const {moves} = timeline;
	const victims = new Set(moves.filter(({cause}) => cause === 'preemption').map(({pod}) => pod.workload));
	const certain = risks.filter(({cause, workload}) => !placementCauses.has(cause) && !victims.has(workload));
	const isDecided = risks.length > 0 && worstOf(certain) === worstOf(risks);
	if (isDecided || !cluster.isContested || (createdPods.size <= 1 && victims.size === 0)) {
		return 0;
	}

	// Replicas of one workload are alike, so only their nodes can differ and not their order.
	const workloads = new Set([...createdPods].map(key => cluster.state.get('Pod', key)?.workload));
	const isNarrow = cluster.fewestChoices < plentyOfChoices && (workloads.size > 1 || victims.size > 0);
	const {tries, placements} = isNarrow ? effort.narrow : effort.ample;
	// Even among thousands of pods, a narrow success deserves a second look.
	const fewest = Number(isNarrow && risks.length === 0);
	return Math.max(fewest, Math.min(tries, Math.floor(placements / createdPods.size)));
}
