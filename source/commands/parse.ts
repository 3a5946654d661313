import meow, {type AnyFlags} from 'meow';
import packageJson from '../../package.json' with {type: 'json'};
import {InputError} from '../base/errors.ts';
import {suggestion} from '../base/spelling.ts';
import type {Command, Flag, Flags, Invocation} from './command.ts';
import {namespaceFlags, outputFlags, sourceFlags} from './flags.ts';

export const generalFlags = {
	help: {short: 'h', description: 'Show this help'},
	version: {description: 'Show the version'},
} as const satisfies Flags;

export const {version} = packageJson;

export const flagName = (name: string): string =>
	`--${name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** Joins each flag to its value. The parser would drop a missing one, and `--context $UNSET` would mean the default. */
function withValuesAttached(argv: readonly string[], flags: Flags): string[] {
	const rest = argv.map((word) => word.replace(/^-o(?=[a-z])/, '-o='));
	const attached: string[] = [];
	for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
		const [spelling, ...inline] = word.split('=');
		const [name, flag] =
			Object.entries(flags).find(([name, {short}]) => spelling === flagName(name) || spelling === `-${short}`) ?? [];
		if (name && flag?.value) {
			const value = inline.length > 0 ? inline.join('=') : rest.shift();
			if (!value || (inline.length === 0 && /^-\D/.test(value))) {
				throw new InputError(`${flagName(name)} needs a value: ${flagName(name)} ${flag.value}.`);
			}

			attached.push(`${flagName(name)}=${value}`);
		} else {
			attached.push(word);
		}
	}

	return attached;
}

function parse(argv: readonly string[], flags: Flags) {
	// Every flag with a value is read as a list, so that a repeated one gets our message and exit code.
	const definitions = Object.entries(flags).map(([name, {value, short}]) => [
		name,
		{type: value ? 'string' : 'boolean', isMultiple: Boolean(value), ...(short && {shortFlag: short})},
	]);
	return meow({
		importMeta: import.meta,
		pkg: {name: packageJson.name, version},
		argv: withValuesAttached(argv, flags),
		flags: Object.fromEntries(definitions) as AnyFlags,
		autoHelp: false,
		autoVersion: false,
	});
}

/** The first word that is neither a flag nor the value of one. Shared flags may come before the command. */
export const commandNameIn = (argv: readonly string[]): string | undefined =>
	parse(argv, {...generalFlags, ...sourceFlags, ...outputFlags, ...namespaceFlags, yes: {short: 'y', description: ''}})
		.input[0];

function valueFor(name: string, flag: Flag, parsed: unknown): unknown {
	if (!flag.value) {
		return parsed;
	}

	const values = (parsed ?? []) as string[];
	if (values.length > 1 && !flag.isMultiple) {
		throw new InputError(`${flagName(name)} was given more than once: ${values.join(', ')}.`, 'Keep one.');
	}

	const wrong = values.find((value) => flag.choices && !flag.choices.includes(value));
	if (wrong !== undefined) {
		throw new InputError(`${flagName(name)} cannot be "${wrong}".`, `Use one of: ${flag.choices?.join(', ')}.`);
	}

	return flag.isMultiple ? values : values[0];
}

type Parsed = Omit<Invocation, 'signal'> | 'help' | 'version';

/** `name` is undefined when the command was not named. */
export function parseCommandLine(argv: readonly string[], command: Command, name: string | undefined): Parsed {
	const known = {...command.flags, ...generalFlags};
	const {input: words, flags} = parse(argv, known);
	if (flags.help === true || flags.version === true) {
		return flags.help ? 'help' : 'version';
	}

	const seeHelp = `See "kubedrill ${name ? `${name} ` : ''}--help".`;
	const unknown = Object.keys(flags).find((flag) => !Object.hasOwn(known, flag));
	if (unknown !== undefined) {
		const typed = unknown.length === 1 ? `-${unknown}` : flagName(unknown);
		const names = Object.keys(known).map((flag) => flagName(flag));
		throw new InputError(`Unknown flag ${typed}.`, suggestion(typed, names, seeHelp));
	}

	const input = words.slice(name ? 1 : 0);
	const [fewest, most] = command.arguments ?? [0, 0];
	if (input.length < fewest || input.length > most) {
		const problem = input.length < fewest ? 'An argument is missing.' : `Unexpected argument "${input[most]}".`;
		throw new InputError(problem, `Usage: ${command.usage.map((form) => `kubedrill ${form}`).join('\n       ')}`);
	}

	const values = Object.entries(command.flags).map(([name, flag]) => [name, valueFor(name, flag, flags[name])]);
	return {input, flags: Object.fromEntries(values) as Invocation['flags']};
}
