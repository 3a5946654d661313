import test from 'ava';
import {loadYaml} from '../../source/files/yaml.ts';
import {loadScenario} from '../../source/scenario/load.ts';
import {say} from '../../source/words/say.ts';
import {saved} from '../support/files.js';

const load = async (step) =>
	loadScenario(saved(`name: x\nsteps:\n  - wait: 1s\n  - ${step}\n  - say: "The end"\n`, 'x.yaml'));

async function complaintOn(t, step) {
	const error = await t.throwsAsync(load(step));
	const [{line, text, hint}, ...others] = error.mistakes ?? [error];
	t.deepEqual(others, []);
	return {line, advice: hint ?? text};
}

// What is written, the advice's code, the mended form, and the line if it is not the step's first.
const slips = [
	['say: Attention : le nœud part', 'colon', 'say: "Attention : le nœud part"'],
	['say: Voici la suite :', 'colon', 'say: "Voici la suite :"'],
	['say:\n      en: Fine\n      fr: Règle : un seul', 'colon', 'fr: "Règle : un seul"', 6],
	['say: Un texte long\n      qui continue : ici', 'colon', 'say: "Un texte long qui continue : ici"'],
	['say:\n      Attention : le nœud part', 'colon', 'say: "Attention : le nœud part"', 5],
	['say: "web" reste en place', 'start', String.raw`say: "\"web\" reste en place"`],
	["say: 'L'état : prêt'", 'start', 'say: "L\'état : prêt"'],
	['say: [Option] un drain', 'start', 'say: "[Option] un drain"'],
	['say: [facultatif]', 'start', 'say: "[facultatif]"'],
	['say: `kubectl drain` attend', 'start', 'say: "`kubectl drain` attend"'],
	['say: *Important* à lire', 'start', 'say: "*Important* à lire"'],
	['say: {en: Rule, fr: Règle : un seul}', 'flow', 'say: {en: Rule, fr: "Règle : un seul"}'],
	['say: {en: One, fr: Un, puis : deux}', 'flow', 'say: {en: One, fr: "Un, puis : deux"}'],
	['say: {en: Steps 1, 2, 3, fr: Tout}', 'flow', 'say: {en: "Steps 1, 2, 3", fr: Tout}'],
	['expect: {title: Un, puis deux, pods: app=a, ready: 1}', 'flow', 'title: "Un, puis deux"'],
];

for (const [written, code, mended, line = 4] of slips) {
	test(`says to quote ${JSON.stringify(written)}`, async (t) => {
		const complaint = await complaintOn(t, written);
		t.like(complaint, {line, advice: {code: `yaml-quote-${code}`}});
		t.is(complaint.advice.facts.at(-1).replace(/^- /v, ''), mended);
	});
}

test('leaves alone what is read as it is meant', async (t) => {
	await t.notThrowsAsync(load('say: Fine # A comment'));
	await t.notThrowsAsync(load('say: {en: One, then two, fr: "Un, puis : deux"}'));
	await t.notThrowsAsync(load('say:\n      fr : Bonjour'));
	await t.notThrowsAsync(load('say: |\n      Note: a : b #1'));
	await t.notThrowsAsync(load('deploy: {name: a, annotations: {note: x}}'));
});

test('opens what version 1 opened, slips and all', async (t) => {
	await t.notThrowsAsync(load('say:\n      but : vider le nœud'));
	await t.notThrowsAsync(load('say: Voir le ticket #12 demain'));
	await t.notThrowsAsync(load('say: {en: Half, fr: Il reste 0,5 CPU}'));
});

test('does not blame quotes for another mistake', async (t) => {
	for (const step of ['say: Fine\n      title: Too deep', 'cordon: [a, b', 'say: |\n      Note: a : b\n   wait: 1s']) {
		t.like(await complaintOn(t, step), {advice: {code: 'yaml-invalid'}});
	}
});

test('manifests get the same advice, and a secret is not repeated', (t) => {
	const manifest = t.throws(() => loadYaml('kind: Pod\nmetadata:\n  annotations:\n    note: Rôle : web\n', 'a.yaml'));
	t.like(manifest, {line: 4, hint: {facts: ['note: "Rôle : web"']}});
	const secret = t.throws(() => loadYaml('users:\n  - user:\n      token: hunter2: x\n', 'config'));
	t.like(secret, {line: 3, hint: {facts: ['token: "…"']}});
	t.notRegex(say(secret.text), /hunter2/v);
});
