import {readFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import test from 'ava';
import {XMLParser, XMLValidator} from 'fast-xml-parser';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {saved} from '../support/files.js';
import {drills, scenarioFile} from './support.js';

const failing = {expect: {node: 'worker-1', cordoned: true, within: '1s'}};

test('scenarios lists the drills, and those in ./scenarios, which cannot stand in for a built-in one', async (t) => {
	const cwd = temporaryFolder();
	scenarioFile([{say: 'x'}], 'mine', path.join(cwd, 'scenarios'));
	scenarioFile([{say: 'x'}], 'noexecute-taint', path.join(cwd, 'scenarios'));
	const {stdout} = await kubedrill(['scenarios', '-o', 'json'], {cwd, env: {LANG: 'fr_FR.UTF-8'}});
	const byName = new Map(JSON.parse(stdout).scenarios.map((entry) => [entry.name, entry]));
	t.true(drills.every((name) => byName.get(name).builtIn));
	t.is(byName.get('noexecute-taint').title, "L'effet NoExecute");
	t.like(await kubedrill(['run', 'mine', '--demo'], {cwd}), {code: 0, stdout: 'mine passed in 0s\n'});
});

test('validate gives each file’s mistakes, and exits 2', async (t) => {
	const files = [scenarioFile([{say: 'x'}]), scenarioFile([{sya: 'x'}]), saved('name: x\nsteps: [\n')];
	const text = await kubedrill(['validate', ...files]);
	t.is(text.code, 2);
	t.deepEqual(text.stdout.split('\n').slice(0, 2), [
		`${files[0]}: valid`,
		`${files[1]}:3:5: "sya" is not a field here. Did you mean "say"?`,
	]);
	const {stdout} = await kubedrill(['validate', ...files, '-o', 'json']);
	t.like(JSON.parse(stdout).files, [{valid: true}, {mistakes: [{line: 3, column: 5}]}, {mistakes: [{line: 3}]}]);
	t.like(await kubedrill(['validate', files[0]]), {code: 0});
});

test('run prints one JSON document, and exits with its worst result', async (t) => {
	const tooBig = scenarioFile({needs: {nodes: 99}, steps: [{say: 'x'}]});
	const {code, stdout} = await kubedrill([
		'run',
		'drain-under-pdb',
		scenarioFile([failing, {say: 'x'}]),
		tooBig,
		'--demo',
		'-o',
		'json',
	]);
	t.is(code, 1);
	t.like(JSON.parse(stdout).runs, [
		{name: 'drain-under-pdb', result: 'passed', reason: null, steps: [{title: 'Choose the node', result: 'passed'}]},
		{result: 'failed', steps: [{result: 'failed', seconds: 1}, {result: 'skipped'}]},
		{result: 'skipped'},
	]);
});

const badUsage = [
	[['noexecute-tain'], /Did you mean "noexecute-taint"/],
	[['noexecute-taint', '--set', 'traget=a'], /Did you mean "target"/],
	[['noexecute-taint', '--set', 'target'], /NAME=VALUE/],
	[['noexecute-taint', '--lang', 'French'], /not a language code/],
	[['noexecute-taint', '-n', 'shop'], /fresh namespace/],
	[['noexecute-taint', '--follow'], /this one is simulated/],
	[['noexecute-taint', '--junit', path.join(temporaryFolder(), 'no', 'such.xml')], /Cannot write/],
];

for (const [index, [arguments_, pattern]] of badUsage.entries()) {
	test.serial(`bad usage ${index + 1} exits 2 before any step: ${pattern.source}`, async (t) => {
		const {code, stdout, stderr} = await kubedrill(['run', ...arguments_, '--demo']);
		t.deepEqual([code, stdout], [2, '']);
		t.regex(stderr, pattern);
		t.notRegex(stderr, /\[1\/|\n\s+at /);
	});
}

test('a scenario’s text stays text in the log and in the reports, which replace older ones', async (t) => {
	const title = '<b>a|b</b> & "c" [d](e) \u001B[31m';
	const [junit, report] = [saved('old '.repeat(9999), 'out.xml'), saved('old '.repeat(9999), 'out.md')];
	const files = [
		scenarioFile([{title, ...failing}, {say: 'x'}]),
		scenarioFile({needs: {nodes: 99}, steps: [{say: 'x'}]}),
	];
	const {stderr} = await kubedrill(['run', ...files, '--demo', '--junit', junit, '--report', report]);
	t.false(stderr.includes('\u001B'));

	const xml = readFileSync(junit, 'utf8');
	t.true(XMLValidator.validate(xml));
	const {testsuites} = new XMLParser({ignoreAttributes: false, attributeNamePrefix: ''}).parse(xml);
	t.like(testsuites, {tests: '4', failures: '1', skipped: '3'});
	t.is(testsuites.testsuite[0].testcase[0].name, '1. <b>a|b</b> & "c" [d](e)');
	t.regex(testsuites.testsuite[0].testcase[0].failure.message, /Saw: worker-1: Ready/);

	const markdown = readFileSync(report, 'utf8');
	t.true(markdown.startsWith('# test\n'));
	t.true(markdown.includes(String.raw`| 1 | \<b>a\|b\</b> & "c" \[d]\(e) | failed |`));
});

test('in French, a refusal is matched as in English, and JSON translates the narration alone', async (t) => {
	const folder = temporaryFolder();
	const lone = {deploy: {name: 'lone', kind: 'Pod', on: 'worker-1'}, expect: {pods: 'app=lone', ready: 1}};
	scenarioFile([lone, {title: {en: 'No', fr: 'Non'}, drain: 'worker-1', refused: 'controller'}], 'inner', folder);
	const file = scenarioFile([{include: 'inner'}, failing], 'outer', folder);
	const {stdout, stderr} = await kubedrill(['run', file, '--demo', '--lang', 'fr', '-o', 'json']);
	t.like(JSON.parse(stdout).runs[0], {
		result: 'failed',
		reason: '"worker-1: cordoned" did not come true within 1s. Saw: worker-1: Ready',
		steps: [
			{title: 'deploy lone', checkpoints: [{saw: '1 ready'}]},
			{title: 'Non', result: 'passed'},
			{title: 'Nettoyage'},
		],
	});
	t.regex(stderr, /\[1\/4] déployer lone.*1 prêt.*outer échoué en/s);
});

test('the JSON of a whole lab, explanations included, differs between languages in its titles alone', async (t) => {
	const untitled = async (language) => {
		const {stdout} = await kubedrill(['run', 'lab-10.2', '--demo', '--seed', '1', '-o', 'json', '--lang', language]);
		const [{id, title}] = JSON.parse(stdout).runs;
		// A template's hash, in the names of its pods, depends on the run's namespace.
		const steady = stdout.replaceAll(id, 'ID').replaceAll(/-[\da-f]{6,10}-/g, '-HASH-');
		return {title, rest: JSON.parse(steady, (key, value) => (key === 'title' ? undefined : value))};
	};

	const [english, french] = await Promise.all([untitled('en'), untitled('fr')]);
	t.not(french.title, english.title);
	t.regex(JSON.stringify(french.rest), /Taken off it, it fits/);
	t.deepEqual(french.rest, english.rest);
});

test('a scenario file of the first release runs as it did', async (t) => {
	const file = fileURLToPath(new URL('../fixtures/scenario-v1.yaml', import.meta.url));
	t.like(await kubedrill(['run', file, '--demo']), {code: 0});
});

test('run lists a file’s mistakes, with their advice', async (t) => {
	const {code, stderr} = await kubedrill(['run', scenarioFile([{sya: 'x'}, {delete: 'x'}]), '--demo']);
	t.is(code, 2);
	t.regex(stderr, /:3:5: .*Did you mean "say"\?\n.*:4:13: .*Write it like deployment\/web.*2 mistakes/s);
});

test('a recording holds a note for each step', async (t) => {
	const file = path.join(temporaryFolder(), 'run.jsonl');
	await kubedrill([
		'run',
		scenarioFile([{say: 'Look', cordon: 'worker-1'}, {say: 'Done'}]),
		'--demo',
		'--record',
		file,
	]);
	const entries = readFileSync(file, 'utf8')
		.trim()
		.split('\n')
		.map((line) => JSON.parse(line));
	t.deepEqual(
		entries.flatMap(({note}) => (note ? [[note.subject, note.detail]] : [])),
		[
			['cordon worker-1', 'Look'],
			['Done', 'Done'],
		],
	);
});
