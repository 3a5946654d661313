import {readFileSync} from 'node:fs';
import test from 'ava';
import {openDemo} from '../../source/simulator/demo.ts';
import {say} from '../../source/words/say.ts';
import {saved} from '../support/files.js';
import {deployment, node, priorityClass} from '../support/manifests.js';
import {controlPlane, drills, fingerprint, play, simulated, tampered, threeNodes} from './support.js';

const workers = (count, options) => Array.from({length: count}, (_, index) => node(`worker-${index}`, options));
const others = deployment('shop', {replicas: 5, cpu: '20m'});

const clusters = {
	'the demo': async () => openDemo({pace: 'instant'}),
	'three nodes': async () => simulated([others]),
	'a tainted control plane and two workers': async () =>
		simulated([controlPlane('cp', ['node-role.kubernetes.io/control-plane:NoSchedule']), ...workers(2), others]),
	'fifty nodes': async () => simulated([...workers(50), deployment('shop', {replicas: 70})]),
	'tiny nodes': async () => simulated([...workers(3, {cpu: '200m', memory: '256Mi', pods: 10}), others]),
	'huge nodes': async () => simulated(workers(3, {cpu: 192, memory: '2Ti'})),
};

for (const drill of drills) {
	for (const [name, open] of Object.entries(clusters)) {
		test(`${drill} passes on ${name}, and leaves it as it was`, async (t) => {
			const cluster = await open();
			const before = fingerprint(cluster);
			const {result, reason, leftovers} = await play(drill, {cluster});
			t.deepEqual([result, reason], ['passed', undefined]);
			t.deepEqual(leftovers, []);
			t.deepEqual(fingerprint(cluster), before);
		});
	}

	test(`${drill} is narrated in French throughout`, async (t) => {
		const [english, french] = [await play(drill), await play(drill, {language: 'fr'})];
		const textsOf = ({steps}) =>
			steps.flatMap(({title, say: narration, note, question, answer, checkpoints}) =>
				[title, narration, note, question, answer, ...checkpoints.map(({title}) => title)]
					.filter(Boolean)
					.map((text) => say(text)),
			);
		t.deepEqual(
			textsOf(french).filter((text) => textsOf(english).includes(text)),
			[],
		);
	});

	test(`${drill} is skipped on a cluster with no room, which it does not touch`, async (t) => {
		const cluster = await simulated([node('full', {pods: 2}), node('off', {unschedulable: true})]);
		cluster.subscribe(({after}) => t.not(after?.kind, 'Namespace'));
		const {result, reason, exitCode} = await play(drill, {cluster});
		t.deepEqual([result, exitCode], ['skipped', 1]);
		t.regex(say(reason), /has 0: full has no room for \d small pods \(pods\), off is cordoned/);
	});
}

const breakages = [
	['noexecute-taint', 'oui:NoExecute"}', 'oui:NoSchedule"}', 'Pods with no toleration leave at once'],
	['noexecute-taint', 'tolerationSeconds: 4', 'tolerationSeconds: 0', 'patient leaves after its countdown'],
	['noexecute-taint', ', tolerationSeconds: 4', '', 'patient leaves after its countdown'],
	['noexecute-taint', 'effect: NoExecute}]', 'effect: NoSchedule}]', 'tolerant stays'],
	['drain-under-pdb', '        minAvailable: 3', '        minAvailable: 2', 'It allows no disruption'],
	['drain-under-pdb', 'timeout: 3s', 'timeout: 30s, disableEviction: true', 'should have been refused'],
	['drain-under-pdb', 'maxUnavailable: 1}', 'maxUnavailable: 0}', 'It allows one disruption'],
	['drain-under-pdb', 'uncordon: $target', 'cordon: $target', 'is ready and schedulable'],
	['priority-preemption', '        preemptionPolicy: Never\n', '', 'It waits for room|No filler is evicted'],
	['priority-preemption', 'priorityClassName: high', 'priorityClassName: low', 'One filler is preempted'],
	['priority-preemption', 'percent: 30', 'percent: 10', 'It waits for room'],
];

for (const [drill, passage, replacement, failure] of breakages) {
	test(`${drill} fails if ${JSON.stringify(passage)} becomes ${JSON.stringify(replacement)}`, async (t) => {
		const cluster = await simulated();
		const before = fingerprint(cluster);
		const {result, reason} = await play(tampered(drill, passage, replacement), {cluster});
		t.is(result, 'failed');
		t.regex(say(reason), new RegExp(failure));
		t.deepEqual(fingerprint(cluster), before);
	});
}

test('the summary tells what the taint cost', async (t) => {
	const {summary} = await play('noexecute-taint');
	const [evincables, patient] = summary;
	t.like(evincables, {moved: 2, desired: 6, lowestReady: 4, secondsAtZero: 0});
	t.true(evincables.secondsToRecover > 0);
	t.like(patient, {moved: 1, lowestReady: 0, secondsToRecover: undefined});
	t.is(summary.length, 2);
});

test('the summary keeps an included drill’s moves, and not its tidying up', async (t) => {
	const {summary} = await play([{include: 'drain-under-pdb'}, {include: 'drain-under-pdb'}]);
	const row = {moved: 1, desired: 3, lowestReady: 2, secondsAtZero: 0};
	t.like(summary, [row, row]);
	t.is(summary.length, 2);
});

test('preemption spares a placeholder of negative priority', async (t) => {
	const placeholder = deployment('placeholder', {replicas: 3, cpu: 3, priorityClassName: 'spare'});
	const cluster = await simulated([...threeNodes(), priorityClass('spare', -100), placeholder]);
	const names = () => cluster.state.inNamespace('Pod', 'default').map(({name}) => name);
	const before = names();
	t.like(await play('priority-preemption', {cluster}), {result: 'passed'});
	t.deepEqual(names(), before);
});

const reference = readFileSync(new URL('../../docs/scenarios.md', import.meta.url), 'utf8');

for (const [, example, name] of reference.matchAll(/```yaml\n(name: (\S+).*?)```/gs)) {
	test(`the reference's example ${name} passes on the demo`, async (t) => {
		const cluster = await openDemo({pace: 'instant'});
		const before = fingerprint(cluster);
		const {result, reason} = await play(saved(example), {cluster});
		t.deepEqual([result, reason], ['passed', undefined]);
		t.deepEqual(fingerprint(cluster), before);
	});
}
