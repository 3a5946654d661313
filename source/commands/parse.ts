import meow, {type AnyFlags} from 'meow';
import packageJson from '../../package.json' with {type: 'json'};
import {InputError} from '../base/errors.ts';
import {nearestWord} from '../base/spelling.ts';
import {flagWords} from '../words/commands/flags.ts';
import {words} from '../words/commands/usage.ts';
import {languagePattern} from '../words/language.ts';
import type {Command, Flag, Flags, Invocation} from './command.ts';
import {namespaceFlags, outputFlags, sourceFlags, yesFlags} from './flags.ts';
import {refuseOverwrites} from './overwrites.ts';

export const generalFlags = {
	lang: {value: 'CODE', description: flagWords.lang},
	help: {short: 'h', description: flagWords.help},
	version: {description: flagWords.version},
} as const satisfies Flags;

export const {version} = packageJson;

export const flagName = (name: string): string =>
	`--${name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** Usage lines and flags are declared with English placeholders, such as `FILE`. */
export const withPlaceholders = (form: string): string =>
	form.replaceAll(/[A-Z]{2,}/g, (name) => words.placeholders.get(name) ?? name);

export const usageOf = ({usage}: Command): string[] =>
	usage.map((form) => `kubedrill ${withPlaceholders(form)}`.trim());

/** Joins each flag to its value. The parser would drop a missing one, and `--context $UNSET` would mean the default. */
function withValuesAttached(argv: readonly string[], flags: Flags): string[] {
	const rest = argv.map((word) => word.replace(/^-o(?=[a-z])|^-s(?=http)/, '$&='));
	const attached: string[] = [];
	for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
		const [spelling = '', inline] = word.split(/=(.*)/s);
		const isSpelt = ([name, {short}]: [string, Flag]) => [flagName(name), `--${name}`, `-${short}`].includes(spelling);
		const [name, flag] = Object.entries(flags).find((entry) => isSpelt(entry)) ?? [];
		if (name && flag?.value) {
			const value = inline ?? rest.shift();
			if (!value || (inline === undefined && /^-\D/.test(value))) {
				throw new InputError(words.needsValue(flagName(name), withPlaceholders(flag.value)));
			}

			attached.push(`${flagName(name)}=${value}`);
		} else if (name && inline !== undefined && inline !== 'true' && inline !== 'false') {
			// The parser would take it for false, and `--twin=1` would mean the live cluster.
			const variants = flag?.variants ?? [];
			if (!variants.includes(inline)) {
				throw new InputError(
					words.wrongChoice(flagName(name), inline),
					words.useOneOf([...variants, 'true', 'false'].join(', ')),
				);
			}

			attached.push(`${flagName(name)}=true`);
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
	parse(argv, {...generalFlags, ...sourceFlags, ...outputFlags, ...namespaceFlags, ...yesFlags}).input[0];

/** The parser knows a switch only as on or off. */
const variantIn = (argv: readonly string[], name: string, {variants}: Flag) =>
	variants?.find((variant) => argv.includes(`${flagName(name)}=${variant}`));

function valueFor(name: string, flag: Flag, parsed: unknown): unknown {
	if (!flag.value) {
		return parsed;
	}

	const values = (parsed ?? []) as string[];
	if (values.length > 1 && !flag.isMultiple) {
		const shown = values.map((value) => (flag.isSecret ? '…' : value));
		throw new InputError(words.repeated(flagName(name), shown.join(', ')), words.keepOne);
	}

	const wrong = values.find((value) => flag.choices && !flag.choices.includes(value));
	if (wrong !== undefined) {
		throw new InputError(words.wrongChoice(flagName(name), wrong), words.useOneOf(flag.choices?.join(', ') ?? ''));
	}

	return flag.isMultiple ? values : values[0];
}

/** `name` is undefined when the command was not named. */
export function parseCommandLine(argv: readonly string[], command: Command, name: string | undefined) {
	const known = {...command.flags, ...generalFlags};
	const {input: given, flags} = parse(argv, known);
	const language = valueFor('lang', generalFlags.lang, flags.lang);
	if (typeof language === 'string' && !languagePattern.test(language)) {
		throw new InputError(words.notLanguage(language), words.languageHint);
	}

	if (flags.help === true || flags.version === true) {
		return flags.help ? 'help' : 'version';
	}

	const seeHelp = words.seeHelp(name ? `kubedrill ${name}` : 'kubedrill');
	const unknown = Object.keys(flags).find((flag) => !Object.hasOwn(known, flag));
	if (unknown !== undefined) {
		const typed = unknown.length === 1 ? `-${unknown}` : flagName(unknown);
		const names = Object.keys(known).map((flag) => flagName(flag));
		throw new InputError(words.unknownFlag(typed), words.didYouMean(nearestWord(typed, names)) ?? seeHelp);
	}

	const input = given.slice(name ? 1 : 0);
	const [fewest, most] = command.arguments ?? [0, 0];
	if (input.length < fewest || input.length > most) {
		const problem = input.length < fewest ? words.missingArgument : words.unexpectedArgument(input[most] ?? '');
		throw new InputError(problem, words.usageIs + usageOf(command).join(`\n${' '.repeat(words.usageIs.length)}`));
	}

	const values = Object.entries(command.flags).map(([name, flag]) => [
		name,
		variantIn(argv, name, flag) ?? valueFor(name, flag, flags[name]),
	]);
	const chosen = Object.fromEntries(values) as Invocation['flags'];
	refuseOverwrites(command.flags, chosen, input);
	return {input, flags: chosen};
}
