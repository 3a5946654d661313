import type {Sayable} from '../../base/message.ts';
import {marksLeft} from '../follow/leftovers.ts';
import type {RunState} from '../play/run-state.ts';
import type {RunProgress} from '../progress.ts';

/** What a challenge's student put on a live cluster's nodes, which no journal of the run holds. */
export function leftByStudent(runState: RunState, {steps}: RunProgress): Sayable[] {
	const wasPlayed = steps.some(({challenge}) => challenge?.invariants.every(({result}) => result !== 'pending'));
	return wasPlayed && runState.cluster.identity.mode === 'live' ? marksLeft(runState, []) : [];
}
