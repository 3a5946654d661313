import {parseLabelEdit, type LabelEdit} from '../../api/labels.ts';
import {isNodeReady, isSchedulable, nodeStatusOf} from '../../api/nodes.ts';
import type {Budget, Node} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {formatTaint, parseTaintEdit, type TaintEdit} from '../../api/taints.ts';
import {isFields} from '../../base/fields.ts';
import {message, type Sayable} from '../../base/message.ts';
import {plainLine} from '../../base/text.ts';
import {budgetStatusOf} from '../../placement/budgets.ts';
import {translate} from '../language.ts';
import type {BudgetClaim, Claim, NodeClaim} from '../schema/expectation.ts';
import type {Count} from '../schema/fields.ts';
import {namespacedKey, nodeNames} from '../targets.ts';
import {isWithin, together, unmet, type Observation, type Scene} from './observation.ts';
import {observeObject} from './objects.ts';
import {observePods} from './pods.ts';

/** The taints that the edit would replace or remove. */
export function taintsNamed({taints}: Node, edit: TaintEdit) {
	const {key, effect} = 'add' in edit ? edit.add : edit.remove;
	return taints.filter((taint) => taint.key === key && taint.effect === (effect ?? taint.effect));
}

/** Whether the node is as the edit would leave it. */
export const showsTaint = (node: Node, edit: TaintEdit): boolean =>
	'add' in edit
		? node.taints.some((taint) => formatTaint(taint) === formatTaint(edit.add))
		: taintsNamed(node, edit).length === 0;

export const showsLabel = ({labels}: Node, {key, value}: LabelEdit): boolean => labelOf(labels, key) === value;

function observeLabel(node: Node, edit: LabelEdit): Observation {
	const value = labelOf(node.labels, edit.key);
	const saw = value === undefined ? message('saw-no-label', edit.key) : `${edit.key}=${value}`;
	return {holds: showsLabel(node, edit), saw};
}

function observeNode(node: Node, {ready, cordoned, schedulable, taint, label}: NodeClaim): Observation {
	const taints = node.taints.map((each) => formatTaint(each));
	return together([
		ready !== undefined && {holds: isNodeReady(node) === ready, saw: nodeStatusOf(node)},
		cordoned !== undefined && {holds: node.isCordoned === cordoned, saw: nodeStatusOf(node)},
		schedulable !== undefined && {
			holds: isSchedulable(node) === schedulable,
			saw: message('saw-all', [nodeStatusOf(node), ...taints]),
		},
		taint !== undefined && {holds: showsTaint(node, parseTaintEdit(taint)), saw: message('saw-taints', taints)},
		label !== undefined && observeLabel(node, parseLabelEdit(label)),
	]);
}

function observeNodes(claim: NodeClaim, {state}: Scene): Observation {
	const each = nodeNames(state, claim).map((name) => {
		const node = state.get('Node', name);
		const {holds, saw} = node ? observeNode(node, claim) : unmet(message('saw-no-node'));
		return {holds, saw: message('saw-about', name, saw)};
	});
	return each.length > 0 ? together(each) : unmet(message('saw-no-node'));
}

const isAboutNodes = (claim: Claim): claim is NodeClaim => 'node' in claim || 'nodes' in claim;

export const isBudgetCurrent = ({status, generation = 1}: Budget): boolean =>
	(status.observedGeneration ?? 0) >= generation;

function observeAllowance(budget: Budget, allows: Count): Observation {
	if (!isBudgetCurrent(budget)) {
		return unmet(message('saw-stale-budget'));
	}

	const {disruptionsAllowed = 0, currentHealthy = 0, desiredHealthy = 0} = budget.status;
	const saw = message('saw-budget', disruptionsAllowed, currentHealthy, desiredHealthy);
	return {holds: isWithin(allows, disruptionsAllowed), saw};
}

/** From its spec, since its status lags behind an edit. */
function observeRequirement(budget: Budget, requires: Count, {state, since}: Scene): Observation {
	const {desiredHealthy = 0} = budgetStatusOf(state, budget, since);
	return {holds: isWithin(requires, desiredHealthy), saw: message('saw-requires', desiredHealthy)};
}

function observeBudget({budget: name, allows, requires}: BudgetClaim, scene: Scene): Observation {
	const budget = scene.state.get('PodDisruptionBudget', namespacedKey(name, scene.namespace));
	return budget
		? together([
				allows !== undefined && observeAllowance(budget, allows),
				requires !== undefined && observeRequirement(budget, requires, scene),
			])
		: unmet(message('saw-no-budget'));
}

export function observe(claim: Claim, scene: Scene): Observation {
	if ('budget' in claim) {
		return observeBudget(claim, scene);
	}

	// Only `RunProbes` hears the answers.
	if ('probe' in claim) {
		return unmet(message('saw-probe-none'));
	}

	if ('object' in claim) {
		return observeObject(claim, scene);
	}

	return isAboutNodes(claim) ? observeNodes(claim, scene) : observePods(claim, scene);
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

const subjects = new Set(['pods', 'workload', 'node', 'nodes', 'budget', 'object', 'probe']);

/** Its own title, or one such as `app=web: ready 6, notOn node-a`. */
export function titleOf({title, ...claim}: Claim, language: string): Sayable {
	const entries = Object.entries(claim).filter(([key]) => key !== 'within');
	const [, subject] = entries.find(([key]) => subjects.has(key)) ?? [];
	const checks = Object.fromEntries(entries.filter(([key]) => !subjects.has(key)));
	return title ? plainLine(translate(title, language)) : message('title-claim', inWords(subject), checksOf(checks));
}
