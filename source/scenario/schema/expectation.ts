import * as z from 'zod';
import {message} from '../../base/message.ts';
import {probeChecks, probeSubject} from '../probes/schema.ts';
import * as field from './fields.ts';
import {count, fields, flag, name, oneOrMore, onNodes, onPods, whole} from './fields.ts';
import {saying} from './mistakes.ts';

const podChecks = {
	count: count.optional().describe('Pods that are neither terminating nor finished'),
	ready: count.optional(),
	pending: count.optional().describe('Pods that the scheduler found no node for'),
	terminating: count.optional(),
	on: oneOrMore(name).optional().describe('Every placed pod is on one of these nodes'),
	onlyOn: oneOrMore(name).optional().describe('The same, and true while none is placed'),
	notOn: oneOrMore(name).optional(),
	nodeCount: count.optional().describe('How many nodes host them'),
	spread: fields({
		by: field.labelKey.optional().describe('A node label; the host name by default'),
		maxSkew: whole.optional(),
		counts: z.array(whole).min(1).optional().describe('Pods in each domain that has any, in any order'),
	})
		.refine(({maxSkew, counts}) => (maxSkew ?? counts) !== undefined, saying(message('give-spread')))
		.optional(),
	beside: fields({pods: field.selector, by: field.labelKey.optional()})
		.optional()
		.describe('Each pod shares its node, or the node label `by`, with one of these'),
	reason: name.optional().describe('Words in the reason why a pod is not created, not placed or not running'),
	rolledOut: flag.describe('Every pod is of the latest template, and ready'),
	qos: z.enum(['Guaranteed', 'Burstable', 'BestEffort']).optional(),
	requests: field.quantities.optional(),
	limits: field.quantities.optional(),
	restarts: count.optional(),
	moved: count.optional().describe('Pods that left their node since the last action began'),
	nominated: name.optional().describe('One of them was nominated to this node'),
};

const moveFilters = {
	cause: z.enum(['taint', 'eviction', 'preemption', 'node-failure', 'deletion']).optional(),
	after: field.duration.optional().describe('Count only the moves that came at least this long after the action began'),
};

const nodeChecks = {
	ready: flag,
	cordoned: flag,
	schedulable: flag.describe('Ready, with no cordon and no taint that keeps pods out'),
	taint: field.taintEdit.optional().describe('key=value:Effect is there, or key- is not'),
	label: field.labelEdit.optional().describe('key=value is there, or key- is not'),
};

const budgetChecks = {
	allows: count.optional().describe('How many disruptions it allows now'),
	requires: count.optional().describe('How many pods it keeps available'),
};

const part = z.enum([
	'uid',
	'selector',
	'labels',
	'nodeName',
	'nodeSelector',
	'affinity',
	'tolerations',
	'topologySpreadConstraints',
	'priorityClassName',
	'resources',
]);

const objectChecks = {
	unchanged: z
		.union([part, z.array(part).min(1), z.literal(true)])
		.optional()
		.describe('It is the same object, with the same spec or these parts of it, as when first looked at'),
	replicas: count.optional().describe('How many pods it asks for'),
};

const hasAny = (checks: z.ZodRawShape) => (given: Record<string, unknown>) =>
	Object.keys(checks).some((key) => given[key] !== undefined);
const anyRule = (checks: z.ZodRawShape) => saying(message('give-check', Object.keys(checks)));

const title = field.text.optional();

function claims<Timing extends z.ZodRawShape>(timing: Timing) {
	const at = oneOrMore(name).optional().describe('Look only at the pods on these nodes');
	return z.union([
		onPods({at, ...podChecks, ...moveFilters, title, ...timing})
			.refine(hasAny(podChecks), anyRule(podChecks))
			.refine((given) => 'moved' in given || !hasAny(moveFilters)(given), saying(message('give-moved'))),
		onNodes({...nodeChecks, title, ...timing}).refine(hasAny(nodeChecks), anyRule(nodeChecks)),
		fields({budget: name.describe('NAME or NAMESPACE/NAME'), ...budgetChecks, title, ...timing}).refine(
			hasAny(budgetChecks),
			anyRule(budgetChecks),
		),
		fields({object: field.objectName, ...objectChecks, title, ...timing}).refine(
			hasAny(objectChecks),
			anyRule(objectChecks),
		),
		fields({...probeSubject, ...probeChecks, title, ...timing}).refine(hasAny(probeChecks), anyRule(probeChecks)),
	]);
}

export const invariant = claims({}).meta({id: 'invariant'});

export const expectation = claims({
	within: field.duration.optional().describe('How long to wait for it; 2m by default'),
	for: field.duration.optional().describe('Once true, it must stay so for this long'),
}).meta({id: 'expectation'});

export type Claim = z.infer<typeof invariant>;
export type Expectation = z.infer<typeof expectation>;
export type BudgetClaim = Extract<Claim, {budget: string}>;
export type ObjectClaim = Extract<Claim, {object: string}>;
export type ProbeClaim = Extract<Claim, {probe: string}>;
export type Part = z.infer<typeof part>;
export type NodeClaim = Extract<Claim, {cordoned?: boolean; ready?: boolean}>;
export type PodClaim = Exclude<Claim, BudgetClaim | NodeClaim | ObjectClaim | ProbeClaim>;
