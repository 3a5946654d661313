import {z} from 'zod';
import {nameOf, readText} from '../files/text.ts';
import {causeNames} from '../forecast/causes.ts';
import type {Plan} from '../plan/plan.ts';
import {verdicts} from '../forecast/verdict.ts';
import {InputError, messageOf} from '../base/errors.ts';

const format = 'kubedrill-plan';
const version = 1;
const mostMegabytes = 32;

const texts = z.array(z.string());
const seconds = z.number().nonnegative();
const requirement = z.strictObject({key: z.string(), operator: z.string(), values: texts.optional()});

const planSchema = z.object({
	waves: z
		.array(texts.min(1))
		.refine((waves) => new Set(waves.flat()).size === waves.flat().length, 'a node is in two waves'),
	blocked: z.array(
		z.object({
			name: z.string(),
			verdict: z.enum(verdicts),
			reason: z.string(),
			fixes: z.array(z.object({title: z.string(), commands: texts})),
		}),
	),
	drain: z
		.strictObject({
			ignoreDaemonsets: z.boolean(),
			deleteEmptydirData: z.boolean(),
			force: z.boolean(),
			disableEviction: z.boolean(),
			podSelector: z.strictObject({matchExpressions: z.array(requirement)}),
			gracePeriodSeconds: seconds,
			skipWaitForDeleteSeconds: seconds,
			timeout: seconds,
		})
		.partial(),
	accept: texts,
	accepted: z.array(z.object({cause: z.enum(causeNames), workload: z.string(), text: z.string()})),
	warnings: texts,
	seconds,
	uids: z.record(z.string(), z.string()),
});

/** What `--save` writes. It holds no command: a file from someone else runs nothing. */
export const planFileOf = (plan: Plan, cluster: string, now: number): string =>
	`${JSON.stringify({format, version, cluster, savedAt: new Date(now).toISOString(), ...plan}, undefined, 2)}\n`;

export async function readPlanFile(path: string): Promise<Plan> {
	const text = await readText(path, mostMegabytes);
	const hint = 'Make one with "kubedrill plan --save FILE".';
	let value: unknown;
	try {
		value = JSON.parse(text);
	} catch (error) {
		throw new InputError(`${nameOf(path)} is not a saved plan: ${messageOf(error)}`, hint);
	}

	const header = z.object({format: z.literal(format), version: z.number()}).safeParse(value);
	if (!header.success) {
		throw new InputError(`${nameOf(path)} is not a saved plan.`, hint);
	}

	if (header.data.version > version) {
		const message = `${nameOf(path)} has format version ${header.data.version}, and this kubedrill reads up to ${version}.`;
		throw new InputError(message, 'Upgrade kubedrill.');
	}

	const plan = planSchema.safeParse(value);
	if (!plan.success) {
		const [issue] = plan.error.issues;
		throw new InputError(`${nameOf(path)}: ${issue?.path.join('.')}: ${issue?.message}.`, hint);
	}

	return plan.data;
}
