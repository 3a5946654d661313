import {causes} from './causes.ts';
import type {Rehearsal} from './rehearse.ts';
import type {Risk} from './types.ts';

/** With fewer nodes than this to choose from, a pod is close to the last place. */
const plentyOfChoices = 4;

const effort = {
	narrow: {tries: 23, placements: 400},
	ample: {tries: 5, placements: 60},
};

/** How many more orders to try, in case the scheduler's random ties decide the ending. */
export function extraTriesFor({cluster, createdPods}: Rehearsal, risks: readonly Risk[]): number {
	const isDecided = risks.some(({verdict, cause}) => verdict === 'blocked' && causes[cause].isInherent);
	if (!cluster.isContested || isDecided) {
		return 0;
	}

	const isNarrow = cluster.fewestChoices < plentyOfChoices;
	const {tries, placements} = isNarrow ? effort.narrow : effort.ample;
	// Even among thousands of pods, a narrow success deserves a second look.
	const fewest = Number(isNarrow && risks.length === 0);
	return Math.max(fewest, Math.min(tries, Math.floor(placements / createdPods.size)));
}
