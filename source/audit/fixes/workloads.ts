import type {PodSpec, SpreadConstraint, Taint} from '../../api/objects.ts';
import {groupBy, unique} from '../../base/collections.ts';
import {hostnameLabel, isControlPlane, zoneKeyOf} from '../../api/nodes.ts';
import {cordonTaint, formatTaint, isTolerated, tolerates} from '../../api/taints.ts';
import {traitsOf} from '../../api/owners.ts';
import {message, type Message} from '../../base/message.ts';
import {isHardSpread} from '../../placement/spread-counts.ts';
import {patching, type Ladder, type Problem, type Remedy} from './remedy.ts';

/** An operator would put back what is changed under it. */
function editable({state, workload}: Problem, trait: 'canScale' | 'rollsOut') {
	const controller = state.workload(workload);
	return controller && !controller.owner && traitsOf(controller)[trait] ? controller : undefined;
}

export const scaleUp: Remedy = (problem) => {
	const {workload} = problem;
	const current = editable(problem, 'canScale')?.spec.replicas;
	const counts = current === undefined ? [] : [current + 1, current + 2];
	const titleOf = (replicas: number) => message('fix-scale', workload, replicas);
	return [counts.map((replicas) => ({title: titleOf(replicas), actions: [{type: 'scale', workload, replicas}]}))];
};

/** A ladder of one change to the pod template, or none if `change` finds nothing to do. */
function editTemplate(problem: Problem, title: Message, change: (spec: PodSpec) => unknown): Ladder {
	const controller = editable(problem, 'rollsOut');
	const spec = controller && change(controller.spec.template.spec);
	return controller && spec ? patching(controller, title, {template: {spec}}) : [];
}

function editHardSpread(problem: Problem, setting: string, fields: Partial<SpreadConstraint>): Ladder {
	const title = message('fix-loosen-spread', problem.workload, setting);
	return editTemplate(problem, title, ({topologySpreadConstraints: rules = []}) => {
		const edited = rules.map((rule) => (isHardSpread(rule) ? {...rule, ...fields} : rule));
		return JSON.stringify(edited) !== JSON.stringify(rules) && {topologySpreadConstraints: edited};
	});
}

export const loosenSpread: Remedy = (problem) => {
	const anyway = {whenUnsatisfiable: 'ScheduleAnyway', minDomains: undefined} as const;
	const honouring = editHardSpread(problem, 'nodeTaintsPolicy: Honor', {nodeTaintsPolicy: 'Honor'});
	return [[...honouring, ...editHardSpread(problem, 'whenUnsatisfiable: ScheduleAnyway', anyway)]];
};

export const softenAntiAffinity: Remedy = (problem) => [
	editTemplate(problem, message('fix-anti-affinity', problem.workload), ({affinity}) => {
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
	return editTemplate(problem, message(`fix-spread-${domains}`, problem.workload), (spec) => {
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
	editTemplate(problem, message('fix-narrow-tolerations', problem.workload), ({tolerations = []}) => {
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
	}),
];

const mostTaintSets = 3;

export function tolerating(problem: Problem, taints: readonly Taint[]): Ladder {
	const {pod, workload} = problem;
	const names = taints.map((taint) => formatTaint(taint));
	const title = message('fix-tolerate', workload, names);
	const added = taints.map(({key, value, effect}) => ({key, operator: value ? 'Equal' : 'Exists', value, effect}));
	const extend = ({tolerations = []}: PodSpec) => ({tolerations: [...tolerations, ...added]});
	return pod.owner ? editTemplate(problem, title, extend) : patching(pod, title, extend(pod.spec));
}

/** Never the taints of a control plane, or those by which Kubernetes marks a node as unfit. */
export const tolerateOtherNodes: Remedy = (problem) => {
	const {state, nodes, pod} = problem;
	const bars = (taint: Taint) => taint.effect !== 'PreferNoSchedule' && !isTolerated(taint, pod.spec.tolerations);
	const barriers = state
		.nodes()
		.filter((node) => !nodes.has(node.name) && !isControlPlane(node))
		.map(({taints}) => taints.filter((taint) => bars(taint)))
		.filter((taints) => taints.length > 0 && !taints.some(({key}) => key.startsWith('node.kubernetes.io/')));
	const distinct = groupBy(barriers, (taints) => taints.map((taint) => formatTaint(taint)).join(','));
	return [...distinct.values()].slice(0, mostTaintSets).map(([taints = []]) => tolerating(problem, taints));
};
