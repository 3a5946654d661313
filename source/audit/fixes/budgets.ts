import {kinds} from '../../api/kinds.ts';
import {isActive, isHealthy} from '../../api/pods.ts';
import type {Budget} from '../../api/records.ts';
import {message, type Message} from '../../base/message.ts';
import {keysOf} from '../../forecast/touched.ts';
import type {Candidate, Problem, Remedy} from './remedy.ts';

const budgetsOf = ({state, budgets}: Problem): Budget[] =>
	budgets.map((key) => state.get('PodDisruptionBudget', key)).filter((budget) => budget !== undefined);

const edit = ({kind, namespace, name}: Budget, title: Message, spec: Record<string, unknown>): Candidate => ({
	title,
	actions: [{type: 'patch', target: {kind, namespace, name}, patch: {spec}}],
});

/** A budget may hold only one of its two limits. */
const allowing = (budget: Budget, count: number): Candidate =>
	edit(budget, message('fix-loosen-budget', budget.key, count), {minAvailable: null, maxUnavailable: count});

export const loosenBudget: Remedy = (problem) =>
	budgetsOf(problem).map((budget) => {
		const pods = problem.state.podsMatching(budget.namespace, budget.spec.selector).filter((pod) => isActive(pod));
		const unready = pods.filter((pod) => !isHealthy(pod)).length;
		const hit = pods.filter((pod) => isHealthy(pod) && problem.nodes.has(pod.node ?? '')).length;
		const count = unready + (problem.cause === 'broken-budget' ? hit : 1);
		// A budget that lets every pod go is no budget, unless more replicas are to follow.
		return count < Math.max(2, pods.length) ? [allowing(budget, count)] : [];
	});

export const letUnreadyGo: Remedy = (problem) =>
	budgetsOf(problem).map((budget) => [
		edit(budget, message('fix-release-unready', budget.key), {unhealthyPodEvictionPolicy: 'AlwaysAllow'}),
	]);

export const keepOneBudget: Remedy = (problem) => {
	const budgets = budgetsOf(problem);
	return budgets.map((kept) => {
		const others = budgets.filter((budget) => budget !== kept);
		const actions = others.map(
			({kind, namespace, name}) => ({type: 'delete', target: {kind, namespace, name}}) as const,
		);
		return [{title: message('fix-keep-budget', kept.key, keysOf(others)), actions}];
	});
};

export const addBudget: Remedy = ({state, workload, pod}) => {
	const controller = state.workload(workload);
	if (!controller || state.budgetsCovering(pod).length > 0 || state.get('PodDisruptionBudget', controller.key)) {
		return [];
	}

	const budget = {
		apiVersion: kinds.PodDisruptionBudget.apiVersion,
		kind: 'PodDisruptionBudget',
		metadata: {namespace: controller.namespace, name: controller.name},
		spec: {maxUnavailable: 1, selector: controller.spec.selector},
	};
	return [
		[{title: message('fix-add-budget', workload), actions: [{type: 'apply', objects: [budget]}], creates: [budget]}],
	];
};
