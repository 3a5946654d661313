import type {PodSpec, SpreadConstraint, Taint} from '../../api/objects.ts';
import {groupBy, unique} from '../../base/collections.ts';
import {hostnameLabel, isControlPlane, zoneKeyOf} from '../../api/nodes.ts';
import {cordonTaint, formatTaint, isTolerated, tolerates} from '../../api/taints.ts';
import {traitsOf} from '../../api/owners.ts';
import {formatAmount} from '../../api/quantity.ts';
import type {Node} from '../../api/records.ts';
import {requestsOf} from '../../api/requests.ts';
import {message, type Message} from '../../base/message.ts';
import {fitsNodeAffinity} from '../../placement/node-selector.ts';
import {isHardSpread} from '../../placement/spread-counts.ts';
import {autoscalersOf} from '../../state/pod-autoscalers.ts';
import {desiredOf} from '../../state/workloads.ts';
import {keeperOf, scalingBarOf} from './limits.ts';
import {patching, type Ladder, type Problem, type Remedy} from './remedy.ts';

function editable({state, workload, pod}: Problem, trait: 'canScale' | 'rollsOut') {
	const controller = state.workload(workload);
	return controller && traitsOf(controller)[trait] && !keeperOf(state, pod) ? controller : undefined;
}

/** An autoscaler owns the count, so it is its floor that has to rise. */
export const scaleUp: Remedy = (problem) => {
	const {state, workload, pod} = problem;
	const current = scalingBarOf(state, pod) ? undefined : editable(problem, 'canScale')?.spec.replicas;
	const [autoscaler] = autoscalersOf(state, workload);
	const rungFor = (replicas: number, added: number): Ladder => {
		const {cpu = 0, memory = 0} = requestsOf(pod.spec);
		const amounts = Object.entries({cpu, memory}).filter(([, amount]) => amount > 0);
		const requests = amounts.map(([name, amount]) => `${name}=${formatAmount(name, amount * added)}`);
		const room = message('cost-replicas', added, requests);
		// Nothing shows that a lone stateful pod would share its state with a second.
		const cost = current === 1 && pod.owner?.kind === 'StatefulSet' ? message('cost-replication', room) : room;
		if (!autoscaler) {
			return [{title: message('fix-scale', workload, replicas), cost, actions: [{type: 'scale', workload, replicas}]}];
		}

		const isCapped = (autoscaler.spec.maxReplicas ?? 0) < replicas;
		const title = message('fix-autoscaler', autoscaler.key, replicas, isCapped);
		return patching(autoscaler, {title, cost}, {minReplicas: replicas, ...(isCapped && {maxReplicas: replicas})});
	};

	return current === undefined ? [] : [[1, 2].flatMap((added) => rungFor(current + added, added))];
};

/** A ladder of one change to the pod template, or none if `change` finds nothing to do. */
function editTemplate(problem: Problem, [title, risk]: [Message, Message], change: (spec: PodSpec) => unknown): Ladder {
	const controller = editable(problem, 'rollsOut');
	const spec = controller && change(controller.spec.template.spec);
	const cost = message('cost-rollout', desiredOf(problem.state, problem.workload), risk);
	return controller && spec ? patching(controller, {title, cost}, {template: {spec}}) : [];
}

function editHardSpread(problem: Problem, setting: string, fields: Partial<SpreadConstraint>): Ladder {
	const title = message('fix-loosen-spread', problem.workload, setting);
	return editTemplate(problem, [title, message('cost-uneven')], ({topologySpreadConstraints: rules = []}) => {
		const edited = rules.map((rule) => (isHardSpread(rule) ? {...rule, ...fields} : rule));
		return JSON.stringify(edited) !== JSON.stringify(rules) && {topologySpreadConstraints: edited};
	});
}

export const loosenSpread: Remedy = (problem) => {
	const anyway = {whenUnsatisfiable: 'ScheduleAnyway', minDomains: undefined} as const;
	const honouring = editHardSpread(problem, 'nodeTaintsPolicy: Honor', {nodeTaintsPolicy: 'Honor'});
	// A rollout counts the pods that it is about to remove, and can leave the new ones uneven.
	const byRevision = {nodeTaintsPolicy: 'Honor', matchLabelKeys: ['pod-template-hash']} as const;
	const {kind, spec} = problem.state.workload(problem.workload) ?? {};
	const hasKeys = spec?.template.spec.topologySpreadConstraints?.some((rule) => rule.matchLabelKeys);
	const setting = 'nodeTaintsPolicy: Honor, matchLabelKeys: [pod-template-hash]';
	const evenly = kind === 'Deployment' && !hasKeys ? editHardSpread(problem, setting, byRevision) : [];
	return [[...honouring, ...evenly, ...editHardSpread(problem, 'whenUnsatisfiable: ScheduleAnyway', anyway)]];
};

export const softenAntiAffinity: Remedy = (problem) => [
	editTemplate(problem, [message('fix-anti-affinity', problem.workload), message('cost-together')], ({affinity}) => {
		const rules = affinity?.podAntiAffinity;
		const required = rules?.requiredDuringSchedulingIgnoredDuringExecution;
		const podAntiAffinity = {
			requiredDuringSchedulingIgnoredDuringExecution: null,
			preferredDuringSchedulingIgnoredDuringExecution: [
				...(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []),
				...(required ?? []).map((podAffinityTerm) => ({weight: 100, podAffinityTerm})),
			],
		};
		return required && {affinity: {podAntiAffinity}};
	}),
];

function spreadOver(problem: Problem, topologyKey: string, domains: 'nodes' | 'zones'): Ladder {
	const controller = problem.state.workload(problem.workload);
	const rule = {
		maxSkew: 1,
		topologyKey,
		whenUnsatisfiable: 'DoNotSchedule',
		nodeTaintsPolicy: 'Honor',
		labelSelector: controller?.spec.selector,
		// Or the pods that the rollout is about to remove would count.
		matchLabelKeys: controller?.kind === 'Deployment' ? ['pod-template-hash'] : undefined,
	};
	return editTemplate(problem, [message(`fix-spread-${domains}`, problem.workload), message('cost-strict')], (spec) => {
		const rules = spec.topologySpreadConstraints ?? [];
		const isSpread = rules.some((other) => other.topologyKey === topologyKey && isHardSpread(other));
		return !isSpread && {topologySpreadConstraints: [...rules, rule]};
	});
}

export const spreadOverNodes: Remedy = (problem) => [spreadOver(problem, hostnameLabel, 'nodes')];
export const spreadOverZones: Remedy = (problem) => [spreadOver(problem, zoneKeyOf(problem.state.nodes()), 'zones')];

/** Network plugins tolerate everything because they must start on nodes that have these. */
const startUpTaints = ['node.kubernetes.io/not-ready', 'node.kubernetes.io/network-unavailable'];

/** What stood for every taint becomes those that the cluster has, less the cordon's. */
export const narrowTolerations: Remedy = (problem) => [
	editTemplate(
		problem,
		[message('fix-narrow-tolerations', problem.workload), message('cost-new-taints')],
		({tolerations = []}) => {
			const taints = problem.state.nodes().flatMap(({taints}) => taints.filter(({effect}) => effect === 'NoSchedule'));
			const keys = unique([...startUpTaints, ...taints.map(({key}) => key)]).filter((key) => key !== cordonTaint.key);
			const narrowed = tolerations.flatMap((each) => {
				if (each.key || !tolerates(each, cordonTaint)) {
					return tolerates(each, cordonTaint) ? [] : [each];
				}

				const others = each.effect ? [] : ['NoExecute', 'PreferNoSchedule'].map((effect) => ({...each, effect}));
				return [...keys.map((key) => ({...each, key, effect: cordonTaint.effect})), ...others];
			});
			return isTolerated(cordonTaint, tolerations) && {tolerations: narrowed};
		},
	),
];

const mostTaintSets = 3;

export function tolerating(problem: Problem, taints: readonly Taint[]): Ladder {
	const {pod, workload} = problem;
	const names = taints.map((taint) => formatTaint(taint));
	const title = message('fix-tolerate', workload, names);
	const added = taints.map(({key, value, effect}) => ({key, operator: value ? 'Equal' : 'Exists', value, effect}));
	const extend = ({tolerations = []}: PodSpec) => ({tolerations: [...tolerations, ...added]});
	const cost = message('cost-reserved-nodes');
	return pod.owner ? editTemplate(problem, [title, cost], extend) : patching(pod, {title, cost}, extend(pod.spec));
}

const isAccelerator = (resource: string) => /gpu|tpu|neuron|gaudi|fpga|^nvidia\.com\//i.test(resource);

/** Never the taints of a control plane, of hardware that the pod has no use for, or of a node that is unfit. */
export const tolerateOtherNodes: Remedy = (problem) => {
	const {state, nodes, pod} = problem;
	const bars = (taint: Taint) => taint.effect !== 'PreferNoSchedule' && !isTolerated(taint, pod.spec.tolerations);
	// For a pod that has never had a place, it may be the toleration that was forgotten.
	const isWasted = ({allocatable, taints}: Node) =>
		pod.node !== undefined &&
		[...Object.keys(allocatable).filter((name) => allocatable[name]), ...taints.map(({key}) => key)].some((name) =>
			isAccelerator(name),
		) &&
		!Object.keys(requestsOf(pod.spec)).some((name) => isAccelerator(name));
	const barriers = state
		.nodes()
		.filter(
			(node) => !nodes.has(node.name) && !isControlPlane(node) && fitsNodeAffinity(pod.spec, node) && !isWasted(node),
		)
		.map(({taints}) => taints.filter((taint) => bars(taint)))
		.filter((taints) => taints.length > 0 && !taints.some(({key}) => key.startsWith('node.kubernetes.io/')));
	const distinct = groupBy(barriers, (taints) => taints.map((taint) => formatTaint(taint)).join(','));
	return [...distinct.values()].slice(0, mostTaintSets).map(([taints = []]) => tolerating(problem, taints));
};

/** No other node can be given a node's name. */
export const unpin: Remedy = (problem) => {
	const node = problem.pod.spec.nodeSelector?.[hostnameLabel];
	const title = message('fix-unpin', problem.workload, node ?? '');
	return [
		editTemplate(
			problem,
			[title, message('cost-unpinned')],
			() => node !== undefined && {nodeSelector: {[hostnameLabel]: null}},
		),
	];
};
