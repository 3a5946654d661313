import {matchesTerm} from '../node-selector.ts';
import {scaledToHighest, type Score} from './score.ts';

export const nodeAffinity: Score = ({pod}, sites) => {
	const terms = pod.spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution;
	return (
		terms &&
		scaledToHighest(
			sites.map(({node}) =>
				terms.reduce((sum, {weight, preference}) => sum + (matchesTerm(preference, node) ? weight : 0), 0),
			),
		)
	);
};
