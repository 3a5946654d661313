import {isFields} from '../../base/fields.ts';
import type {Budget} from '../../api/records.ts';
import {counted, plainLine} from '../../base/text.ts';
import {translate} from '../language.ts';
import {namespacedKey} from '../names.ts';
import type {BudgetClaim, Claim, NodeClaim} from '../schema/expectation.ts';
import {observeNodes} from './nodes.ts';
import {isWithin, type Observation, type Scene} from './observation.ts';
import {observePods} from './pods.ts';

const isAboutNodes = (claim: Claim): claim is NodeClaim => 'node' in claim || 'nodes' in claim;

export const isBudgetCurrent = ({status, generation = 1}: Budget): boolean =>
	(status.observedGeneration ?? 0) >= generation;

function observeBudget({budget: name, allows}: BudgetClaim, {state, namespace}: Scene): Observation {
	const budget = state.get('PodDisruptionBudget', namespacedKey(name, namespace));
	if (!budget || !isBudgetCurrent(budget)) {
		return {holds: false, saw: budget ? 'the budget is not processed yet' : 'no such budget'};
	}

	const {disruptionsAllowed = 0, currentHealthy = 0, desiredHealthy = 0} = budget.status;
	return {
		holds: isWithin(allows, disruptionsAllowed),
		saw: `${counted(disruptionsAllowed, 'disruption')} allowed; ${currentHealthy} healthy, ${desiredHealthy} needed`,
	};
}

export function observe(claim: Claim, scene: Scene): Observation {
	if ('budget' in claim) {
		return observeBudget(claim, scene);
	}

	return isAboutNodes(claim) ? observeNodes(claim, scene.state) : observePods(claim, scene);
}

/** A value of a scenario file, on one line and without its punctuation. */
export function inWords(value: unknown): string {
	if (isFields(value)) {
		return Object.entries(value)
			.map(([key, item]) => (item === true ? key : `${key} ${inWords(item)}`))
			.join(', ');
	}

	return plainLine(Array.isArray(value) ? value.map((item) => inWords(item)).join(' ') : String(value));
}

const subjects = new Set(['pods', 'workload', 'node', 'nodes', 'budget']);

/** Its own title, or one such as `app=web: ready 6, notOn node-a`. */
export function titleOf({title, ...claim}: Claim, language: string): string {
	const entries = Object.entries(claim).filter(([key]) => key !== 'within');
	const [, subject] = entries.find(([key]) => subjects.has(key)) ?? [];
	const checks = Object.fromEntries(entries.filter(([key]) => !subjects.has(key)));
	return title ? plainLine(translate(title, language)) : `${inWords(subject) || 'all'}: ${inWords(checks)}`;
}
