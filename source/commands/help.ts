import {section, table, type Blocks} from '../report/blocks.ts';
import {words} from '../words/commands/usage.ts';
import type {Command} from './command.ts';
import {flagName, generalFlags, usageOf, withPlaceholders} from './parse.ts';

/** The help of one command, with the list of the others if it is the program's own. */
export function helpLines(command: Command, isMain: boolean): Blocks {
	const flags = Object.entries({...command.flags, ...generalFlags} as Command['flags']).map(([name, flag]) => [
		`${flag.short ? `-${flag.short},` : '   '} ${flagName(name)} ${withPlaceholders(flag.value ?? '')}`,
		flag.description,
	]);
	const others = Object.entries(words.summaries).filter(([name]) => name !== 'console');
	const examples = command.examples.map((example) => `kubedrill ${example}`.trim());
	return [
		command.description,
		section(words.usage, usageOf(command)),
		isMain && section(words.commands, [table([], others, true)]),
		section(words.flags, [table([], flags, true)]),
		section(words.examples, examples),
		section(words.exitCodes, words.exitCodeLines),
	];
}
