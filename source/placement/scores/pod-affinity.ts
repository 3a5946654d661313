import type {AffinityTerm, PodAffinity, PodSpec} from '../../api/objects.ts';
import {memoize} from '../../base/memo.ts';
import {Domains, isAbout, podsNamedBy, requiredTerms} from '../affinity-terms.ts';
import type {Score} from './node.ts';

type Pull = {readonly term: AffinityTerm; readonly weight: number};

const weighted = (rules: PodAffinity | undefined, sign: number): Pull[] =>
	(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({podAffinityTerm, weight}) => ({
		term: podAffinityTerm,
		weight: sign * weight,
	}));

const preferencesOf = memoize(({affinity}: PodSpec) => [
	...weighted(affinity?.podAffinity, 1),
	...weighted(affinity?.podAntiAffinity, -1),
]);

/** A placed pod also draws, slightly, the pods that it requires. */
const pullsOf = memoize((spec: PodSpec): Pull[] => [
	...preferencesOf(spec),
	...requiredTerms(spec.affinity?.podAffinity).map((term) => ({term, weight: 1})),
]);

export const podAffinity: Score = (subject, sites) => {
	const {state, pod} = subject;
	if (!pod.spec.affinity && subject.podsWithTerms.length === 0) {
		return undefined;
	}

	const weights = new Domains<number>(subject.order);
	for (const {term, weight} of preferencesOf(pod.spec)) {
		subject.eachPlaced(podsNamedBy(state, term, pod), (_, place) => {
			weights.add(term.topologyKey, place, weight);
		});
	}

	subject.eachPlaced(subject.podsWithTerms, (other, place) => {
		for (const {term, weight} of pullsOf(other.spec)) {
			if (isAbout(state, term, other, pod)) {
				weights.add(term.topologyKey, place, weight);
			}
		}
	});
	if (weights.isEmpty) {
		return undefined;
	}

	const sums = sites.map(({place}) => weights.around(place)?.reduce((sum, weight) => sum + weight, 0) ?? 0);
	const [least, most] = [Math.min(...sums), Math.max(...sums)];
	return sums.map((sum) => (most === least ? 0 : Math.floor(100 * ((sum - least) / (most - least)))));
};
