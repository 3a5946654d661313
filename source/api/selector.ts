import {filterRuns} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {memoize} from '../base/memo.ts';
import {checkLabelKey, checkLabelValue} from './labels.ts';
import type {Labels, Requirement, Selector} from './objects.ts';

/** A label may be named `constructor`, which every object inherits. */
export function labelOf(labels: Labels, key: string): string | undefined {
	const value = labels[key];
	return typeof value === 'string' ? value : undefined;
}

const integerPattern = /^[+-]?\d+$/;

function compareIntegers(value = '', bounds: readonly string[] = []): bigint {
	const [bound = ''] = bounds;
	return bounds.length === 1 && integerPattern.test(value) && integerPattern.test(bound)
		? BigInt(value) - BigInt(bound)
		: 0n;
}

/** All six operators. `value` is undefined where the label is absent. */
export function satisfies({operator, values}: Requirement, value: string | undefined): boolean {
	if (operator === 'In' || operator === 'NotIn') {
		const isListed = value !== undefined && (values?.includes(value) ?? false);
		return isListed === (operator === 'In');
	}

	if (operator === 'Gt' || operator === 'Lt') {
		const difference = compareIntegers(value, values);
		return operator === 'Gt' ? difference > 0 : difference < 0;
	}

	return operator === (value === undefined ? 'DoesNotExist' : 'Exists');
}

export const requirementsOf = memoize((selector: Selector): readonly Requirement[] => [
	...Object.entries(selector.matchLabels ?? {}).map(([key, value]) => ({key, operator: 'In', values: [value]})),
	...(selector.matchExpressions ?? []),
]);

/** A selector is mostly asked about one workload's pods, which share their labels. */
const lastAnswerOf = memoize((selector: Selector) => ({
	requirements: requirementsOf(selector),
	labels: undefined as Labels | undefined,
	isMatch: false,
}));

/** An empty selector matches everything, a missing one nothing. */
export function matches(selector: Selector | undefined, labels: Labels): boolean {
	if (!selector) {
		return false;
	}

	const answer = lastAnswerOf(selector);
	if (answer.labels !== labels) {
		answer.isMatch = answer.requirements.every((each) => satisfies(each, labelOf(labels, each.key)));
		answer.labels = labels;
	}

	return answer.isMatch;
}

type Labelled = {readonly labels: Labels};

const haveSameLabels = (a: Labelled, b: Labelled) => a.labels === b.labels;

export const matching = <Item extends Labelled>(selector: Selector | undefined, items: readonly Item[]) =>
	filterRuns(items, haveSameLabels, ({labels}) => matches(selector, labels));

export function formatRequirement({key, operator, values = []}: Requirement): string {
	const isSingle = values.length === 1;
	const forms = new Map([
		['In', isSingle ? `${key}=${values[0]}` : `${key} in (${values.join(',')})`],
		['NotIn', isSingle ? `${key}!=${values[0]}` : `${key} notin (${values.join(',')})`],
		['Exists', key],
		['DoesNotExist', `!${key}`],
		['Gt', `${key}>${values[0]}`],
		['Lt', `${key}<${values[0]}`],
	]);
	return forms.get(operator) ?? `${key} ${operator}`;
}

/** In kubectl's `-l` syntax. */
export const formatSelector = (selector: Selector): string =>
	requirementsOf(selector)
		.map((requirement) => formatRequirement(requirement))
		.join(',');

const operatorsBySign = new Map([
	['=', 'In'],
	['==', 'In'],
	['in', 'In'],
	['!=', 'NotIn'],
	['notin', 'NotIn'],
	['>', 'Gt'],
	['<', 'Lt'],
]);

function parseRequirement(text: string): Requirement {
	const [, negation, bareKey] = /^(!?)\s*([^\s!=<>()]+)$/.exec(text) ?? [];
	if (bareKey) {
		return {key: checkLabelKey(bareKey), operator: negation ? 'DoesNotExist' : 'Exists'};
	}

	const [, key, sign = '', values = ''] =
		/^([^\s!=<>]+)\s*(==|!=|[=<>])(.*)$/.exec(text) ?? /^(\S+)\s+(in|notin)\s*\((.*)\)$/.exec(text) ?? [];
	const operator = operatorsBySign.get(sign);
	if (!key || !operator) {
		throw new InputError(message('not-a-selector', text));
	}

	return {key: checkLabelKey(key), operator, values: values.split(',').map((value) => checkLabelValue(value.trim()))};
}

/** Reads kubectl's `-l` syntax. */
export const parseSelector = (text: string): Selector => ({
	matchExpressions: text.trim() ? text.split(/,(?![^(]*\))/).map((part) => parseRequirement(part.trim())) : [],
});
