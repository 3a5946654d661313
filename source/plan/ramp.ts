import {sortBy} from 'es-toolkit';
import type {ClusterState} from '../state/state.ts';
import {delicateOn} from './pools.ts';
import {memberNames, movablePodsOn} from './shortlist.ts';
import {kinOf, mostNodesPerHaven} from './steering.ts';

type Waves = ReadonlyArray<readonly string[]>;

/**
The waves as they run. One node goes first, so that a bad command or image spoils only that one.

Where no node of its kind is done yet, a wave's pods would all move again, or pile up on that first node. So such a wave
starts with one node too, and then with as few as can take the pods of the rest.
*/
export function rampUp(state: ClusterState, waves: Waves, begun: readonly string[], needsCanary: boolean) {
	const members = memberNames(state);
	return waves.flatMap((wave, index): Waves => {
		if (wave.length === 1 || (index === 0 && begun.length > 1)) {
			return [wave];
		}

		const podsOn = (node: string) => movablePodsOn(state, node).length;
		const {coming, havens} = kinOf(state, wave, new Set(waves.slice(index).flat()));
		const isOpening = havens.length === 0 && coming.length > 0 && wave.some((node) => podsOn(node) > 0);
		if (!isOpening && !(index === 0 && needsCanary)) {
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
		const ahead = isOpening ? Math.ceil(wave.length / (mostNodesPerHaven + 1)) : 1;
		return [ordered.slice(0, 1), ordered.slice(1, ahead), ordered.slice(ahead)]
			.map((part) => wave.filter((node) => part.includes(node)))
			.filter((part) => part.length > 0);
	});
}
