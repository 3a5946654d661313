import * as z from 'zod';
import type {Operator} from '../api/operators.ts';
import {message} from '../base/message.ts';
import {fields, flag, oneOrMore} from '../scenario/schema/fields.ts';
import {saying} from '../scenario/schema/mistakes.ts';
import {jsonSchemaOf, labelKey, labelValue, name, selector} from './data-files.ts';

export const formatVersion = 1;

const seconds = z.number().min(0).default(10).describe('How long it takes');
const onEviction = fields({webhook: name.describe('The webhook that hears of evictions'), seconds});

const owner = fields({
	group: name.refine((text) => !text.includes('/'), saying(message('operators-group'))),
	kind: name,
	replaces: z
		.enum(['at-once', 'once-gone', 'never'])
		.optional()
		.describe('When it replaces a pod. Leave it out for a kind that owns only workloads or budgets.'),
	keeps: z.enum(['name', 'node']).optional().describe('What the new pod takes over'),
});

const set = fields({
	owner: name
		.refine((text) => /^[A-Za-z\d]+\.[a-z\d.-]+$/.test(text), saying(message('operators-owner')))
		.optional()
		.describe('The pods’ controller, as Kind.group'),
	selector: selector.optional().describe('The pods’ labels, as for kubectl -l'),
	groupBy: labelKey.optional().describe('The label that tells one set from another. By default, the workload does.'),
	switchover: fields({
		labels: z.array(labelKey).min(1).describe('The labels that hold a pod’s role'),
		primary: labelValue,
		replica: labelValue,
		onCordon: z.enum(['at-once', 'once-all-ready', 'if-node-unfit', 'never']),
		taints: z.array(labelKey).optional().describe('Taints that count as a cordon'),
		failsOverAlone: flag.describe('A lost primary is replaced even while the operator is down'),
		seconds,
	}).optional(),
	releasesBudget: fields({
		driver: name.optional().describe('The CSI driver whose volumes must leave the node first'),
		seconds,
	}).optional(),
	rollsOnEviction: onEviction.optional(),
	migratesOnEviction: onEviction.optional(),
	oneDomain: fields({topologyKey: labelKey}).optional(),
	settles: fields({seconds}).optional(),
	quorum: flag,
}).refine((each) => each.owner ?? each.selector, saying(message('entry-missing', 'selector')));

export const operatorSchema = fields({
	$schema: z.string().optional(),
	version: z.literal(formatVersion),
	name,
	sources: z.array(name).optional().describe('What this file was checked against'),
	runsAs: oneOrMore(selector).optional().describe('The operator’s own pods. While none is ready, it does nothing.'),
	marks: selector.optional().describe('The labels of the budgets and workloads that it manages without owning them'),
	owners: z.array(owner).optional(),
	sets: z.array(set).optional(),
}) satisfies z.ZodType<Operator>;

export const operatorJsonSchema = (): unknown => jsonSchemaOf(operatorSchema, 'kubedrill operator');
