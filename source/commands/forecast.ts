import {pickBy, uniqBy} from 'es-toolkit';
import {InputError} from '../base/errors.ts';
import {nearestWord} from '../base/spelling.ts';
import {words} from '../words/commands/forecast.ts';
import {words as usage} from '../words/commands/usage.ts';
import {defineCommand, type Flags} from './command.ts';
import {outputFlags, sourceFlags} from './flags.ts';
import {apply, drain, outage, taint} from './forecast-actions.ts';
import type {Form} from './forecast-form.ts';
import resize from './forecast-resize.ts';
import upgrade from './forecast-upgrade.ts';
import {flagName} from './parse.ts';

const forms = new Map<string, Form>([
	['drain', drain],
	['taint', taint],
	['outage', outage],
	['apply', apply],
	['upgrade', upgrade],
	['resize', resize],
]);

/** The first form that takes a flag describes it. */
const ownFlags: Flags = Object.fromEntries(
	uniqBy(
		[...forms.values()].flatMap(({flags}) => Object.entries(flags)),
		([name]) => name,
	),
);

const isGiven = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value));

export default defineCommand({
	usage: [...forms.values()].map((form) => form.usage),
	description: words.forecast,
	arguments: [1, Infinity],
	flags: {...ownFlags, ...sourceFlags, ...outputFlags},
	forms,
	examples: [...forms.values()].map(({example}) => example),
	async run({input: [word = '', ...input], flags, signal}) {
		const form = forms.get(word);
		if (!form) {
			const names = [...forms.keys()];
			const hint = usage.didYouMean(nearestWord(word, names)) ?? usage.useOneOf(names.join(', '));
			throw new InputError(words.noForm(word), hint);
		}

		const stray = Object.keys(pickBy(flags, isGiven)).find((name) => name in ownFlags && !(name in form.flags));
		if (stray) {
			throw new InputError(words.strayFlag(flagName(stray), word), usage.seeHelp('kubedrill forecast'));
		}

		return form.run({input, flags, signal});
	},
});
