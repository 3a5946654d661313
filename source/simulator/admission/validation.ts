import {isDeepStrictEqual} from 'node:util';
import {attempt} from 'es-toolkit';
import {checkLabelKey, checkLabelValue} from '../../api/labels.ts';
import type {Labels, PodSpec, Requirement} from '../../api/objects.ts';
import {parseResources} from '../../api/quantity.ts';
import type {AnyRecord, Budget, Node, Pod, Workload} from '../../api/records.ts';
import {matches} from '../../api/selector.ts';
import {isWorkload} from '../../state/workloads.ts';
import {invalid} from '../api/statuses.ts';
import {forbiddenChanges} from './immutable.ts';

type Problem = string | false | undefined;

const namePattern = /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/;
const highestPriority = 1_000_000_000;

const labelRule =
	"must consist of at most 63 alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character";

function labelProblem(field: string, labels: Labels): Problem {
	const fails = (check: (text: string) => string) => (text: string) => attempt(() => check(text))[0] !== null;
	const wrong = Object.keys(labels).find(fails(checkLabelKey)) ?? Object.values(labels).find(fails(checkLabelValue));
	return wrong !== undefined && `${field}: Invalid value: "${wrong}": ${labelRule}`;
}

function requirementProblem({operator, values = []}: Requirement): Problem {
	if (operator === 'In' || operator === 'NotIn') {
		return values.length === 0 && "values: Required value: must be specified when `operator` is 'In' or 'NotIn'";
	}

	if (operator === 'Gt' || operator === 'Lt') {
		const isSingle = values.length === 1;
		return !isSingle && "values: Required value: must be specified single value when `operator` is 'Lt' or 'Gt'";
	}

	return operator === 'Exists' || operator === 'DoesNotExist'
		? values.length > 0 && "values: Forbidden: may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
		: `operator: Invalid value: "${operator}": not a valid selector operator`;
}

function nodeAffinityProblems({affinity}: PodSpec): Problem[] {
	const terms = [
		...(affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? []),
		...(affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map((term) => term.preference),
	];
	return terms
		.flatMap((term) => term.matchExpressions ?? [])
		.map((requirement) => requirementProblem(requirement))
		.map((problem) => problem && `affinity.nodeAffinity: ${problem}`);
}

export const containersOf = (spec: PodSpec) => [...spec.containers, ...(spec.initContainers ?? [])];

export function resourceProblems(spec: PodSpec): Problem[] {
	return containersOf(spec).flatMap(({name, resources}) => {
		const limits = parseResources(resources?.limits);
		return Object.entries(parseResources(resources?.requests)).map(
			([resource, amount]) =>
				amount > (limits[resource] ?? Infinity) &&
				`containers[${name}].resources.requests: Invalid value: "${resources?.requests?.[resource]}": must be less than or equal to ${resource} limit of ${resources?.limits?.[resource]}`,
		);
	});
}

function specProblems(field: string, spec: PodSpec): Problem[] {
	return [
		spec.containers.length === 0 && 'containers: Required value',
		...resourceProblems(spec),
		...nodeAffinityProblems(spec),
		...(spec.tolerations ?? []).flatMap(({key, operator, value, effect, tolerationSeconds}) => [
			operator === 'Exists' && value && "tolerations: Invalid value: value must be empty when `operator` is 'Exists'",
			operator !== 'Exists' && !key && 'tolerations: Invalid value: operator must be Exists when `key` is empty',
			tolerationSeconds !== undefined &&
				effect !== 'NoExecute' &&
				"tolerations: Invalid value: effect must be 'NoExecute' when `tolerationSeconds` is set",
		]),
		spec.topologySpreadConstraints?.some(({maxSkew}) => !(maxSkew > 0)) &&
			'topologySpreadConstraints: Invalid value: maxSkew must be greater than zero',
	].map((problem) => problem && `${field}.${problem}`);
}

function workloadProblems({kind, spec}: Workload): Problem[] {
	return [
		(spec.replicas ?? 0) < 0 && `spec.replicas: Invalid value: ${spec.replicas}: must be greater than or equal to 0`,
		kind !== 'Job' && !spec.selector && 'spec.selector: Required value',
		spec.selector &&
			!matches(spec.selector, spec.template.metadata.labels) &&
			'spec.template.metadata.labels: Invalid value: `selector` does not match template `labels`',
		labelProblem('spec.template.metadata.labels', spec.template.metadata.labels),
		...specProblems('spec.template.spec', spec.template.spec),
	];
}

function nodeProblems({taints}: Node): Problem[] {
	return [
		new Set(taints.map(({key, effect}) => `${key}:${effect}`)).size < taints.length &&
			'spec.taints: Duplicate value: taints must be unique by key and effect pair',
		...taints.map(({key, value = ''}) => labelProblem('spec.taints', {[key]: value})),
	];
}

function problemsOfKind(record: AnyRecord): Problem[] {
	const hasBoth = ({spec}: Budget) => spec.minAvailable !== undefined && spec.maxUnavailable !== undefined;
	const isTooHigh =
		record.kind === 'PriorityClass' && record.value > highestPriority && !record.name.startsWith('system-');
	return [
		...(record.kind === 'Pod' ? specProblems('spec', record.spec) : []),
		...(record.kind === 'Node' ? nodeProblems(record) : []),
		...(isWorkload(record) ? workloadProblems(record) : []),
		record.kind === 'PodDisruptionBudget' &&
			hasBoth(record) &&
			'spec: Invalid value: minAvailable and maxUnavailable cannot be both set',
		isTooHigh && `value: Forbidden: maximum allowed value of a user defined priority is ${highestPriority}`,
	];
}

export function refuseFirst(record: AnyRecord, problems: readonly Problem[]): void {
	const problem = problems.find(Boolean);
	if (problem) {
		throw invalid(record, problem);
	}
}

/** The mistakes that people make most, of the many that the API server checks for. */
export function validate(record: AnyRecord): void {
	refuseFirst(record, [
		!namePattern.test(record.name) &&
			`metadata.name: Invalid value: "${record.name}": must consist of lower case alphanumeric characters, '-' or '.'`,
		labelProblem('metadata.labels', record.labels),
		...problemsOfKind(record),
	]);
}

/** All but images, tolerations and gates, and what may be narrowed while the pod is gated. */
const fixedPartOf = ({spec, node}: Pod, isGated: boolean) => ({
	...spec,
	node,
	containers: spec.containers.map((container) => ({...container, image: undefined})),
	tolerations: undefined,
	schedulingGates: undefined,
	...(isGated && {nodeSelector: undefined, affinity: undefined}),
});

export function validateUpdate(old: AnyRecord, given: AnyRecord): void {
	const isGated = old.kind === 'Pod' && old.spec.schedulingGates !== undefined;
	refuseFirst(old, [
		old.kind === 'Pod' &&
			given.kind === 'Pod' &&
			!isDeepStrictEqual(fixedPartOf(old, isGated), fixedPartOf(given, isGated)) &&
			'spec: Forbidden: pod updates may not change fields other than images, tolerations and scheduling gates',
		isWorkload(old) &&
			isWorkload(given) &&
			old.kind !== 'ReplicationController' &&
			!isDeepStrictEqual(old.spec.selector, given.spec.selector) &&
			'spec.selector: Invalid value: field is immutable',
		old.kind === 'PriorityClass' &&
			given.kind === 'PriorityClass' &&
			old.value !== given.value &&
			'value: Forbidden: may not be changed in an update.',
		...forbiddenChanges(old, given),
	]);
}
