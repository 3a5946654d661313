import {tableLines} from '../report/columns.ts';
import type {Command} from './command.ts';
import {commands} from './index.ts';
import {flagName, generalFlags} from './parse.ts';

const section = (title: string, lines: readonly string[]) => ['', title, ...lines.map((line) => `  ${line}`)];

const exitCodes = [
	'0 yes   1 no: a failed expectation, a refusal, a forecast that is not safe',
	'2 bad usage or input   3 cluster unreachable or access denied   130 interrupted',
];

/** The help of one command, with the list of the others if it is the program's own. */
export function helpLines(command: Command, isMain: boolean): string[] {
	const flags = Object.entries({...command.flags, ...generalFlags} as Command['flags']).map(([name, flag]) => [
		`${flag.short ? `-${flag.short},` : '   '} ${flagName(name)} ${flag.value ?? ''}`,
		flag.description,
	]);
	const others = [...commands].filter(([name]) => name !== 'console').map(([name, {summary}]) => [name, summary]);
	const invoke = (form: string) => `kubedrill ${form}`.trim();
	return [
		command.description,
		...section(
			'Usage',
			command.usage.map((form) => invoke(form)),
		),
		...(isMain ? section('Commands (each has its own --help)', tableLines(others)) : []),
		...section('Flags', tableLines(flags)),
		...section(
			'Examples',
			command.examples.map((example) => invoke(example)),
		),
		...section('Exit codes', exitCodes),
	];
}
