import {tableLines} from '../report/columns.ts';
import {listScenarios} from '../scenario/catalog.ts';
import {defineCommand} from './command.ts';
import {outputFlags} from './flags.ts';
import {printResult} from './output.ts';
import {catalogFlags, languageFrom} from './scenario-flags.ts';

export default defineCommand({
	usage: ['scenarios [FOLDER]'],
	description: 'Lists the built-in scenarios, and those in ./scenarios or in the folder given.',
	flags: {...catalogFlags, ...outputFlags},
	examples: ['scenarios', 'scenarios --lang fr', 'scenarios drills/ -o json'],
	arguments: [0, 1],
	async run({input: [folder], flags}) {
		const entries = await listScenarios({folder: folder ?? flags.scenarios, language: languageFrom(flags)});
		const scenarios = entries.map(({isBuiltIn, problem, ...entry}) => ({...entry, builtIn: isBuiltIn, problem}));
		printResult(flags.output, {scenarios}, () =>
			tableLines([
				['NAME', 'TITLE'],
				...entries.map(({name, title, path, isBuiltIn, problem}) => [
					name,
					problem ?? (isBuiltIn ? title : `${title} (${path})`),
				]),
			]),
		);
		return 0;
	},
});
