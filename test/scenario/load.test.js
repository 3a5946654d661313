import {Buffer} from 'node:buffer';
import {readFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {parse, stringify} from 'yaml';
import {InputError} from '../../source/base/errors.ts';
import {listScenarios} from '../../source/scenario/catalog.ts';
import {complaintText} from '../../source/report/scenario/mistakes.ts';
import {loadScenario} from '../../source/scenario/load.ts';
import {outlineOf} from '../../source/scenario/outline.ts';
import {jsonSchema} from '../../source/scenario/schema/scenario.ts';
import {say} from '../../source/words/say.ts';
import {temporaryFolder} from '../support/environment.js';
import {saved} from '../support/files.js';
import {drills, scenarioFile} from './support.js';

const read = (file) => readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');

async function mistakesIn(file) {
	try {
		await loadScenario(file);
		return [];
	} catch (error) {
		if (!(error instanceof InputError)) {
			throw error;
		}

		return (error.mistakes ?? [error]).map((each) => ({...each, message: complaintText(each)}));
	}
}

const deploymentWith = (metadata) =>
	`{apiVersion: apps/v1, kind: Deployment, metadata: ${metadata}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c}]}}}}`;

// Each step has one mistake, at the ‸: its code, or the facts that it must tell.
const badSteps = [
	['‸tiant: {node: a}', '"tiant" is not a field here. Did you mean "taint"?'],
	['pick: {as: ‸a-b}', {code: 'variable-name'}],
	['say: {‸English: x}', {code: 'entry-language'}],
	['‸inclde: x', 'Did you mean "include"?'],
	['taint: {node: a, with: ‸"a=b:NoExecut"}', 'NoExecute'],
	['taint: ‸{with: "a:NoExecute"}', {code: 'give-nodes'}],
	['label: ‸{node: a}', {code: 'entry-missing'}],
	['cordon: ‸$imag', '$imag is not defined here. Did you mean "image"?'],
	['{cordon: a, ‸uncordon: a}', {code: 'step-two-actions'}],
	['{cordon: a, ‸refused: x}', {code: 'step-not-refusable'}],
	['‸{title: Nothing}', {code: 'step-idle'}],
	['‸hello', {code: 'step-not-mapping'}],
	['expect: {pods: ‸"a in b", ready: 1}', 'not a label selector'],
	['expect: {pods: a=b, ‸redy: 1}', 'Did you mean "ready"?'],
	['expect: [{node: a, ‸cordond: true}]', 'Did you mean "cordoned"?'],
	['expect: ‸{pods: a=b}', {code: 'give-check'}],
	['expect: {pods: a=b, ready: ‸six}', '"ready" takes a number or a mapping'],
	['expect: {pods: a=b, ready: ‸{min: 2, max: 1}}', {code: 'give-ordered-bounds'}],
	['expect: {pods: a=b, qos: ‸Garanteed}', 'Did you mean "Guaranteed"?'],
	['expect: {pods: a=b, ready: 1, within: ‸60}', 'such as 30s'],
	['wait: ‸5 minutes', 'not a duration'],
	['delete: ‸node/a', {code: 'entry-object'}],
	['scale: {workload: ‸a/b/c/d, replicas: 1}', {code: 'entry-workload'}],
	['include: ‸drain-under-pbd', 'Did you mean "drain-under-pdb"?'],
	['include: ‸file', {code: 'include-circle'}],
	['include: {scenario: drain-under-pdb, set: {‸traget: a}}', 'Did you mean "target"?'],
	['repeat: {times: 2, steps: [{‸sya: x}]}', 'Did you mean "say"?'],
	['repeat: {times: ‸0, steps: [{say: x}]}', {code: 'entry-small'}],
	['apply: ‸missing.yaml', 'no such file'],
	['apply: {apiVersion: v1, kind: ‸Node, metadata: {name: a}}', {code: 'applied-kind'}],
	[`apply: ${deploymentWith('{name: a, namespace: ‸shop}')}`, {code: 'applied-namespace'}],
	['deploy: {name: a, requests: {cpu: ‸lots}}', 'should be a quantity'],
	['deploy: {name: a, spec: {priorityClassName: ‸system-node-critical}}', {code: 'applied-class'}],
	[
		'apply: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1, globalDefault: ‸true}',
		{code: 'applied-global-default'},
	],
];

for (const [step, words] of badSteps) {
	test(`finds the mistake in ${step}`, async (t) => {
		const mistakes = await mistakesIn(saved(`name: x\nsteps:\n  - ${step.replace('‸', '')}\n`));
		t.is(mistakes.length, 1, `It found: ${JSON.stringify(mistakes)}`);
		t.like(mistakes[0], {line: 3, column: step.indexOf('‸') + 5});
		const [{text, message}] = mistakes;
		t.true(words.code ? text.code === words.code : message.includes(words), `It said: ${message}`);
	});
}

test('reports every mistake at once, the header’s too', async (t) => {
	const steps = badSteps.map(([step]) => `  - ${step.replace('‸', '')}\n`);
	const mistakes = await mistakesIn(saved(`name: x\nneds: {}\nsteps:\n${steps.join('')}`));
	t.deepEqual(
		mistakes.map(({line}) => line),
		[2, ...steps.map((_, index) => index + 4)],
	);
});

test('a mistake in an included file is reported in that file', async (t) => {
	const folder = temporaryFolder();
	const inner = scenarioFile([{sya: 'x'}], 'inner', folder);
	t.like(await mistakesIn(scenarioFile([{include: 'inner'}], 'outer', folder)), [{file: inner, line: 3}]);
});

test('a variable is not defined before its pick', async (t) => {
	const mistakes = await mistakesIn(scenarioFile([{cordon: '$target'}, {pick: {as: 'target'}}, {cordon: '$target'}]));
	t.deepEqual(
		mistakes.map(({line}) => line),
		[3],
	);
});

const nested = (depth) => (depth === 0 ? [{say: 'x'}] : [{repeat: {times: 1000, steps: nested(depth - 1)}}]);
const laughs = Array.from({length: 12}, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join('\n');

const refusedFiles = {
	'a later format': ['version: 2\nname: x\nnovelty: 1\nsteps: []', /format version 2.*Upgrade/],
	'an empty file': ['# nothing\n', /this file has none/],
	'two documents': ['name: x\n---\nname: y', /:2:1: .*has more/],
	'a list': ['- say: x', /A scenario takes a mapping/],
	'a billion steps': [stringify({name: 'x', steps: nested(3)}), /up to 2000 steps/],
	'a billion laughs': [`a0: &a0 x\n${laughs}`, /aliases expand/],
	'a huge file': [`name: x\n#${'x'.repeat(2 ** 21)}`, /over the limit of 1 MB/],
};

for (const [name, [text, pattern]] of Object.entries(refusedFiles)) {
	test(`refuses ${name}`, async (t) => {
		const mistakes = await mistakesIn(saved(text));
		t.is(mistakes.length, 1);
		t.regex(mistakes[0].message, pattern);
	});
}

const stepsOf = async (file) => outlineOf(await loadScenario(file)).steps.map(({written}) => written);
const clean = read('scenarios/noexecute-taint.yaml');

const savedAs = {
	'a byte order mark': `\uFEFF${clean}`,
	CRLF: clean.replaceAll('\n', '\r\n'),
	'UTF-16': Buffer.from(`\uFEFF${clean}`, 'utf16le'),
	'empty documents': `---\n# a comment\n---\n${clean}---\n`,
};

for (const [name, content] of Object.entries(savedAs)) {
	test(`a file with ${name} reads as the clean one`, async (t) => {
		t.deepEqual(await stepsOf(saved(content)), await stepsOf('noexecute-taint'));
	});
}

/** Every path to a value in a document. */
const pathsIn = (value) =>
	typeof value === 'object' && value !== null
		? Object.entries(value).flatMap(([key, item]) => [[key], ...pathsIn(item).map((rest) => [key, ...rest])])
		: [];

const placeInDrill = fc.constantFrom(...drills.map((name) => parse(read(`scenarios/${name}.yaml`)))).chain((drill) =>
	fc.constantFrom(...pathsIn(drill)).map((keys) => {
		const copy = structuredClone(drill);
		let holder = copy;
		for (const key of keys.slice(0, -1)) {
			holder = holder[key];
		}

		return {copy, holder, keys};
	}),
);

test('any value anywhere gives a scenario or mistakes inside the file, never a crash', async (t) => {
	const odd = fc.oneof(
		fc.jsonValue({maxDepth: 2}),
		fc.constantFrom('$x', '\u001B[2J', '__proto__', {constructor: 1}, -1),
	);
	await fc.assert(
		fc.asyncProperty(placeInDrill, odd, async ({copy, holder, keys}, value) => {
			holder[keys.at(-1)] = value;
			const text = stringify(copy);
			for (const {line, message} of await mistakesIn(saved(text))) {
				t.true(line >= 1 && line <= text.split('\n').length);
				t.notRegex(message, /\p{Cc}/u);
			}
		}),
		{seed: 7, numRuns: 200},
	);
});

test('a slip in any field of the language is found on its line, with the right word', async (t) => {
	const isFreeForm = (keys) =>
		keys
			.slice(0, -1)
			.some((key) => /^(apply|spec|with|container|requests|title|say|note|description|question|answer)$/.test(key));
	await fc.assert(
		fc.asyncProperty(placeInDrill, async ({copy, holder, keys}) => {
			fc.pre(!Array.isArray(holder) && !isFreeForm(keys));
			const key = keys.at(-1);
			holder[`${key}q`] = holder[key];
			delete holder[key];
			const text = stringify(copy);
			const found = await mistakesIn(saved(text));
			const mistake = found.find(({message}) => message === `"${key}q" is not a field here. Did you mean "${key}"?`);
			t.true(
				text
					.split('\n')
					[mistake.line - 1].slice(mistake.column - 1)
					.startsWith(`${key}q:`),
			);
		}),
		{seed: 11, numRuns: 100},
	);
});

test('the published JSON Schema is up to date: run `npm run schema`', (t) => {
	t.deepEqual(JSON.parse(read('docs/scenario.schema.json')), jsonSchema());
});

test('every built-in scenario is valid, and goes by the name of its file', async (t) => {
	for (const {name, path: file, title, description} of await listScenarios()) {
		t.is(outlineOf(await loadScenario(file)).root.name, name);
		t.true(title !== name && description !== '', `${name} lacks a title or a description`);
	}
});

test('a folder adds its scenarios, broken ones too, and not its manifests', async (t) => {
	const folder = path.dirname(scenarioFile({title: {en: 'Mine', fr: 'Le mien'}, steps: [{say: 'x'}]}, 'mine'));
	saved('apiVersion: v1\nkind: ConfigMap\n---\napiVersion: v1', 'manifests.yaml', folder);
	saved('name: [', 'broken.yml', folder);
	const entries = await listScenarios({folder, language: 'fr'});
	const [broken, mine, ...rest] = entries.filter(({isBuiltIn}) => !isBuiltIn);
	t.regex(say(broken.problem), /broken\.yml:1:\d+/);
	t.like(mine, {name: 'mine', title: 'Le mien'});
	t.deepEqual(rest, []);
});
