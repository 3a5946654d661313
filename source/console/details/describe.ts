import {poolNameOf} from '../../api/node-pools.ts';
import {nodeStatusOf, rolesOf} from '../../api/nodes.ts';
import type {AffinityTerm, Labels, NodeSelectorTerm, PodAffinity, PodSpec, Toleration} from '../../api/objects.ts';
import {claimsOf, hasEmptyDirectory, isFinished, priorityOf} from '../../api/pods.ts';
import {formatAmount, sumResources, type Resources} from '../../api/quantity.ts';
import type {Node, Pod} from '../../api/records.ts';
import {limitsOf, qosOf, requestedBy, requestsOf} from '../../api/requests.ts';
import {formatSelector} from '../../api/selector.ts';
import {formatTaint} from '../../api/taints.ts';
import type {ClusterEvent} from '../../cluster/cluster.ts';
import {words} from '../../words/console/details.ts';
import type {TableRow} from '../components/small-table.tsx';
import {taintsOf} from '../looks/node.ts';
import {podStateOf, stateLabel} from '../looks/pod.ts';
import {podsByWorkload} from '../map/pods.ts';
import type {Scene} from '../shell/scene.ts';
import {joined, labelled, line, paragraphs, type Line, type Part} from '../text/line.ts';
import {age, bad, faint, heading, inColourOf, percent, warn} from '../text/theme.ts';
import {complaintOf} from '../../state/unready.ts';
import {say} from '../../words/say.ts';

/** A name and its values, a line each. Without any, the field is left out. */
type Field = readonly [name: string, ...values: Part[]];

const nameWidth = 14;

export const fieldLines = (fields: readonly Field[], width: number): Line[] =>
	fields.flatMap(([name, ...values]) =>
		labelled(heading(name), nameWidth, paragraphs(values.filter(Boolean), width - nameWidth, 2)),
	);

const orNone = (values: readonly Part[]) => (values.length > 0 ? values : [faint(words.none)]);
const pairs = (labels: Labels = {}) => Object.entries(labels).map(([key, value]) => line(faint(`${key}=`), value));

function toleration({key, operator, value, effect, tolerationSeconds}: Toleration): string {
	const taint = formatTaint({key: key ?? words.everyTaint, value}) + (effect ? `:${effect}` : '');
	const limit = tolerationSeconds !== undefined && words.toleratedFor(tolerationSeconds);
	return [taint, key && operator === 'Exists' && words.anyValue, limit].filter(Boolean).join(', ');
}

const nodeTerm = ({matchExpressions = [], matchFields = []}: NodeSelectorTerm) =>
	formatSelector({matchExpressions: [...matchExpressions, ...matchFields]});

const podTerm = ({labelSelector = {}, topologyKey}: AffinityTerm) =>
	words.by(formatSelector(labelSelector), topologyKey);

const podRules = (rules: PodAffinity = {}) => [
	...(rules.requiredDuringSchedulingIgnoredDuringExecution ?? []).map((term) => words.required(podTerm(term))),
	...(rules.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({weight, podAffinityTerm}) =>
		words.preferred(weight, podTerm(podAffinityTerm)),
	),
];

function placementFields(spec: PodSpec): Field[] {
	const {nodeSelector, affinity = {}, topologySpreadConstraints: spreads = [], tolerations = []} = spec;
	const required = affinity.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
	const preferred = affinity.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
	return [
		[words.nodeSelector, ...pairs(nodeSelector)],
		[
			words.nodeAffinity,
			...required.map((term, index) => (index === 0 ? words.required : words.or)(nodeTerm(term))),
			...preferred.map(({weight, preference}) => words.preferred(weight, nodeTerm(preference))),
		],
		[words.podAffinity, ...podRules(affinity.podAffinity)],
		[words.antiAffinity, ...podRules(affinity.podAntiAffinity)],
		[words.spread, ...spreads.map((one) => `${words.skew(one.maxSkew, one.topologyKey)}, ${one.whenUnsatisfiable}`)],
		['Tolerations', ...orNone(tolerations.map((one) => toleration(one)))],
	];
}

export function podFields(pod: Pod, scene: Scene): Field[] {
	const {spec, disruption, terminationReason} = pod;
	const complaint = complaintOf(scene.state, pod);
	const budgets = scene.state.budgetsCovering(pod);
	const preemption = spec.preemptionPolicy === 'Never' && words.neverPreempts;
	const claims = claimsOf(pod).map((claim) => words.claim(claim));
	return [
		[
			words.state,
			joined([stateLabel(pod, podStateOf(pod, scene)), faint(age(pod.createdAt, scene.now))]),
			pod.node === undefined && pod.unscheduled && warn(pod.unscheduled.message),
			complaint && bad(say(complaint)),
			scene.blocked.has(pod.uid) && bad(scene.blocked.get(pod.uid)),
			disruption && warn(disruption.message || disruption.reason),
		],
		[words.node, pod.node ?? (pod.nominatedNode && words.nominated(pod.nominatedNode))],
		['Workload', pod.owner ? inColourOf(pod.workload, pod.workload) : warn(words.noOwner)],
		['Budget', ...budgets.map(({name, status}) => words.allows(name, status.disruptionsAllowed ?? 0))],
		[words.priority, joined([String(priorityOf(pod)), spec.priorityClassName, preemption])],
		['QoS', qosOf(spec)],
		[words.restarts, joined([String(pod.restarts), terminationReason && bad(words.lastStopped(terminationReason))])],
		['Labels', ...orNone(pairs(pod.labels))],
		...placementFields(spec),
		[words.storage, ...claims, hasEmptyDirectory(pod) && warn(words.emptyDirectory)],
		[words.containers, ...spec.containers.map(({name, image}) => joined([name, faint(image)]))],
	];
}

export function nodeFields(node: Node, scene: Scene, width: number): Field[] {
	const conditions = node.conditions.map((name) => warn(name));
	const status = [nodeStatusOf(node), ...conditions, faint(node.kubeletVersion), faint(age(node.createdAt, scene.now))];
	return [
		[words.status, joined(status)],
		[words.roles, rolesOf(node).join(', ')],
		['Pool', poolNameOf(node)],
		['Taints', ...orNone(taintsOf(node))],
		['Labels', ...orNone(pairs(node.labels))],
		['Pods', ...orNone(podsByWorkload(node, scene, {width: width - nameWidth, height: Infinity}))],
	];
}

export function eventLines(events: readonly ClusterEvent[], now: number): readonly Part[] {
	const eventLine = ({at, type, reason, message}: ClusterEvent) =>
		joined([faint(age(at, now)), type === 'Warning' ? warn(reason) : reason, faint(message)]);
	return orNone(events.toSorted((a, b) => b.at - a.at).map((event) => eventLine(event)));
}

/** Measured bytes are rarely a round number. */
function amount(resource: string, value: number | undefined): string {
	const mebibyte = 2 ** 20;
	const rounded = value && resource !== 'cpu' && value > mebibyte ? Math.round(value / mebibyte) * mebibyte : value;
	return rounded ? formatAmount(resource, rounded) : '-';
}

const resourceNames = (requests: Resources) => [...new Set(['cpu', 'memory', ...Object.keys(requests)])];

export const podResources = ({spec}: Pod, usage: Resources | undefined): TableRow[] =>
	resourceNames(requestsOf(spec)).map((resource) => ({
		[words.amounts.resource]: resource,
		[words.amounts.request]: amount(resource, requestsOf(spec)[resource]),
		[words.amounts.limit]: amount(resource, limitsOf(spec)[resource]),
		...(usage && {[words.amounts.used]: amount(resource, usage[resource])}),
	}));

export function nodeResources(node: Node, {state}: Scene, usage: Resources | undefined): TableRow[] {
	const pods = state.podsOn(node.name);
	const requested = requestedBy(pods);
	const limits = sumResources(pods.filter((pod) => !isFinished(pod)).map((pod) => limitsOf(pod.spec)));
	return resourceNames(requested).map((resource) => {
		const allocatable = node.allocatable[resource];
		const withShare = (value: number | undefined) =>
			value && allocatable ? `${amount(resource, value)} (${percent(value / allocatable)})` : amount(resource, value);
		return {
			[words.amounts.resource]: resource,
			[words.totals.allocatable]: amount(resource, allocatable),
			[words.totals.requested]: withShare(requested[resource]),
			[words.totals.limits]: withShare(limits[resource]),
			...(usage && {[words.amounts.used]: withShare(usage[resource])}),
		};
	});
}
