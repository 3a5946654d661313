import test from 'ava';
import {explain} from '../../source/placement/explain.ts';
import {textLines} from '../../source/report/text.ts';
import {explanationBlocks} from '../../source/report/why.ts';
import {antiAffinity, node, pod, statefulSet} from '../support/manifests.js';
import {claim, mounting, ownedBy, running, stateWith} from '../support/placement.js';

function explainWeb(...objects) {
	const state = stateWith(...objects);
	return explain(state, state.get('Pod', 'default/web'));
}

const explanationLines = (explanation) => textLines(explanationBlocks(explanation));
const codesOf = (texts) => texts.map(({code}) => code);

const owned = (built, status) => ({...built, metadata: {...built.metadata, ...ownedBy('StatefulSet', 'web')}, status});

test('a running pod is not in its own way', (t) => {
	const {fits} = explainWeb(node('a'), node('b', {cpu: 1}), running('web', 'a', {cpu: 4, ...antiAffinity('web')}));
	t.deepEqual(fits, ['a']);
});

test('a running pod whose template names its node can go nowhere else', (t) => {
	const subject = running('web', 'a', {metadata: ownedBy('StatefulSet', 'web')});
	const {nodes} = explainWeb(node('a'), node('b'), statefulSet('web', {nodeName: 'a'}), subject);
	t.like(nodes[1].reasons, [{code: 'pinned-by-name', facts: ['a']}]);
});

test('scores add up from their rules', (t) => {
	const {nodes} = explainWeb(node('a'), pod('web', {cpu: 2, memory: '2Gi'}));
	t.deepEqual(nodes[0].score, {total: 449, points: {taints: 300, freeResources: 62, balance: 87}});
});

test('a small cluster is explained node by node', (t) => {
	const cluster = [node('a'), node('b', {unschedulable: true}), running('old', 'a', {cpu: 3})];
	t.deepEqual(explanationLines(explainWeb(cluster, pod('web', {cpu: 2, priority: 1}))), [
		'default/web has no node, and fits none of 2 nodes.',
		'0/2 nodes are available: 1 Insufficient cpu, 1 node(s) were unschedulable.',
		'✕ a',
		'  cpu is 1 short: needs 2, with 1 of 4 free',
		'✕ b',
		'  cordoned',
		'Preemption would make room on a by evicting default/old.',
	]);
});

test('an explanation is in the language asked for, whatever the locale', (t) => {
	const blocks = explanationBlocks(explainWeb(node('a', {unschedulable: true}), pod('web')), 'fr');
	t.regex(blocks[0], /n’a pas de nœud/);
	t.notRegex(textLines(blocks).join('\n'), /cordoned|Preemption/);
});

test('a thousand different nodes read as a few lines that account for all', (t) => {
	const nodes = Array.from({length: 1000}, (_, index) =>
		node(`n${index}`, {cpu: `${1000 + index}m`, taints: index % 10 === 0 ? ['x:NoSchedule'] : []}),
	);
	const lines = explanationLines(explainWeb(nodes, pod('web', {cpu: 2})));
	t.true(lines.length < 10);
	t.deepEqual(
		lines.filter((line) => line.startsWith('✕')),
		['✕ 900 nodes that break the same rules as n1', '✕ 100 nodes that break the same rules as n0'],
	);
});

test('control sequences do not reach the lines', (t) => {
	const lines = explanationLines(
		explainWeb(node('a', {labels: {x: '\u001B[2Jy'}}), pod('web', {nodeSelector: {x: 'z'}})),
	);
	t.true(lines.includes('  nodeSelector needs x=z (the node has x=y)'));
});

const unbound = claim('data', {storageClassName: 'zonal'}, 'Pending');
const refused = (message) => ({conditions: [{type: 'PodScheduled', status: 'False', message}]});

for (const [title, objects, fits, unknown] of [
	['another scheduler', [pod('web', {schedulerName: 'volcano'})], ['a'], 'other-scheduler'],
	['a resource claim', [pod('web', {resourceClaims: [{name: 'gpu'}]})], ['a'], 'dynamic-resources'],
	['an unbound claim', [unbound, pod('web', mounting('data'))], ['a'], 'provisioning-unmodelled'],
	[
		'an unbound claim for which the scheduler waits',
		[unbound, owned(pod('web', mounting('data')), refused('pod has unbound immediate PersistentVolumeClaims.'))],
		[],
		'provisioning-unmodelled',
	],
	["a replica's claim that the file lacks", [owned(pod('web', mounting('data')))], ['a'], 'claim-unread'],
	["a new bare pod's missing claim", [pod('web', mounting('data'))], [], 'claim-unread'],
	['a missing volume', [claim('data', {volumeName: 'pv'}), pod('web', mounting('data'))], ['a'], 'volume-unread'],
]) {
	test(`${title} is unknown`, (t) => {
		const explanation = explainWeb(node('a'), objects);
		t.deepEqual(explanation.fits, fits);
		t.deepEqual(codesOf(explanation.unknown), [unknown]);
	});
}

test('pods that could not all be read are unknown', (t) => {
	const state = stateWith(node('a'), pod('web'));
	state.gaps.set('Pod', 'forbidden');
	t.like(explain(state, state.get('Pod', 'default/web')).unknown, [
		{code: 'placed-with-gap', facts: ['Pod', 'forbidden']},
	]);
});
