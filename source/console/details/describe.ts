import type {ClusterEvent} from '../../cluster/cluster.ts';
import type {AffinityTerm, Labels, NodeSelectorTerm, PodAffinity, PodSpec, Toleration} from '../../api/objects.ts';
import {nodeStatusOf, rolesOf} from '../../api/nodes.ts';
import {claimsOf, hasEmptyDirectory, isFinished, priorityOf} from '../../api/pods.ts';
import {formatAmount, sumResources, type Resources} from '../../api/quantity.ts';
import type {Node, Pod} from '../../api/records.ts';
import {limitsOf, qosOf, requestedBy, requestsOf} from '../../api/requests.ts';
import {formatSelector} from '../../api/selector.ts';
import {formatTaint} from '../../api/taints.ts';
import {podsByWorkload} from '../map/pods.ts';
import {taintsOf} from '../looks/node.ts';
import {podStateOf, stateLabel} from '../looks/pod.ts';
import type {Scene} from '../shell/scene.ts';
import {wrapped} from '../text/blocks.ts';
import {joined, line, type Line, type Part} from '../text/line.ts';
import {bad, faint, heading, inColourOf, percent, warn} from '../text/theme.ts';
import {age} from '../text/time.ts';

/** A name and its values, a line each. Without any, the field is left out. */
export type Field = readonly [name: string, ...values: Part[]];

const nameWidth = 14;

export const fieldLines = (fields: readonly Field[], width: number): Line[] =>
	fields.flatMap(([name, ...values]) =>
		values
			.flatMap((value) => (value ? wrapped(value, width - nameWidth, 2) : []))
			.map((value, index) => line(heading((index === 0 ? name : '').padEnd(nameWidth)), value)),
	);

const orNone = (values: readonly Part[]) => (values.length > 0 ? values : [faint('none')]);
const pairs = (labels: Labels = {}) => Object.entries(labels).map(([key, value]) => line(faint(`${key}=`), value));

function toleration({key, operator, value, effect, tolerationSeconds}: Toleration): string {
	const taint = formatTaint({key: key ?? 'every taint', value}) + (effect ? `:${effect}` : '');
	const anyValue = key && operator === 'Exists' ? ', any value' : '';
	return `${taint}${anyValue}${tolerationSeconds === undefined ? '' : `, for ${tolerationSeconds}s`}`;
}

const nodeTerm = ({matchExpressions = [], matchFields = []}: NodeSelectorTerm) =>
	formatSelector({matchExpressions: [...matchExpressions, ...matchFields]});

const podTerm = ({labelSelector = {}, topologyKey}: AffinityTerm) =>
	`${formatSelector(labelSelector)} by ${topologyKey}`;

const podRules = (rules: PodAffinity = {}) => [
	...(rules.requiredDuringSchedulingIgnoredDuringExecution ?? []).map((term) => `required: ${podTerm(term)}`),
	...(rules.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(
		({weight, podAffinityTerm}) => `preferred (${weight}): ${podTerm(podAffinityTerm)}`,
	),
];

function placementFields({
	nodeSelector,
	affinity = {},
	topologySpreadConstraints = [],
	tolerations = [],
}: PodSpec): Field[] {
	const required = affinity.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
	const preferred = affinity.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
	return [
		['Node selector', ...pairs(nodeSelector)],
		[
			'Node affinity',
			...required.map((term, index) => `${index === 0 ? 'required' : 'or'}: ${nodeTerm(term)}`),
			...preferred.map(({weight, preference}) => `preferred (${weight}): ${nodeTerm(preference)}`),
		],
		['Pod affinity', ...podRules(affinity.podAffinity)],
		['Anti-affinity', ...podRules(affinity.podAntiAffinity)],
		[
			'Spread',
			...topologySpreadConstraints.map(
				(rule) => `skew ${rule.maxSkew} over ${rule.topologyKey}, ${rule.whenUnsatisfiable}`,
			),
		],
		['Tolerations', ...orNone(tolerations.map((one) => toleration(one)))],
	];
}

export function podFields(pod: Pod, scene: Scene): Field[] {
	const {spec, disruption, terminationReason} = pod;
	const budgets = scene.state.budgetsCovering(pod);
	return [
		[
			'State',
			joined([stateLabel(pod, podStateOf(pod, scene)), faint(age(pod.createdAt, scene.now))]),
			pod.node === undefined && pod.unscheduled && warn(pod.unscheduled.message),
			scene.blocked.has(pod.uid) && bad(scene.blocked.get(pod.uid)),
			disruption && warn(disruption.message || disruption.reason),
		],
		['Node', pod.node ?? (pod.nominatedNode && `nominated to ${pod.nominatedNode}`)],
		['Workload', pod.owner ? inColourOf(pod.workload, pod.workload) : warn('none: nothing would recreate this pod')],
		['Budget', ...budgets.map(({name, status}) => `${name} allows ${status.disruptionsAllowed ?? 0}`)],
		[
			'Priority',
			joined([String(priorityOf(pod)), spec.priorityClassName, spec.preemptionPolicy === 'Never' && 'never preempts']),
		],
		['QoS', qosOf(spec)],
		['Restarts', joined([String(pod.restarts), terminationReason && bad(`last stopped: ${terminationReason}`)])],
		['Labels', ...orNone(pairs(pod.labels))],
		...placementFields(spec),
		[
			'Storage',
			...claimsOf(pod).map((claim) => `claim ${claim}`),
			hasEmptyDirectory(pod) && warn('emptyDir: lost if the pod moves'),
		],
		['Containers', ...spec.containers.map(({name, image}) => joined([name, faint(image)]))],
	];
}

export const nodeFields = (node: Node, scene: Scene, width: number): Field[] => [
	[
		'Status',
		joined([
			nodeStatusOf(node),
			...node.conditions.map((name) => warn(name)),
			faint(node.kubeletVersion),
			faint(age(node.createdAt, scene.now)),
		]),
	],
	['Roles', rolesOf(node).join(', ')],
	['Taints', ...orNone(taintsOf(node))],
	['Labels', ...orNone(pairs(node.labels))],
	['Pods', ...orNone(podsByWorkload(node, scene, {width: width - nameWidth, height: Infinity}))],
];

export function eventField(events: readonly ClusterEvent[], now: number): Field {
	const lines = events
		.toSorted((a, b) => b.at - a.at)
		.map(({at, type, reason, message}) =>
			joined([faint(age(at, now)), type === 'Warning' ? warn(reason) : reason, faint(message)]),
		);
	return ['Events', ...orNone(lines)];
}

/** Measured bytes are rarely a round number. */
function amount(resource: string, value: number | undefined): string {
	const mebibyte = 2 ** 20;
	const rounded = value && resource !== 'cpu' && value > mebibyte ? Math.round(value / mebibyte) * mebibyte : value;
	return rounded ? formatAmount(resource, rounded) : '-';
}

const resourceNames = (requests: Resources) => [...new Set(['cpu', 'memory', ...Object.keys(requests)])];

export const podResources = ({spec}: Pod, usage: Resources | undefined): Array<Record<string, string>> =>
	resourceNames(requestsOf(spec)).map((resource) => ({
		resource,
		request: amount(resource, requestsOf(spec)[resource]),
		limit: amount(resource, limitsOf(spec)[resource]),
		...(usage && {used: amount(resource, usage[resource])}),
	}));

export function nodeResources(node: Node, {state}: Scene, usage: Resources | undefined): Array<Record<string, string>> {
	const pods = state.podsOn(node.name);
	const requested = requestedBy(pods);
	const limits = sumResources(pods.filter((pod) => !isFinished(pod)).map((pod) => limitsOf(pod.spec)));
	return resourceNames(requested).map((resource) => {
		const allocatable = node.allocatable[resource];
		const withShare = (value: number | undefined) =>
			value && allocatable ? `${amount(resource, value)} (${percent(value / allocatable)})` : amount(resource, value);
		return {
			resource,
			allocatable: amount(resource, allocatable),
			requested: withShare(requested[resource]),
			limits: withShare(limits[resource]),
			...(usage && {used: withShare(usage[resource])}),
		};
	});
}
