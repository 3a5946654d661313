import test from 'ava';
import {simulateFile} from '../../source/simulator/from-objects.ts';
import {finalDifferences} from '../../source/guard/compare.ts';
import {Guard} from '../../source/guard/guard.ts';
import {propose} from '../../source/guard/proposal.ts';
import {Timeline} from '../../source/state/timeline.ts';
import {ClusterState} from '../../source/state/state.ts';
import {parseTaintEdit} from '../../source/api/taints.ts';
import {startRun} from '../support/live-actor.js';
import {budget, daemonSet, deployment, node, pod, spread, statefulSet} from '../support/manifests.js';

const taint = (text) => ({type: 'taint', nodes: ['a'], edit: parseTaintEdit(text)});
const noExecute = taint('drill:NoExecute');
const onA = {nodeName: 'a'};
const pair = (options) => deployment('web', {replicas: 2, ...spread('web'), ...options});

const codesOf = (risks) => risks.map(({text}) => text.code);
const drain = {type: 'drain', nodes: ['a'], options: {}};

function clusterWith(...objects) {
	const manifests = [node('a', {zone: 'a'}), node('b', {zone: 'b'}), ...objects];
	const files = {state: new ClusterState(), manifests, capturedAt: 0, version: '', name: 'test', basis: 'a test'};
	return simulateFile(files, {pace: 'instant'});
}

for (const [title, objects, expected] of [
	['a pod without a controller', [pod('bare', onA)], 'hazard-bare-pod'],
	['emptyDir data', [pair({volumes: [{name: 'scratch', emptyDir: {}}]})], 'hazard-local-data'],
	["a DaemonSet's agent", [daemonSet('agent')], 'hazard-agent'],
	['the only replica', [deployment('web', {nodeSelector: {'kubernetes.io/hostname': 'a'}})], 'hazard-no-ready-pod'],
	['a budget that allows nothing', [pair(), budget('web', {minAvailable: 2})], 'hazard-broken-budget'],
	[
		'a pod that tolerates it only for a while',
		[pod('bare', {...onA, tolerations: [{operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 900}]})],
		'hazard-bare-pod',
	],
]) {
	test(`${title} makes a NoExecute taint hazardous`, async (t) => {
		const {hazards} = await propose(clusterWith(...objects), noExecute);
		t.deepEqual(codesOf(hazards), [expected]);
	});
}

for (const [title, objects, action, options] of [
	['one replica of two', [pair(), budget('web', {minAvailable: 1})], noExecute],
	['an agent that tolerates everything', [daemonSet('agent', {tolerations: [{operator: 'Exists'}]})], noExecute],
	['a NoSchedule taint', [pod('bare', onA)], taint('drill:NoSchedule')],
	["a scenario's own pod", [pod('bare', onA)], noExecute, {ownNamespace: 'default'}],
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
	t.deepEqual(codesOf(hazards), ['hazard-unseen']);
});

/** A guard whose user does `answer`. `asked` collects each question's verdict and password. */
function guardOn(cluster, answer, {actor} = startRun(cluster)) {
	const asked = [];
	const question = ({forecast}) => ({
		async ask(password) {
			asked.push([forecast.verdict, password]);
			return answer(asked.length);
		},
	});
	return {asked, guard: new Guard(actor, {isAlwaysAsking: true, question})};
}

for (const [title, action, worsen, expected] of [
	['a hazard appears', noExecute, (cluster) => cluster.create(pod('bare', onA)), ['degraded', 'a']],
	[
		'safe becomes unknown',
		drain,
		(cluster) => cluster.state.gaps.set('PodDisruptionBudget', 'forbidden'),
		['unknown', undefined],
	],
	[
		'safe becomes blocked',
		drain,
		(cluster) => cluster.create(budget('web', {minAvailable: 2})),
		['blocked', undefined],
	],
]) {
	test(`a question is asked again if ${title} meanwhile`, async (t) => {
		const cluster = clusterWith(deployment('web', {replicas: 2}));
		const {guard, asked} = guardOn(cluster, async (count) => {
			await (count === 1 && worsen(cluster));
			await cluster.settle();
			return count === 1;
		});
		await t.throwsAsync(guard.act(action), {code: 'not-confirmed'});
		t.deepEqual(asked, [['safe', undefined], expected]);
		t.like(cluster.state.get('Node', 'a'), {isCordoned: false, taints: {length: 0}});
	});
}

test('a hazard that was accepted on one node is asked about on another', async (t) => {
	const cluster = clusterWith(daemonSet('agent'));
	const {guard, asked} = guardOn(cluster, () => true);
	await guard.act({type: 'cordon', nodes: ['b']});
	await guard.act(noExecute);
	await guard.act({...noExecute, nodes: ['b']});
	t.deepEqual(
		asked.map(([, password]) => password),
		[undefined, 'a', 'b'],
	);
});

test('an accepted hazard does not take the name again when only a plain term is new', async (t) => {
	const cluster = clusterWith(pod('bare', onA));
	const {guard} = guardOn(cluster, () => true);
	const proposal = await propose(cluster, noExecute);
	const passwords = [];
	const ask = async (password) => passwords.push(password) > 0;
	await guard.agree([proposal], {ask});
	await guard.agree([proposal, {action: {type: 'cordon', nodes: ['b']}, hazards: []}], {ask});
	await cluster.create(pod('other', {nodeName: 'b'}));
	await cluster.settle();
	await guard.agree([proposal, await propose(cluster, {...noExecute, nodes: ['b']})], {ask});
	t.deepEqual(passwords, ['a', undefined, 'b']);
});

test("a caller's own forecast does not hide a taint's hazards", async (t) => {
	const cluster = clusterWith(pod('bare', onA));
	const {forecast} = await propose(cluster, noExecute);
	const {guard, asked} = guardOn(cluster, () => false);
	await t.throwsAsync(guard.act(noExecute, forecast), {code: 'not-confirmed'});
	t.deepEqual(asked, [['degraded', 'a']]);
});

function claimDeleter(replicas) {
	const claim = {
		metadata: {name: 'data'},
		spec: {accessModes: ['ReadWriteOnce'], resources: {requests: {storage: '1Gi'}}},
	};
	const spec = {
		volumeClaimTemplates: [claim],
		podManagementPolicy: 'Parallel',
		persistentVolumeClaimRetentionPolicy: {whenScaled: 'Delete'},
	};
	return statefulSet('db', {replicas, spec});
}

const scaleDatabase = (replicas) => ({type: 'scale', workload: 'default/StatefulSet/db', replicas});

test("a scale that deletes claims takes the workload's name, and again if more would go", async (t) => {
	const cluster = clusterWith(claimDeleter(2));
	const {guard, asked} = guardOn(cluster, async (count) => {
		await startRun(cluster).act(scaleDatabase(3));
		await cluster.settle();
		return count === 1;
	});
	await t.throwsAsync(guard.act(scaleDatabase(1)), {code: 'not-confirmed'});
	t.deepEqual(asked, [
		['degraded', 'db'],
		['degraded', 'db'],
	]);
});

test('undoing a scale up is a hazard if it deletes claims', async (t) => {
	const cluster = clusterWith(claimDeleter(1));
	const run = startRun(cluster);
	await run.act(scaleDatabase(2));
	await cluster.settle();
	const {hazards} = await propose(cluster, {type: 'undo', runs: [run.actor.run.id]});
	t.deepEqual(codesOf(hazards), ['claims-deleted']);
});

test('an undo that cannot be forecast still works, and still knows its hazards', async (t) => {
	const cluster = clusterWith();
	await startRun(cluster).act(noExecute);
	const run = startRun(cluster);
	await run.act(taint('drill-'));
	await cluster.create(pod('bare', onA));
	await cluster.settle();
	cluster.loaded = async () => {
		throw new Error('No copy can be made.');
	};

	const {guard, asked} = guardOn(cluster, () => true, run);
	await guard.act({type: 'undo', runs: [run.actor.run.id]});
	t.deepEqual(asked, [['unknown', 'a']]);
	t.like(cluster.state.get('Node', 'a').taints, [{key: 'drill'}]);
});

const scaleUp = {type: 'scale', workload: 'default/Deployment/web', replicas: 3};
const closeB = (cluster) => cluster.patch({kind: 'Node', name: 'b'}, {spec: {unschedulable: true}});
const closeBoth = (cluster) => startRun(cluster).act({type: 'cordon', nodes: ['a', 'b']});

for (const [title, action, meddle, expected] of [
	['nothing else happens', drain, () => undefined, []],
	['a replacement finds no node', drain, closeB, ['differs-pending', 'differs-final']],
	[
		'a replacement never starts',
		drain,
		(cluster) => cluster.setPower('b', false),
		['differs-final', 'differs-unsettled'],
	],
	['a new pod never starts', scaleUp, closeBoth, ['differs-final']],
]) {
	test(`the outcome is compared with the forecast when ${title}`, async (t) => {
		const cluster = clusterWith(deployment('web', {replicas: 2}));
		const {forecast} = await propose(cluster, action);
		await meddle(cluster);
		const timeline = new Timeline();
		cluster.subscribe((change) => timeline.apply(change, cluster.state));
		const {actor, act} = startRun(cluster);
		const found = await finalDifferences(actor, forecast, timeline, await act(action));
		t.deepEqual(
			found.map(({code}) => code).filter((code) => code !== 'differs-lowest'),
			expected,
		);
	});
}
