import * as z from 'zod';
import {message} from '../../base/message.ts';
import {challenge} from '../challenge/schema.ts';
import {loss, recovery} from '../subject/schema.ts';
import {expectation} from './expectation.ts';
import * as field from './fields.ts';
import {fields, flag, name, oneOrMore, onNodes, onPods, text, variable, whole} from './fields.ts';
import {saying} from './mistakes.ts';

const overwrite = flag.describe('Allows changing or removing one that was there before the run');

const someNodes = z.union([oneOrMore(name), onNodes({})]);

const deploy = fields({
	name,
	kind: z.enum(['Deployment', 'StatefulSet', 'DaemonSet', 'Pod']).optional(),
	replicas: whole.optional(),
	on: name.optional().describe('Pins the pods to this node'),
	labels: z.record(z.string(), field.value).optional().describe('Beside app=NAME'),
	annotations: z.record(z.string(), field.value).optional(),
	requests: field.quantities.optional().describe('10m of cpu and 16Mi of memory by default; {} for none'),
	limits: field.quantities.optional(),
	container: field.mapping.optional().describe('More fields of the container'),
	spec: field.mapping.optional().describe('More fields of the pod spec: affinity, tolerations…'),
}).meta({id: 'deploy'});

const pick = fields({
	as: oneOrMore(variable).describe('One variable for each node to pick'),
	hosting: field.selector.optional().describe('Only nodes that host such a pod'),
	nodes: field.selector.optional().describe('Only nodes with these labels'),
	...field.podFields,
	random: flag,
	busiest: z
		.enum(['node', 'zone', 'pod'])
		.optional()
		.describe('Where the subject has most pods, or a pod on that node'),
	zones: z.array(variable).min(1).optional().describe('Picks nodes in different zones, and names each one’s zone'),
	confine: z
		.union([z.boolean(), whole.min(1)])
		.optional()
		.describe('Keeps later pods on the picked nodes, topped up to this many'),
})
	.refine(
		({as, busiest, ...rest}) =>
			!busiest || (Object.keys(rest).length === 0 && [as].flat().length <= (busiest === 'pod' ? 2 : 1)),
		saying(message('give-busiest')),
	)
	.refine(({as, zones}) => !zones || zones.length === [as].flat().length, saying(message('give-zones')))
	.refine(
		({as, pods, hosting, nodes, zones, confine}) =>
			pods === undefined || (typeof as === 'string' && (hosting ?? nodes ?? zones ?? confine) === undefined),
		saying(message('give-pod-alone')),
	);

const drain = onNodes({
	bystanders: flag.describe('Evict every pod, not only the scenario’s own'),
	ignoreDaemonsets: flag,
	deleteEmptydirData: flag,
	force: flag,
	disableEviction: flag,
	podSelector: field.selector.optional(),
	gracePeriod: field.duration.optional(),
	timeout: field.duration.optional().describe('2m by default, or 5s if it is meant to be refused'),
});

/** A step has at most one of these. */
export const actionFields = {
	apply: oneOrMore(z.union([name, field.mapping])).describe('Manifests, inline or by path'),
	deploy: oneOrMore(deploy).describe('A workload, in a few words'),
	patch: fields({object: field.objectName, with: field.mapping}).describe(
		'A merge patch on one of the scenario’s objects',
	),
	delete: oneOrMore(field.objectName),
	scale: fields({workload: field.workloadName, replicas: whole}),
	evict: name.describe('A pod: NAME or NAMESPACE/NAME'),
	cordon: someNodes,
	uncordon: someNodes,
	taint: onNodes({with: oneOrMore(field.taintEdit), overwrite}),
	label: onNodes({with: oneOrMore(field.labelEdit), overwrite}),
	drain: z.union([oneOrMore(name), drain]),
	outage: someNodes.describe('Stops machines; simulated clusters only'),
	recover: someNodes,
	lose: loss.describe('The subject loses these nodes, or a zone: simulated machines stop, and real ones are imitated'),
	pick: pick.describe('Chooses nodes, or a pod'),
	measure: fields({
		as: variable,
		on: name,
		resource: name.optional().describe('cpu by default'),
		percent: z.number().positive(),
	}).describe('Names a share of a node’s free room'),
	explain: onPods({}).describe('Shows the scheduler’s filters and scores for one of these pods'),
	ask: fields({question: text, answer: text}),
	wait: field.durationOr(recovery).describe('A duration, or "recovery" for the subject to be whole again'),
	challenge,
};

const number = whole.optional().describe('The handout’s step that starts here, for --start-at');

export const narrationFields = {
	number,
	title: text.optional(),
	say: text.optional(),
	note: text.optional().describe('Where the safe command differs from the handout’s'),
	highlight: oneOrMore(name).optional().describe('The manifest’s fields to open on: tolerations, or spec.replicas'),
};

const stepFields = {
	...narrationFields,
	...z.object(actionFields).partial().shape,
	refused: name.optional().describe('The action must be refused, with these words in the message'),
	expect: oneOrMore(expectation).optional().describe('Checkpoints, awaited together after the action'),
	fastForward: flag.describe('On a simulated cluster, skips the wait for the checkpoints'),
};

export const step = fields(stepFields, ['include', 'repeat']).meta({id: 'step'});

export const includeStep = fields({
	include: z.union([
		name,
		fields({
			scenario: name.describe('A scenario’s name, or a path'),
			number,
			set: z.record(variable, field.value).optional(),
			keep: flag.describe('Leaves what it made for the steps that follow'),
		}),
	]),
});

export const repeatStep = <Steps extends z.ZodType>(steps: Steps) =>
	fields({repeat: fields({times: whole.min(1), steps})});

export const anyRepeatStep = repeatStep(z.array(z.unknown()).min(1));

export type Step = z.infer<typeof step>;
export type Deploy = z.infer<typeof deploy>;
export type Choice = z.infer<typeof pick>;
export type Drain = z.infer<typeof drain>;
