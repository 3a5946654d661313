import {z} from 'zod';
import {message, type Sayable} from '../base/message.ts';
import {nameOf, readText} from '../files/text.ts';
import {causeNames} from '../forecast/causes.ts';
import type {Plan} from '../plan/plan.ts';
import {verdicts} from '../forecast/verdict.ts';
import {InputError, messageOf} from '../base/errors.ts';

const format = 'kubedrill-plan';
const version = 3;
const mostMegabytes = 32;

const texts = z.array(z.string());
const seconds = z.number().nonnegative();
const requirement = z.strictObject({key: z.string(), operator: z.string(), values: texts.optional()});

/** The first plans had only a fix's title and commands. */
const fix = z.object({
	title: z.string(),
	commands: texts,
	patches: z
		.array(
			z.object({
				apiVersion: z.string(),
				kind: z.string(),
				metadata: z.object({namespace: z.string(), name: z.string()}).partial(),
				spec: z.unknown().optional(),
				$patch: z.literal('delete').optional(),
			}),
		)
		.default([]),
	costs: texts.default([]),
	revertedBy: z
		.array(z.object({tool: z.enum(['Argo CD', 'Flux', 'Helm']), name: z.string(), object: z.string()}))
		.default([]),
});

const cause = z.enum(causeNames);
const grounds = z.object({reason: z.string(), owner: z.string(), expires: z.string()});

const downtime = z.object({
	workload: z.string(),
	node: z.string(),
	seconds: seconds.optional(),
	staysDown: z.boolean().optional(),
});

const planSchema = z.object({
	waves: z.array(texts.min(1)),
	blocked: z.array(
		z.object({
			name: z.string(),
			verdict: z.enum(verdicts),
			reason: z.string(),
			reasons: texts.optional(),
			fixes: z.array(fix),
		}),
	),
	drain: z
		.strictObject({
			ignoreDaemonsets: z.boolean(),
			deleteEmptydirData: z.boolean(),
			force: z.boolean(),
			surge: z.boolean(),
			accept: texts,
			disableEviction: z.boolean(),
			podSelector: z.strictObject({matchExpressions: z.array(requirement)}),
			gracePeriodSeconds: seconds,
			skipWaitForDeleteSeconds: seconds,
			timeout: seconds,
		})
		.partial(),
	accept: texts,
	acceptances: z.array(grounds.extend({cause: cause.optional(), workload: z.string().optional()})).optional(),
	accepted: z.array(z.object({cause, workload: z.string(), text: z.string(), ...grounds.partial().shape})),
	down: z.array(downtime).default([]),
	warnings: texts,
	seconds,
	uids: z.record(z.string(), z.string()),
	upgrade: z
		.object({
			until: z.partialRecord(z.enum(['kubelet', 'os', 'kernel']), z.string().min(1)),
			nodes: texts,
			since: z.number(),
		})
		.optional(),
});

/** A release that does not know of all that a plan holds must refuse it, and may run any other. */
function versionFor({drain, upgrade, acceptances}: Plan): number {
	if (acceptances) {
		return version;
	}

	return drain.surge || upgrade ? 2 : 1;
}

/** What `--save` writes, as JSON. It holds no command: a file from someone else runs nothing. */
export const planFileOf = ({suggestion, ...plan}: Plan, cluster: string, now: number) => ({
	format,
	version: versionFor(plan),
	cluster,
	savedAt: new Date(now).toISOString(),
	...plan,
	// Such a release refuses a drain flag that it does not know, even one that is off.
	drain: {...plan.drain, surge: plan.drain.surge || undefined},
});

function parse(text: string, name: Sayable): unknown {
	try {
		return JSON.parse(text);
	} catch (error) {
		throw new InputError(message('plan-file-unreadable', name, messageOf(error)));
	}
}

export async function readPlanFile(path: string): Promise<Plan> {
	const name = nameOf(path);
	const value = parse(await readText(path, mostMegabytes), name);
	const header = z.object({format: z.literal(format), version: z.number()}).safeParse(value);
	if (!header.success) {
		throw new InputError(message('not-a-plan-file', name));
	}

	if (header.data.version > version) {
		throw new InputError(message('plan-file-too-new', name, header.data.version, version));
	}

	const {data: plan, error} = planSchema.safeParse(value);
	if (!plan) {
		throw new InputError(message('plan-file-damaged', name, error.issues[0]?.path.join('.') ?? ''));
	}

	// Such a node was never forecast, and without its UID it would pass for one that has been replaced.
	const unplanned = new Map(Object.entries(plan.uids));
	const stray = plan.waves.flat().find((node) => !unplanned.delete(node));
	if (stray !== undefined) {
		throw new InputError(
			message(Object.hasOwn(plan.uids, stray) ? 'node-planned-twice' : 'node-not-planned', name, stray),
		);
	}

	return plan;
}
