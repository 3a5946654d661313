import {InputError} from '../base/errors.ts';
import {ScenarioError, type Mistake} from '../scenario/errors.ts';
import {loadScenario} from '../scenario/load.ts';
import {words} from '../words/commands/scenarios.ts';
import {ParseError} from '../files/parse-error.ts';
import {complaintText, mistakeLine} from '../report/scenario/mistakes.ts';
import {defineCommand} from './command.ts';
import {catalogFlags, outputFlags} from './flags.ts';
import {printResult} from './output.ts';

async function mistakesIn(file: string, folder: string | undefined): Promise<readonly Mistake[]> {
	try {
		await loadScenario(file, {folder});
		return [];
	} catch (error) {
		if (!(error instanceof InputError)) {
			throw error;
		}

		if (error instanceof ScenarioError) {
			return error.mistakes;
		}

		return error instanceof ParseError
			? [{file: error.file, line: error.line, column: error.column, text: error.problem, hint: error.hint}]
			: [{file, line: 1, column: 1, text: error.text, hint: error.hint}];
	}
}

export default defineCommand({
	usage: ['validate FILE...'],
	description: words.validate,
	flags: {scenarios: catalogFlags.scenarios, ...outputFlags},
	examples: ['validate my-drill.yaml', 'validate scenarios/*.yaml -o json'],
	arguments: [1, Infinity],
	async run({input, flags}) {
		const check = async (file: string) => ({file, mistakes: await mistakesIn(file, flags.scenarios)});
		const files = await Promise.all(input.map(async (file) => check(file)));
		const json = files.map(({file, mistakes}) => ({
			file,
			valid: mistakes.length === 0,
			mistakes: mistakes.map(({text, hint, ...place}) => ({...place, message: complaintText({text, hint}, 'en')})),
		}));
		const lines = files.flatMap(({file, mistakes}) =>
			mistakes.length > 0 ? mistakes.map((each) => mistakeLine(each)) : words.valid(file),
		);
		printResult(flags.output, {files: json}, () => lines);
		return json.every(({valid}) => valid) ? 0 : 2;
	},
});
