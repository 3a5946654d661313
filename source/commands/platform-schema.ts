import * as z from 'zod';
import {parseDuration} from '../base/duration.ts';
import {message} from '../base/message.ts';
import {fields, flag, whole} from '../scenario/schema/fields.ts';
import {exampleMark, saying} from '../scenario/schema/mistakes.ts';
import {isAmount} from '../upgrade/platforms/pace.ts';
import type {Platform} from '../upgrade/platforms/platform.ts';
import {jsonSchemaOf, labelKey, name, parsedBy, selector} from './data-files.ts';

export const formatVersion = 1;

const duration = parsedBy(parseDuration, z.string(`${exampleMark}90s`));

const amount = z
	.union([z.number(), z.string()])
	.refine((given) => isAmount(String(given)), saying(message('platform-amount')));

const prose = fields({en: name, fr: name.optional()});

const recognise = fields({
	selector: selector.optional().describe('The node’s labels, as for kubectl -l'),
	annotation: labelKey.optional().describe('An annotation that the node has'),
	osImage: name.optional().describe('How the node’s OS image starts'),
	daemonSet: name.optional().describe('A word in the name of a DaemonSet that has a pod on the node'),
	rank: whole.optional().describe('Where several platforms know a node, the highest takes it'),
}).refine(
	(signs) => signs.selector ?? signs.annotation ?? signs.osImage ?? signs.daemonSet,
	saying(message('entry-missing', 'selector')),
);

const drain = fields({
	timeout: duration.optional().describe('For each node. Without one, it waits for ever.'),
	onTimeout: z.enum(['fail', 'force', 'proceed', 'skip']).default('fail'),
	retryEvery: duration
		.refine((given) => /[1-9]/.test(given), saying(message('entry-small', 'retryEvery', 0, false)))
		.optional()
		.describe('Between tries of a refused eviction'),
	maxGrace: duration.optional().describe('No pod gets longer than this to stop'),
	barePods: z.enum(['evict', 'leave', 'refuse']).default('evict').describe('Pods without a controller'),
	leaves: selector.optional().describe('Other pods that are not evicted, and go down with the node'),
	untilEmpty: flag.describe('A pod that comes back to the node holds the drain'),
	blockers: z
		.record(z.string(), z.string())
		.optional()
		.describe('Annotations that hold a node, on one of its pods or on itself'),
});

const flags = fields({
	command: name.optional().describe('What the flags follow, with {pool} for the pool’s name'),
	maxSurge: name.optional().describe('With {value}'),
	maxUnavailable: name.optional().describe('With {value}'),
	drainTimeout: name.optional().describe('With {seconds} or {minutes}'),
	soak: name.optional().describe('With {seconds} or {minutes}'),
});

export const platformSchema = fields({
	$schema: z.string().optional(),
	version: z.literal(formatVersion),
	name,
	title: name.optional(),
	sources: z.array(name).optional().describe('What this file was checked against'),
	unconfirmed: z.array(name).optional().describe('The fields that no source bore out'),
	caveats: z.array(prose).optional().describe('What the play leaves out'),
	recognise: recognise.optional().describe('All that is given must hold of a node'),
	pool: fields({label: labelKey.optional(), annotation: labelKey.optional()})
		.optional()
		.describe('What holds the name of a node’s pool'),
	settingsFrom: z.literal('NodePool').optional().describe('The object, named as the pool, that holds its own settings'),
	method: z.enum(['replace', 'in-place']),
	maxSurge: amount.default(0).describe('Extra nodes: a count, or a share such as 10%, rounded up'),
	surgePerZone: whole.optional().describe('The surge is at least this many nodes for each zone'),
	maxUnavailable: amount.default(0).describe('A count, or a share such as 10%'),
	roundUnavailable: z.enum(['up', 'down']).optional().describe('Down by default'),
	atOnce: z
		.enum(['sum', 'unavailable'])
		.optional()
		.describe('How many nodes drain at once: by default, the surge and the unavailable together'),
	order: z.enum(['random', 'oldest', 'name']).default('random'),
	zoneByZone: flag.describe('A zone is finished before the next begins'),
	poolsAtOnce: flag.describe('Its pools are rolled side by side, and not in turn'),
	avoidsHeldNodes: flag.describe('A node is not touched while a shut budget or a blocker holds it'),
	countsNodesOut: flag.describe('Nodes that are out already count against maxUnavailable'),
	cordon: z.enum(['all', 'batch']).default('batch'),
	taint: labelKey.optional().describe('A NoSchedule taint that stands for the cordon'),
	softTaint: labelKey.optional().describe('A PreferNoSchedule taint that all the old nodes get at the start'),
	bootTime: duration.describe('Until a new or restarted node is ready'),
	pause: duration.optional().describe('From the end of a node’s drain until it goes down'),
	soak: duration.optional().describe('After each batch is back, before the next'),
	poolSoak: duration.optional().describe('The old nodes all stay for this long after the last drain'),
	drain: drain.prefault({}),
	flags: flags.optional().describe('How the platform itself takes each setting'),
	backOut: fields({stop: prose, commands: z.array(name).optional(), irreversible: prose.optional()})
		.optional()
		.describe('For a change ticket'),
}).refine(({method, poolSoak}) => method === 'replace' || poolSoak === undefined, {
	...saying(message('platform-pool-soak')),
	path: ['poolSoak'],
}) satisfies z.ZodType<Platform>;

export const platformJsonSchema = (): unknown => jsonSchemaOf(platformSchema, 'kubedrill platform');
