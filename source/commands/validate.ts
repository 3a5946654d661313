import {InputError} from '../base/errors.ts';
import {formatMistake, ScenarioError, type Mistake} from '../scenario/errors.ts';
import {loadScenario} from '../scenario/load.ts';
import {defineCommand} from './command.ts';
import {outputFlags} from './flags.ts';
import {printResult} from './output.ts';
import {catalogFlags} from './scenario-flags.ts';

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

		// A file that cannot be parsed has one mistake, and its message may start with the place.
		const [, name = file, line = 1, column = 1, message = error.message] =
			/^(.*?):(\d+):(\d+): (.*)$/s.exec(error.message) ?? [];
		return [{file: name, line: Number(line), column: Number(column), message: `${message} ${error.hint ?? ''}`.trim()}];
	}
}

export default defineCommand({
	usage: ['validate FILE...'],
	description: 'Reports every mistake in scenario files, with its line and column. It needs no cluster.',
	flags: {scenarios: catalogFlags.scenarios, ...outputFlags},
	examples: ['validate my-drill.yaml', 'validate scenarios/*.yaml -o json'],
	arguments: [1, Infinity],
	async run({input, flags}) {
		const files = await Promise.all(
			input.map(async (file) => {
				const mistakes = await mistakesIn(file, flags.scenarios);
				return {file, valid: mistakes.length === 0, mistakes};
			}),
		);
		printResult(flags.output, {files}, () =>
			files.flatMap(({file, valid, mistakes}) =>
				valid ? `${file}: valid` : mistakes.map((each) => formatMistake(each)),
			),
		);
		return files.every(({valid}) => valid) ? 0 : 2;
	},
});
