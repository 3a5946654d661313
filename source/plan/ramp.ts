import {sortBy} from 'es-toolkit';
import type {ClusterState} from '../state/state.ts';
import {delicateOn} from './pools.ts';
import {memberNames, movablePodsOn} from './shortlist.ts';
import {kinOf, mostNodesPerHaven} from './steering.ts';

type Waves = ReadonlyArray<readonly string[]>;

/**
The waves as they run. One node goes first, so that a bad command or image spoils only that one.

While too few nodes of its kind are done, a wave's pods would move again, or pile up on those few. So such a wave starts
with as few nodes as can take the pods of the rest, the very first of them alone.
*/
export function rampUp(state: ClusterState, waves: Waves, begun: readonly string[], needsCanary: boolean) {
	const members = memberNames(state);
	return waves.flatMap((wave, index): Waves => {
		if (wave.length === 1 || (index === 0 && begun.length > 1)) {
			return [wave];
		}

		const podsOn = (node: string) => movablePodsOn(state, node).length;
		const {coming, havens} = kinOf(state, wave, new Set(waves.slice(index).flat()));
		const lacking = Math.ceil((wave.length - havens.length * mostNodesPerHaven) / (mostNodesPerHaven + 1));
		const ahead = coming.length > 0 && wave.some((node) => podsOn(node) > 0) ? Math.max(0, lacking) : 0;
		const canaries = Number((index === 0 && needsCanary) || (ahead > 0 && havens.length === 0));
		if (ahead + canaries === 0) {
			return [wave];
		}

		const ordered = sortBy(
			wave.map((node) => ({node})),
			[
				({node}) => Number(!begun.includes(node)),
				({node}) => Number(members.has(node)),
				({node}) => delicateOn(state, node),
				({node}) => podsOn(node),
			],
		).map(({node}) => node);
		return [ordered.slice(0, canaries), ordered.slice(canaries, ahead), ordered.slice(Math.max(canaries, ahead))]
			.map((part) => wave.filter((node) => part.includes(node)))
			.filter((part) => part.length > 0);
	});
}
