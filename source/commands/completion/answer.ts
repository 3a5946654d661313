// Answers a shell, or kubectl, in Cobra's protocol: a line for each candidate, then `:` and what to do about files.
import {homedir} from 'node:os';
import process from 'node:process';
import {parseArgs} from 'node:util';
import {omitBy} from 'es-toolkit/object';
import {unique} from '../../base/collections.ts';
import {words as usage} from '../../words/commands/usage.ts';
import type {Command, Flag, Flags} from '../command.ts';
import {sourceFlags} from '../flags.ts';
import {commands} from '../index.ts';
import {commandNameIn, flagName, generalFlags} from '../parse.ts';
import {namesFor, type Typed} from './names.ts';

type Candidate = readonly [value: string, description?: string];
type Answer = {readonly candidates: readonly Candidate[]; readonly placeholders?: readonly string[]};

/** Stands for the word being typed. No argument can hold it. */
const cursor = '\0';

/** Names come from clusters and files, and some of kubectl's scripts evaluate what they are given. */
const isPlain = (name: string) => /^[\p{L}\p{N}_\-][\p{L}\p{M}\p{N} _.:@\/=+,%\-]*$/v.test(name);

/** Reads a line that is unfinished, and may be wrong. */
function read(args: readonly string[], flags: Flags) {
	const entries = Object.entries(flags).map(([name, flag]) => ({name, flag, long: flagName(name).slice(2)}));
	const options = Object.fromEntries(
		entries.map(({long, flag: {value, short}}) => [
			long,
			{type: value ? 'string' : 'boolean', multiple: true, ...(short && {short})} as const,
		]),
	);
	const {values, positionals} = parseArgs({args: [...args], options, strict: false});
	const given = (long: string) => (values[long] ?? []) as Array<string | true>;
	const typed = entries.map(({name, flag, long}) => {
		const all = given(long)
			.filter((value) => value !== cursor)
			.map((value) => meaningOf(flag, value));
		return [name, flag.isMultiple ? all : all.at(-1)];
	});
	const open = entries.find(({long}) => given(long).includes(cursor));
	return {typed: Object.fromEntries(typed) as Typed, positionals, open};
}

function meaningOf(flag: Flag, value: string | true): string | boolean {
	if (value === true || (!flag.value && ['true', 'false'].includes(value))) {
		return value !== 'false';
	}

	return value.replace(/^=/, '').replace(/^~(?=\/)/, () => homedir());
}

/** What the usage lines allow after these arguments: words as they are typed, and placeholders in capitals. */
function expectedAfter(input: readonly string[], {usage: lines}: Command): string[] {
	return lines.flatMap((line) => {
		const [withoutFlags = ''] = line.replaceAll(/[[\]]/g, '').split(/[ |]-/);
		const slots = withoutFlags.split(' ').slice(1);
		const fits = input.every((word, index) => !/^[a-z]/.test(slots[index] ?? '') || slots[index] === word);
		const slot = slots.find((slot, index) => index === input.length || slot.endsWith('...'));
		return fits && slot ? slot.replace('...', '').split('|') : [];
	});
}

function flagsAfter([word = '']: readonly string[], {flags, forms}: Command): Flags {
	const form = forms?.get(word);
	const belongsToForm = (name: string) => [...(forms?.values() ?? [])].some((other) => name in other.flags);
	return {...omitBy(flags, (_, name) => Boolean(form) && belongsToForm(name)), ...form?.flags, ...generalFlags};
}

async function named(keys: readonly string[], typed: Typed): Promise<Candidate[]> {
	const find = keys.map((key) => namesFor.get(key)).find(Boolean);
	const names = (await find?.(typed).catch(() => undefined)) ?? [];
	return unique(names).map((name) => [name]);
}

async function answerFor(before: readonly string[], word: string): Promise<Answer> {
	const name = commandNameIn([...before.filter((each) => each !== 'help'), cursor]);
	const isNamed = name !== undefined && name !== cursor;
	const {default: command} = await commands.get(isNamed ? name : 'console')!.load();
	const [attached = ''] = /^-[^=]*=/.exec(word) ?? [];
	const last = attached.replace(/^(-\w)=/, '$1') + cursor;
	const {typed, positionals, open} = read([...before, last], {...sourceFlags, ...command.flags, ...generalFlags});
	if (open) {
		const {choices, variants, value = ''} = open.flag;
		const fixed = (choices ?? variants)?.map((choice): Candidate => [choice]);
		return {candidates: fixed ?? (await named([open.name, value], typed)), placeholders: value.split('|')};
	}

	const input = positionals.slice(1, -1);
	if (word.startsWith('-')) {
		const flags = Object.entries(attached ? {} : flagsAfter(input, command));
		return {candidates: flags.map(([name, {description}]) => [flagName(name), description])};
	}

	if (!isNamed) {
		return {candidates: Object.entries(usage.summaries)};
	}

	const expected = unique(expectedAfter(input, command));
	const literals = expected.filter((each) => /^[a-z]/.test(each)).map((each): Candidate => [each]);
	const keys = expected.flatMap((each) => (/^[A-Z]/.test(each) ? [`${name} ${each}`, each] : []));
	const names = await named(keys, typed);
	return {candidates: [...literals, ...names.filter(([each]) => !input.includes(each))], placeholders: expected};
}

function directiveFor({placeholders = []}: Answer): number {
	const [files, nothing, folders] = [0, 4, 16];
	const otherwise = placeholders.includes('FOLDER') ? folders : nothing;
	return placeholders.includes('FILE') ? files : otherwise;
}

/** `words` follow the program's name, and end with the one being typed. Whatever goes wrong, it offers nothing. */
export async function complete(words: readonly string[]): Promise<number> {
	const word = words.at(-1) ?? '';
	const answer = await answerFor(words.slice(0, -1), word).catch((): Answer => ({candidates: []}));
	const start = word.replace(/^-[^=]*=/, '');
	const offered = answer.candidates.filter(([value]) => value.startsWith(start) && isPlain(value));
	process.stdout.write([...offered.map((each) => each.join('\t')), `:${directiveFor(answer)}\n`].join('\n'));
	return 0;
}
