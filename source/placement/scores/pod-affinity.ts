import type {AffinityTerm, PodAffinity, PodSpec} from '../../api/objects.ts';
import {memoize} from '../../base/memo.ts';
import {isAbout, podsNamedBy, requiredTerms} from '../affinity-terms.ts';
import {Sightings} from '../sightings.ts';
import type {Score} from './node.ts';

type Pull = {readonly term: AffinityTerm; readonly topologyKey: string; readonly weight: number};

const weighted = (rules: PodAffinity | undefined, sign: number): Pull[] =>
	(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({podAffinityTerm, weight}) => ({
		term: podAffinityTerm,
		topologyKey: podAffinityTerm.topologyKey,
		weight: sign * weight,
	}));

const preferencesOf = memoize(({affinity}: PodSpec) => [
	...weighted(affinity?.podAffinity, 1),
	...weighted(affinity?.podAntiAffinity, -1),
]);

/** A placed pod also draws, slightly, the pods that it requires. */
const pullsOf = memoize((spec: PodSpec): Pull[] => [
	...preferencesOf(spec),
	...requiredTerms(spec.affinity?.podAffinity).map((term) => ({term, topologyKey: term.topologyKey, weight: 1})),
]);

export const podAffinity: Score = (subject, sites) => {
	const {state, pod} = subject;
	if (!pod.spec.affinity && subject.podsWithTerms.length === 0) {
		return undefined;
	}

	const weights = new Sightings<Pull>(subject);
	for (const pull of preferencesOf(pod.spec)) {
		weights.add(podsNamedBy(state, pull.term, pod), () => [pull]);
	}

	weights.add(subject.podsWithTerms, (other) =>
		pullsOf(other.spec).filter(({term}) => isAbout(state, term, other, pod)),
	);
	if (weights.isEmpty) {
		return undefined;
	}

	const sums = sites.map(({place}) => weights.around(place).reduce((sum, {rule}) => sum + rule.weight, 0));
	const [least, most] = [Math.min(...sums), Math.max(...sums)];
	return sums.map((sum) => (most === least ? 0 : Math.floor(100 * ((sum - least) / (most - least)))));
};
