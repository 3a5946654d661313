import {isFields} from '../../base/fields.ts';
import type {Budget} from '../../api/records.ts';
import {plainLine} from '../../base/text.ts';
import {translate} from '../language.ts';
import {namespacedKey} from '../names.ts';
import type {BudgetClaim, Claim, NodeClaim} from '../schema/expectation.ts';
import {message, type Sayable} from '../../base/message.ts';
import {observeNodes} from './nodes.ts';
import {isWithin, type Observation, type Scene} from './observation.ts';
import {observePods} from './pods.ts';

const isAboutNodes = (claim: Claim): claim is NodeClaim => 'node' in claim || 'nodes' in claim;

export const isBudgetCurrent = ({status, generation = 1}: Budget): boolean =>
	(status.observedGeneration ?? 0) >= generation;

function observeBudget({budget: name, allows}: BudgetClaim, {state, namespace}: Scene): Observation {
	const budget = state.get('PodDisruptionBudget', namespacedKey(name, namespace));
	if (!budget || !isBudgetCurrent(budget)) {
		return {holds: false, saw: message(budget ? 'saw-stale-budget' : 'saw-no-budget')};
	}

	const {disruptionsAllowed = 0, currentHealthy = 0, desiredHealthy = 0} = budget.status;
	return {
		holds: isWithin(allows, disruptionsAllowed),
		saw: message('saw-budget', disruptionsAllowed, currentHealthy, desiredHealthy),
	};
}

export function observe(claim: Claim, scene: Scene): Observation {
	if ('budget' in claim) {
		return observeBudget(claim, scene);
	}

	return isAboutNodes(claim) ? observeNodes(claim, scene.state) : observePods(claim, scene);
}

/** A value or a list of a scenario file, on one line and without its punctuation. */
export const inWords = (value: unknown): string => plainLine([value].flat(Infinity).join(' '));

function checksOf(value: unknown): Sayable {
	if (!isFields(value)) {
		return inWords(value);
	}

	const checks = Object.entries(value).map(([key, item]) =>
		message('title-check', key, item === true ? '' : checksOf(item)),
	);
	return message('title-checks', checks);
}

const subjects = new Set(['pods', 'workload', 'node', 'nodes', 'budget']);

/** Its own title, or one such as `app=web: ready 6, notOn node-a`. */
export function titleOf({title, ...claim}: Claim, language: string): Sayable {
	const entries = Object.entries(claim).filter(([key]) => key !== 'within');
	const [, subject] = entries.find(([key]) => subjects.has(key)) ?? [];
	const checks = Object.fromEntries(entries.filter(([key]) => !subjects.has(key)));
	return title ? plainLine(translate(title, language)) : message('title-claim', inWords(subject), checksOf(checks));
}
