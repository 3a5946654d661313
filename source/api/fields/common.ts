import {intern} from '../../base/intern.ts';
import {message} from '../../base/message.ts';
import {plainLine} from '../../base/text.ts';
import {prune} from '../read/prune.ts';
import {canonicalQuantities, sortedLabels} from '../read/shapes.ts';
import {converted, each, Field, fieldOf, needed, required, unread, type ValueOf} from './declare.ts';
import {boolean, expected, FieldError, integer, map, oneOf, quantity, text, time, verbatim} from './rules.ts';

export const labels = converted(map(text), sortedLabels);
export const quantities = converted(map(quantity), canonicalQuantities);
export const taintEffects = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const;
const effect = required(oneOf<(typeof taintEffects)[number]>(...taintEffects));
export const taint = {key: required(text), value: text, effect, timeAdded: time};
export const preemptionPolicy = oneOf('PreemptLowerPriority', 'Never');

export const metadata = {
	...each(text, 'name', 'generateName', 'namespace', 'uid', 'resourceVersion'),
	...each(time, 'creationTimestamp', 'deletionTimestamp'),
	...each(integer, 'generation', 'deletionGracePeriodSeconds'),
	finalizers: [text],
	labels,
	annotations: map(verbatim),
	ownerReferences: [{...each(required(text), 'apiVersion', 'kind', 'name'), uid: text, controller: boolean}],
};

/** The API server stores any text that a controller reports, so only a person's is held to the rule. */
export function reported(rule: (value: unknown, isWritten: boolean) => string): typeof rule {
	return (value, isWritten) => (isWritten || typeof value !== 'string' ? rule(value, isWritten) : text(value));
}

export type Condition = {
	readonly type: string;
	readonly status: string;
	readonly reason?: string;
	readonly message?: string;
	readonly lastTransitionTime?: string;
};

/** Any name will do, but a slip in this one would make a node or pod unready without a word. */
function conditionType(value: unknown): string {
	const type = text(value);
	if (type !== 'Ready' && /^\W*ready\W*$/i.test(type)) {
		throw expected('Ready', type);
	}

	return type;
}

export const conditions = fieldOf([
	{
		type: needed(reported(conditionType)),
		status: reported(oneOf('True', 'False', 'Unknown')),
		...each(text, 'reason', 'message'),
		...each(unread(time), 'lastTransitionTime', 'lastHeartbeatTime'),
	},
]) as Field<readonly Condition[], undefined>;

export const requirement = (...operators: string[]) => ({
	key: required(text),
	operator: required(oneOf('In', 'NotIn', 'Exists', 'DoesNotExist', ...operators)),
	values: [text],
});

const selectorFields = {matchLabels: labels, matchExpressions: [requirement()]};
const {rule: selectorRule, shape: selectorShape} = fieldOf(selectorFields);

/** Bare labels would read as an empty selector, which matches every pod. */
export const selector = new Field<ValueOf<typeof selectorFields>, undefined>((value, isWritten) => {
	const checked = selectorRule(value, isWritten) as Record<string, unknown>;
	const stray = Object.keys(checked).find((key) => !Object.hasOwn(selectorFields, key));
	if (stray !== undefined) {
		throw new FieldError(message('field-bare-labels', plainLine(stray)));
	}

	return checked;
}, selectorShape);

export const readSelector = (given: unknown) => intern(prune<typeof selector.type>(given, selectorShape));

/** An object's own selector: what is worked out from one is then shared by all that have the same. */
export const sharedSelector = converted(selector, readSelector);

export const nodeTerm = each([requirement('Gt', 'Lt')], 'matchExpressions', 'matchFields');
export const nodeSelector = {nodeSelectorTerms: needed([nodeTerm])};
