import {attempt} from 'es-toolkit';
import * as z from 'zod';
import {InputError} from '../../base/errors.ts';
import {message} from '../../base/message.ts';
import {nameOf, readText} from '../../files/text.ts';
import {verdicts} from '../../forecast/verdict.ts';

const mostMegabytes = 256;

const texts = z.array(z.string());
const verdict = z.enum(verdicts);

/** Only what every release has printed is required. A cause may be one that this release does not have. */
const schema = z.object({
	verdict,
	nodes: z.array(z.object({name: z.string()})),
	findings: z.array(
		z.object({
			cause: z.string(),
			verdict,
			workload: z
				.string()
				.nullish()
				.transform((id) => id ?? ''),
			budgets: texts,
			text: z.string(),
			nodes: texts,
			zones: texts,
			notes: texts.nullish(),
			status: z.string().nullish(),
		}),
	),
});

export type Baseline = z.infer<typeof schema>;

/** What `audit -o json` printed. */
export async function readBaseline(path: string): Promise<Baseline> {
	const text = await readText(path, mostMegabytes);
	if (text.trim() === '') {
		throw new InputError(message('baseline-empty', nameOf(path)));
	}

	const [, value] = attempt((): unknown => JSON.parse(text));
	const {data, error} = schema.safeParse(value);
	if (!data) {
		throw new InputError(message('not-a-baseline', nameOf(path), error.issues[0]?.path.join('.')));
	}

	return data;
}
