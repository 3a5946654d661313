import test from 'ava';
import {simulateFile} from '../../source/simulator/from-objects.ts';
import {DeclinedError, guarded, propose} from '../../source/guard/old-guard.ts';
import {ClusterState} from '../../source/state/state.ts';
import {parseTaintEdit} from '../../source/api/taints.ts';
import {newRun} from '../../source/operations/journal.ts';
import {budget, daemonSet, deployment, node, pod, spread} from '../support/manifests.js';

const taint = (text) => ({type: 'taint', nodes: ['a'], edit: parseTaintEdit(text)});
const noExecute = taint('drill:NoExecute');
const onA = {nodeName: 'a'};
const pair = (options) => deployment('web', {replicas: 2, ...spread('web'), ...options});

function clusterWith(...objects) {
	const manifests = [node('a', {zone: 'a'}), node('b', {zone: 'b'}), ...objects];
	const files = {state: new ClusterState(), manifests, capturedAt: 0, version: '', name: 'test', basis: 'a test'};
	return simulateFile(files, {pace: 'instant'});
}

for (const [title, objects, expected] of [
	['a pod without a controller', [pod('bare', onA)], /default\/bare would be lost for good/],
	['emptyDir data', [pair({volumes: [{name: 'scratch', emptyDir: {}}]})], /would lose its emptyDir data/],
	["a DaemonSet's agent", [daemonSet('agent')], /agent-\w+ is the node's DaemonSet agent/],
	['the only replica', [deployment('web', {nodeSelector: {'kubernetes.io/hostname': 'a'}})], /no ready pod/],
	['a budget that allows nothing', [pair(), budget('web', {minAvailable: 2})], /break its disruption budget/],
	[
		'a pod that tolerates it only for a while',
		[pod('bare', {...onA, tolerations: [{operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 900}]})],
		/lost for good/,
	],
]) {
	test(`${title} makes a NoExecute taint hazardous`, async (t) => {
		const {hazards} = await propose(clusterWith(...objects), noExecute);
		t.like(hazards, [{node: 'a'}]);
		t.regex(hazards[0].text, expected);
	});
}

for (const [title, objects, action, options] of [
	['one replica of two', [pair(), budget('web', {minAvailable: 1})], noExecute],
	['an agent that tolerates everything', [daemonSet('agent', {tolerations: [{operator: 'Exists'}]})], noExecute],
	['a NoSchedule taint', [pod('bare', onA)], taint('drill:NoSchedule')],
	["a scenario's own pod", [pod('bare', onA)], noExecute, {isBystander: () => false}],
]) {
	test(`${title} is no hazard`, async (t) => {
		const {hazards} = await propose(clusterWith(...objects), action, options);
		t.deepEqual(hazards, []);
	});
}

test('budgets that cannot be seen are a hazard', async (t) => {
	const cluster = clusterWith(pair());
	cluster.state.gaps.set('PodDisruptionBudget', 'forbidden');
	const {hazards} = await propose(cluster, noExecute);
	t.regex(hazards[0].text, /Not every PodDisruptionBudget can be seen/);
});

test('a hazard that appears during the question is asked about again', async (t) => {
	const cluster = clusterWith(pair());
	const asked = [];
	const confirm = async ({hazards}) => {
		asked.push(hazards.length);
		if (hazards.length === 0) {
			await cluster.create(pod('bare', onA));
			await cluster.settle();
		}

		return hazards.length === 0;
	};

	await t.throwsAsync(guarded(noExecute, {cluster, run: newRun('test', 0)}, {confirm}), {instanceOf: DeclinedError});
	t.deepEqual(asked, [0, 1]);
	t.deepEqual(cluster.state.get('Node', 'a').taints, []);
});

test('an outcome that departs from the forecast is reported', async (t) => {
	const drain = {type: 'drain', nodes: ['a'], options: {}};
	const differencesAfter = async (meddle) => {
		const cluster = clusterWith(deployment('web', {replicas: 2}));
		const confirm = async () => {
			await meddle(cluster);
			return true;
		};

		const {differences} = await guarded(drain, {cluster, run: newRun('test', 0)}, {confirm, onPerformed() {}});
		return differences;
	};

	t.deepEqual(await differencesAfter(() => {}), []);
	const differences = await differencesAfter((cluster) =>
		cluster.patch({kind: 'Node', name: 'b'}, {spec: {unschedulable: true}}),
	);
	t.regex(differences.join('\n'), /default\/web-/);
});
