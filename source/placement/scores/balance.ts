import {loadOf} from '../../state/usage.ts';
import type {Score} from './score.ts';

/** Prefers a node whose processor and memory would be equally full. */
export const balance: Score = ({pod, dialect}, sites) => {
	const load = loadOf(pod.spec);
	if (load.cpu === 0 && load.memory === 0 && !dialect.alwaysScoresBalance) {
		return undefined;
	}

	return sites.map(({node, usage}) => {
		const {cpu = 0, memory = 0} = node.allocatable;
		const gap = Math.min(1, (usage.cpu + load.cpu) / cpu) - Math.min(1, (usage.memory + load.memory) / memory);
		return cpu > 0 && memory > 0 ? Math.floor((1 - Math.abs(gap / 2)) * 100) : 100;
	});
};
