import * as z from 'zod';
import {isPattern} from '../audit/gate/acceptances.ts';
import {message} from '../base/message.ts';
import {causeNames} from '../forecast/causes.ts';
import {fields, oneOrMore} from '../scenario/schema/fields.ts';
import {saying} from '../scenario/schema/mistakes.ts';
import {jsonSchemaOf} from './data-files.ts';

export const formatVersion = 1;

const text = z.string().trim().min(1);

const moment = z.union([z.iso.date(), z.iso.datetime({offset: true, local: true})]);

const expiry = z.string().refine((given) => moment.safeParse(given).success, saying(message('accept-bad-date')));

const workload = text.refine(
	(given) => isPattern(given) || /^[^\s*/]+(?:\/[^\s*/]+){0,2}$/.test(given),
	saying(message('accept-bad-workload')),
);

export const entrySchema = fields({
	workload: oneOrMore(workload).optional().describe('shop/Deployment/web, shop/web, shop/* or shop/Job/report-*'),
	namespace: text.optional().describe('Where the workload is. Alone, it stands for NAMESPACE/*.'),
	cause: oneOrMore(z.enum(causeNames)).optional().describe('With a workload, only this risk of it'),
	reason: text.describe('Why the risk is bearable'),
	owner: text.describe('Who answers for it'),
	expires: expiry.describe('The last day on which it holds, as 2030-01-31'),
}).refine((entry) => entry.workload ?? entry.namespace ?? entry.cause, saying(message('accept-names-nothing')));

export const headerSchema = fields({
	$schema: z.string().optional(),
	version: z.literal(formatVersion).optional(),
	accept: z.array(entrySchema).nullish(),
});

export const acceptJsonSchema = (): unknown => jsonSchemaOf(headerSchema, 'kubedrill accepted risks');
