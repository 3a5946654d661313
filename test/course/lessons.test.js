import {readFileSync} from 'node:fs';
import test from 'ava';
import {parse} from 'yaml';
import {controlPlane, fingerprint, play, simulated, threeNodes} from '../scenario/support.js';
import {lessons, passSimulated} from '../support/course.js';
import {deployment, hostLabel, node} from '../support/manifests.js';

const named = (...names) => names.map((name) => `node-${name}`);
const zoneless = (labelsOf) => named('a', 'b', 'c').map((name, index) => node(name, {labels: labelsOf(index)}));

const clusters = {
	'three nodes with no zones': zoneless(() => ({})),
	'three nodes in one zone, under a plain label': zoneless(() => ({zone: 'paris'})),
	'seven nodes and a tainted control plane': [
		controlPlane('master', ['node-role.kubernetes.io/control-plane:NoSchedule']),
		...[...'abcdefg'].map((letter, index) => node(`node-${letter}`, {zone: `z${index % 4}`})),
	],
	'one node three quarters full': [
		...threeNodes(),
		deployment('big', {cpu: 3, memory: '6Gi', nodeSelector: {[hostLabel]: 'node-b'}}),
	],
	'host names that are not node names': zoneless((index) => ({[hostLabel]: `host-${index}`})),
};

const actionsOf = ({steps}) => steps.flatMap(({actions}) => actions);

for (const name of lessons) {
	test(`${name} passes on the demo with the image given, and leaves it unchanged`, async (t) => {
		const report = await passSimulated(name, {values: {image: 'mirror.example/idle:1'}});
		const images = JSON.stringify(actionsOf(report)).match(/"image":"[^"]*"/g);
		t.deepEqual([...new Set(images)], ['"image":"mirror.example/idle:1"']);
	});
}

for (const name of [...lessons, 'webhook-deadlock', 'lost-quorum', 'operator-switchover']) {
	test(`${name} says everything in English and in French`, (t) => {
		const text = readFileSync(new URL(`../../scenarios/${name}.yaml`, import.meta.url), 'utf8');
		const {title, description, steps} = parse(text, {merge: true});
		const own = steps.filter(({include}) => !include);
		const texts = own.flatMap(({title, say, note, ask}) => [title, say ?? ask.question, note, ask?.answer]);
		for (const each of [title, description, ...texts.filter(Boolean)]) {
			t.deepEqual(Object.keys(each), ['en', 'fr']);
		}
	});
}

// The lab stands for the scenarios that it includes.
for (const name of lessons.slice(lessons.indexOf('lab-10.2'))) {
	for (const [description, objects] of Object.entries(clusters)) {
		test(`${name} adapts to ${description}`, async (t) => {
			await t.notThrowsAsync(passSimulated(name, {cluster: await simulated(objects)}));
		});
	}
}

test('the lab keeps to the same three nodes, and taints N2 as the handout does', async (t) => {
	const cluster = await simulated(clusters['seven nodes and a tainted control plane']);
	const hosts = new Set();
	cluster.subscribe(({after}) => after?.kind === 'Pod' && after.node && hosts.add(after.node));
	const report = await play('lab-10.2', {
		cluster,
		values: Object.fromEntries(named('g', 'e', 'c').map((name, index) => [`N${index + 1}`, name])),
	});
	const nodesTaintedWith = (key) =>
		actionsOf(report)
			.filter(({edit}) => edit?.add?.key === key)
			.map(({nodes}) => nodes);
	t.is(report.result, 'passed');
	t.deepEqual([...hosts].toSorted(), named('c', 'e', 'g'));
	t.deepEqual(nodesTaintedWith('urgence'), [['node-e']]);
	t.deepEqual(nodesTaintedWith('dedie'), [['node-c'], ['node-c']]);
});

for (const [name, objects, code] of [
	['lab-10.2', threeNodes().slice(1), 'need-nodes'],
	['node-selector', zoneless(() => ({disque: 'hdd'})), 'pick-no-node'],
	['gpu-tenant', named('a', 'b').map((name) => node(name, {pods: 4})), 'need-nodes'],
]) {
	test(`${name} is skipped, before changing anything, where it cannot work`, async (t) => {
		const cluster = await simulated(objects);
		const before = fingerprint(cluster);
		cluster.subscribe(({after}) => t.fail(`${after?.key} changed`));
		const report = await play(name, {cluster});
		t.is(report.result, 'skipped');
		t.is(report.reason.code, code);
		t.deepEqual(fingerprint(cluster), before);
	});
}
