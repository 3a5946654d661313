// Whether a set that can spare one failure domain is ever without two.
import {isActive} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {domainOf} from '../simulator/controllers/operators/budgets.ts';
import {podsInSet, type PodSet} from '../state/operated.ts';
import type {Rehearsal} from './rehearse.ts';

/** When a member's workload has no ready pod. */
function absencesOf({workload, isReady}: Pod, {timeline}: Rehearsal) {
	const samples = timeline.readiness.get(workload)?.samples ?? [{at: 0, ready: Number(isReady)}];
	return samples.flatMap(({at, ready}, index) =>
		ready === 0 ? {from: index === 0 ? 0 : at, to: samples[index + 1]?.at ?? Infinity} : [],
	);
}

/** A domain counts as missing until the set has settled after its return. */
export function losesDomainsInTurn(set: PodSet, rehearsal: Rehearsal): boolean {
	const {state} = rehearsal.base.settled;
	const settling = (set.rule.settles?.seconds ?? 0) * 1000;
	const members = podsInSet(state, set)
		.filter((pod) => isActive(pod))
		.map((pod) => ({pod, domain: domainOf(state, set, pod)}));
	const absences = members.flatMap(({pod, domain}) => absencesOf(pod, rehearsal).map((span) => ({...span, domain})));
	let missing = {domain: '', until: 0};
	for (const {domain, from, to} of absences.toSorted((a, b) => a.from - b.from)) {
		if (from < missing.until && domain !== missing.domain) {
			return false;
		}

		missing = {domain, until: Math.max(missing.until, to + settling)};
	}

	return members.some(({domain}) => domain !== missing.domain);
}
