import * as z from 'zod';
import {message} from '../../base/message.ts';
import {
	count,
	duration,
	fields,
	labelEdit,
	labelKey,
	name,
	namesNodes,
	nodeFields,
	nodesRule,
	oneOrMore,
	quantities,
	selector,
	taintEdit,
	text,
	whole,
	workloadName,
} from './fields.ts';
import {saying} from './mistakes.ts';

export const podFields = {
	pods: selector.optional().describe('The pods that match this label selector'),
	namespace: name.optional().describe('Where pods are looked for; the scenario’s own by default'),
	workload: workloadName.optional(),
};

export type Pods = {readonly pods?: string; readonly namespace?: string; readonly workload?: string};

export const namesPods = ({pods, workload}: {pods?: unknown; workload?: unknown}): boolean =>
	(pods === undefined) !== (workload === undefined);
export const podsRule = saying(message('give-pods'));

const podChecks = {
	count: count.optional().describe('Pods that are neither terminating nor finished'),
	ready: count.optional(),
	pending: count.optional().describe('Pods that the scheduler found no node for'),
	terminating: count.optional(),
	on: oneOrMore(name).optional().describe('Every placed pod is on one of these nodes'),
	notOn: oneOrMore(name).optional(),
	nodeCount: count.optional().describe('How many nodes host them'),
	spread: fields({
		by: labelKey.optional().describe('A node label; the host name by default'),
		maxSkew: whole.optional(),
		counts: z.array(whole).min(1).optional().describe('Pods in each domain that has any, in any order'),
	})
		.refine(({maxSkew, counts}) => (maxSkew ?? counts) !== undefined, saying(message('give-spread')))
		.optional(),
	beside: fields({pods: selector, by: labelKey.optional()})
		.optional()
		.describe('Each pod shares its node, or the node label `by`, with one of these'),
	reason: name.optional().describe('Words in the reason why a pod is not created, not placed or not running'),
	rolledOut: z.boolean().optional().describe('Every pod is of the latest template, and ready'),
	qos: z.enum(['Guaranteed', 'Burstable', 'BestEffort']).optional(),
	requests: quantities.optional(),
	limits: quantities.optional(),
	restarts: count.optional(),
	moved: count.optional().describe('Pods that left their node since the last action began'),
	nominated: name.optional().describe('One of them was nominated to this node'),
};

const moveFilters = {
	cause: z.enum(['taint', 'eviction', 'preemption', 'node-failure', 'deletion']).optional(),
	after: duration.optional().describe('Count only the moves that came at least this long after the action began'),
};

const nodeChecks = {
	ready: z.boolean().optional(),
	cordoned: z.boolean().optional(),
	taint: taintEdit.optional().describe('key=value:Effect is there, or key- is not'),
	label: labelEdit.optional().describe('key=value is there, or key- is not'),
};

const hasAny = (checks: z.ZodRawShape) => (given: Record<string, unknown>) =>
	Object.keys(checks).some((key) => given[key] !== undefined);
const anyRule = (checks: z.ZodRawShape) => saying(message('give-check', Object.keys(checks)));

const title = text.optional();

function claims<Timing extends z.ZodRawShape>(timing: Timing) {
	const onPods = {...podFields, at: oneOrMore(name).optional().describe('Look only at the pods on these nodes')};
	return z.union([
		fields({...onPods, ...podChecks, ...moveFilters, title, ...timing})
			.refine((given) => namesPods(given), podsRule)
			.refine(hasAny(podChecks), anyRule(podChecks))
			.refine((given) => 'moved' in given || !hasAny(moveFilters)(given), saying(message('give-moved'))),
		fields({...nodeFields, ...nodeChecks, title, ...timing})
			.refine((given) => namesNodes(given), nodesRule)
			.refine(hasAny(nodeChecks), anyRule(nodeChecks)),
		fields({budget: name.describe('NAME or NAMESPACE/NAME'), allows: count, title, ...timing}),
	]);
}

export const invariant = claims({}).meta({id: 'invariant'});

export const expectation = claims({
	within: duration.optional().describe('How long to wait for it; 2m by default'),
	for: duration.optional().describe('Once true, it must stay so for this long'),
}).meta({id: 'expectation'});

export type Claim = z.infer<typeof invariant>;
export type Expectation = z.infer<typeof expectation>;
export type BudgetClaim = Extract<Claim, {budget: string}>;
export type NodeClaim = Extract<Claim, {cordoned?: boolean; ready?: boolean}>;
export type PodClaim = Exclude<Claim, BudgetClaim | NodeClaim>;
