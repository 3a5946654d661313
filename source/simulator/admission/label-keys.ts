import type {AffinityTerm, Labels, PodAffinity, PodSpec} from '../../api/objects.ts';
import {memoize} from '../../base/memo.ts';
import {affinityTermsOf} from '../../api/pods.ts';
import {labelOf} from '../../api/selector.ts';

type Rule = Pick<AffinityTerm, 'labelSelector' | 'matchLabelKeys' | 'mismatchLabelKeys'>;

function missingFrom({labelSelector, matchLabelKeys = [], mismatchLabelKeys = []}: Rule, labels: Labels) {
	const requirementsFor = (keys: readonly string[], operator: string) =>
		keys.flatMap((key) => {
			const value = labelOf(labels, key);
			const isThere = labelSelector?.matchExpressions?.some(
				(other) => other.key === key && other.operator === operator,
			);
			return value === undefined || isThere ? [] : {key, operator, values: [value]};
		});
	return labelSelector
		? [...requirementsFor(matchLabelKeys, 'In'), ...requirementsFor(mismatchLabelKeys, 'NotIn')]
		: [];
}

const keyedRulesOf = memoize((spec: PodSpec) => {
	const rules: Rule[] = [...affinityTermsOf(spec), ...(spec.topologySpreadConstraints ?? [])];
	return rules.filter((rule) => rule.matchLabelKeys ?? rule.mismatchLabelKeys);
});

/** Turns `matchLabelKeys` and `mismatchLabelKeys` into requirements on the pod's own values. */
export function withLabelKeys(spec: PodSpec, labels: Labels): PodSpec {
	if (keyedRulesOf(spec).every((rule) => missingFrom(rule, labels).length === 0)) {
		return spec;
	}

	const merge = <Given extends Rule>(rule: Given): Given => {
		const matchExpressions = [...(rule.labelSelector?.matchExpressions ?? []), ...missingFrom(rule, labels)];
		return {...rule, labelSelector: rule.labelSelector && {...rule.labelSelector, matchExpressions}};
	};

	const mergeAll = (affinity: PodAffinity | undefined): PodAffinity | undefined =>
		affinity && {
			requiredDuringSchedulingIgnoredDuringExecution: affinity.requiredDuringSchedulingIgnoredDuringExecution?.map(
				(term) => merge(term),
			),
			preferredDuringSchedulingIgnoredDuringExecution: affinity.preferredDuringSchedulingIgnoredDuringExecution?.map(
				(term) => ({...term, podAffinityTerm: merge(term.podAffinityTerm)}),
			),
		};
	const {affinity} = spec;
	return {
		...spec,
		topologySpreadConstraints: spec.topologySpreadConstraints?.map((constraint) => merge(constraint)),
		affinity: affinity && {
			...affinity,
			podAffinity: mergeAll(affinity.podAffinity),
			podAntiAffinity: mergeAll(affinity.podAntiAffinity),
		},
	};
}
