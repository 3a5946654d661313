import {readFile} from 'node:fs/promises';
import path from 'node:path';
import test from 'ava';
import {kubedrill} from '../support/cli.js';
import {openConsole} from '../support/console.js';
import {temporaryFolder} from '../support/environment.js';
import {sharedPairs, sharedWords} from '../support/french.js';

/** Every screen of a tour, in English and in French. A stop is its keys, and what shows that each has arrived. */
async function tour(t, stops, arguments_ = ['--demo']) {
	const screensIn = async (language, index) => {
		const terminal = await openConsole(t, [...arguments_, '--lang', language], {columns: 200, rows: 50});
		const screens = [terminal.screen()];
		for (const [keys, ...wanted] of stops) {
			screens.push(await terminal.after(keys, wanted[index] ?? wanted[0]));
		}

		await terminal.close();
		return screens.join('\n');
	};

	return Promise.all(['en', 'fr'].map((language, index) => screensIn(language, index)));
}

const kubernetesWords = `ready notready pending pod pods namespace workload workloads budget budgets taint taints label
	labels tolerations drain cpu memory qos burstable deployment statefulset daemonset minavailable maxunavailable yaml
	started container scheduled successfully assigned`;
const frenchToo =
	'kubedrill cluster maintenance demo zone version audit plan zoom pause page actions scores message tab ticket machines';

test.serial('no English word is left in the views that only look', async (t) => {
	const [english, french] = await tour(t, [
		['z', /worker-1 +▂/v],
		['2', 'STATUS', 'ÉTAT'],
		['d', /Events +none/v, /Événements +néant/v],
		['escape enter', 'Pods on', 'Pods sur'],
		['3', 'RESTARTS', 'REDÉM.'],
		['d', / used /v, / utilisé /v],
		['4', 'SPREAD', 'RÉPARTITION'],
		['5', 'ALLOWS', 'PERMET'],
		['6', /Nothing has moved(?!.*guided)/sv, /Rien n’a encore(?!.*guidé)/sv],
		['1 b', 'VALUES', 'VALEURS'],
		['escape /', 'Filter', 'Filtre'],
		['escape space p', 'PAUSED', 'EN PAUSE'],
		['T', 'twin of', 'jumeau de'],
		['?', 'Keys', 'Touches'],
	]);
	const names = await kubedrill(['status', '--demo', '-o', 'json']);
	const workloads = JSON.parse(names.stdout).workloads.map(({workload}) => workload);
	t.deepEqual(
		sharedWords(english, french, `${kubernetesWords} ${frenchToo} ${workloads} web pool data general linux`),
		[],
	);
});

test.serial('no English phrase is left in forecasts, audits, plans, actions and the timeline', async (t) => {
	const [english, french] = await tour(t, [
		['f', 'worker-1 → '],
		['escape r', 'kubectl drain'],
		['y', /checked/v, /vérifié/v],
		['6', 'NEWEST FIRST', 'PLUS RÉCENT'],
		['3 w', 'score'],
		['1 A', 'kubectl scale'],
		['1 P', 'WAVE', 'VAGUE'],
		['1 s', 'preemption'],
		['1 U', /esc (?!back)/v, /échap (?!retour)/v],
	]);
	t.deepEqual(sharedPairs(english, french), []);
});

test.serial('a recording made in French holds English, and is replayed in French', async (t) => {
	const file = path.join(temporaryFolder(), 'drill.jsonl');
	const terminal = await openConsole(t, ['--demo', '--record', file], {env: {LC_ALL: 'fr_FR.UTF-8'}});
	await terminal.after('r', 'kubectl drain');
	await terminal.after('y', 'vérifié');
	await terminal.press('q');
	await terminal.exit;

	const {stdout} = await kubedrill(['replay', file, '--lang', 'fr']);
	t.regex(stdout, /^RELECTURE de .*cordonné +worker-1.*éviction .* prêt après [\d,]+ s/sv);
	const recording = await readFile(file, 'utf8');
	t.regex(/"note":.*/v.exec(recording)[0], /"checked".*"Drain worker-1".*"went as forecast"/v);
});
