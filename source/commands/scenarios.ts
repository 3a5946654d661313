import {message} from '../base/message.ts';
import {listScenarios} from '../scenario/catalog.ts';
import {table} from '../report/blocks.ts';
import {words} from '../words/commands/scenarios.ts';
import {locale} from '../words/language.ts';
import {say} from '../words/say.ts';
import {defineCommand} from './command.ts';
import {catalogFlags, outputFlags} from './flags.ts';
import {printResult} from './output.ts';

export default defineCommand({
	usage: ['scenarios [FOLDER]'],
	description: words.scenarios,
	flags: {...catalogFlags, ...outputFlags},
	examples: ['scenarios', 'scenarios --lang fr', 'scenarios drills/ -o json'],
	arguments: [0, 1],
	async run({input: [folder], flags}) {
		const entries = await listScenarios({folder: folder ?? flags.scenarios, language: locale.language});
		const scenarios = entries.map(({isBuiltIn, isChallenge = false, isAimable = false, problem, ...entry}) => ({
			...entry,
			builtIn: isBuiltIn,
			challenge: isChallenge,
			takesWorkload: isAimable,
			problem,
		}));
		const rows = entries.map(({name, title, path, isBuiltIn, isChallenge, problem}) => {
			const placed = isBuiltIn ? title : `${title} (${path})`;
			return [name, say(problem ?? (isChallenge ? message('challenge-named', placed) : placed))];
		});
		printResult(flags.output, {scenarios}, () => [table(words.columns, rows)]);
		return 0;
	},
});
