import type {Taint} from '../../api/objects.ts';
import {isTolerated} from '../../api/taints.ts';
import {scaledToHighest, type Score} from './score.ts';

export const taints: Score = ({pod}, sites) => {
	const deters = (taint: Taint) => taint.effect === 'PreferNoSchedule' && !isTolerated(taint, pod.spec.tolerations);
	if (sites.every(({node}) => node.taints.length === 0)) {
		return sites.map(() => 100);
	}

	const counts = sites.map(({node}) => node.taints.reduce((count, taint) => count + Number(deters(taint)), 0));
	return scaledToHighest(counts).map((score) => 100 - score);
};
