import {existsSync, readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {kebabCase} from 'es-toolkit';
import {commands} from '../../source/commands/index.ts';
import {generalFlags} from '../../source/commands/parse.ts';
import {causeNames} from '../../source/forecast/causes.ts';

const read = (file) => readFileSync(file, 'utf8');
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const proseOf = (file) => read(file).replaceAll(/^```.*?^```/gmsv, '');
const linksOf = (file) => matches(proseOf(file), /\]\(([^\s\)]+)\)/gv).filter((link) => !link.startsWith('https:'));
const anchorOf = (heading) =>
	heading
		.toLowerCase()
		.replaceAll(/[^\w \-]/gv, '')
		.replaceAll(' ', '-');

const pages = readdirSync('docs')
	.filter((name) => name.endsWith('.md'))
	.map((name) => `docs/${name}`);
const manual = ['readme.md', ...pages].map((file) => read(file)).join('\n');

const flagsByCommand = new Map(
	await Promise.all(
		[...commands].map(async ([name, {load}]) => {
			const {default: command} = await load();
			return [name, Object.keys({...command.flags, ...generalFlags}).map((flag) => `--${kebabCase(flag)}`)];
		}),
	),
);

function isBroken(file, link) {
	const [name, anchor] = link.split('#');
	const target = name === '' ? file : path.join(path.dirname(file), name);
	if (!existsSync(target)) {
		return true;
	}

	return anchor !== undefined && !matches(proseOf(target), /^#+ (.*)/gmv).some((text) => anchorOf(text) === anchor);
}

test('every link leads to a file, and to a heading in it', (t) => {
	const forContributors = ['test/support/readme.md', 'test/differential/readme.md', 'scripts/benchmark/readme.md'];
	const broken = ['readme.md', 'changelog.md', ...pages, ...forContributors].flatMap((file) =>
		linksOf(file)
			.filter((link) => isBroken(file, link))
			.map((link) => `${file}: ${link}`),
	);
	t.deepEqual(broken, []);
});

test('the readme links to every page', (t) => {
	const linked = new Set(linksOf('readme.md'));
	t.deepEqual(
		pages.filter((page) => !linked.has(page)),
		[],
	);
});

test('every flag is in the manual', (t) => {
	const documented = new Set(manual.match(/--[a-z\-]+/gv));
	t.deepEqual(
		[...flagsByCommand.values()].flat().filter((flag) => !documented.has(flag)),
		[],
	);
});

test('every example gives its command only flags that it takes', (t) => {
	const strays = matches(manual, /(?:^|`|\$ )kubedrill ([^\n`#\|']+)/gmv).flatMap((example) => {
		const words = example.split(/[ =]/v);
		const flags = flagsByCommand.get(words[0]) ?? flagsByCommand.get('console');
		return words.filter((word) => word.startsWith('--') && !flags.includes(word)).map((word) => `${word}: ${example}`);
	});
	t.deepEqual(strays, []);
});

test('the page on forecasts explains every cause', (t) => {
	const page = read('docs/forecast.md');
	t.deepEqual(
		causeNames.filter((cause) => !page.includes(`\`${cause}\``)),
		[],
	);
});
