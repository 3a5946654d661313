import {kinds} from '../../api/kinds.ts';
import {isActive, isHealthy} from '../../api/pods.ts';
import type {Budget} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {keysOf} from '../../forecast/touched.ts';
import {podsUnder} from '../../state/unready.ts';
import {desiredOf} from '../../state/workloads.ts';
import {isOperated, isOperatorsBudget} from './limits.ts';
import {patching, type Problem, type Remedy} from './remedy.ts';

const budgetsOf = ({state, budgets}: Problem): Budget[] =>
	budgets.map((key) => state.get('PodDisruptionBudget', key)).filter((budget) => budget !== undefined);

const editableBudgetsOf = (problem: Problem) =>
	budgetsOf(problem).filter((budget) => !isOperatorsBudget(problem.state, budget));

export const loosenBudget: Remedy = (problem) =>
	editableBudgetsOf(problem).map((budget) => {
		const pods = problem.state.podsMatching(budget.namespace, budget.spec.selector).filter((pod) => isActive(pod));
		const unready = pods.filter((pod) => !isHealthy(pod)).length;
		const count = unready + 1;
		const title = message('fix-loosen-budget', budget.key, count);
		// A budget may hold only one of its two limits.
		const spec = {minAvailable: null, maxUnavailable: count};
		const cost = pods.length > 1 ? message('cost-looser-budget', count, pods.length) : message('cost-lone-pod-goes');
		// A budget that lets every pod go is no budget, unless more replicas are to follow.
		return count < Math.max(2, pods.length) ? patching(budget, {title, cost}, spec) : [];
	});

export const letUnreadyGo: Remedy = (problem) =>
	editableBudgetsOf(problem)
		.filter((budget) => podsUnder(problem.state, budget).some((pod) => !pod.isReady))
		.map((budget) =>
			patching(
				budget,
				{title: message('fix-release-unready', budget.key), cost: message('cost-release-unready')},
				{unhealthyPodEvictionPolicy: 'AlwaysAllow'},
			),
		);

export const keepOneBudget: Remedy = (problem) => {
	const budgets = budgetsOf(problem);
	return budgets.map((kept) => {
		const others = budgets.filter((budget) => budget !== kept);
		const targets = others.map(({kind, namespace, name}) => ({kind, namespace, name}));
		const actions = targets.map((target) => ({type: 'delete', target}) as const);
		// Beside a budget that an operator has signed, one without an owner is a person's.
		const isFree = (budget: Budget) => (kept.owner ? !budget.owner : !isOperatorsBudget(problem.state, budget));
		const title = message('fix-keep-budget', kept.key, keysOf(others));
		return others.every((budget) => isFree(budget)) ? [{title, cost: message('cost-fewer-budgets'), actions}] : [];
	});
};

export const addBudget: Remedy = ({state, workload, pod}) => {
	const controller = state.workload(workload);
	// A lone pod may always go under `maxUnavailable: 1`.
	const isPointless = desiredOf(state, workload) < 2 || state.budgetsCovering(pod).length > 0 || isOperated(state, pod);
	if (!controller || isPointless || state.get('PodDisruptionBudget', controller.key)) {
		return [];
	}

	const {namespace, name, spec} = controller;
	const {apiVersion, kind} = kinds.PodDisruptionBudget;
	const objects = [{apiVersion, kind, metadata: {namespace, name}, spec: {maxUnavailable: 1, selector: spec.selector}}];
	return [
		[
			{
				title: message('fix-add-budget', workload),
				cost: message('cost-new-budget'),
				actions: [{type: 'apply', objects}],
				creates: objects,
			},
		],
	];
};
