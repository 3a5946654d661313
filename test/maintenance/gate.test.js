import test from 'ava';
import {prepare, prepareApproved} from '../../source/maintenance/prepare.ts';
import {runPlan} from '../../source/maintenance/runner.ts';
import {SimulatedCluster} from '../../source/simulator/index.ts';
import {clusterOf, nodes} from '../forecast/_cluster.js';
import {budget, deployment, hostLabel} from '../support/manifests.js';

const oneByOne = {maxParallel: 1, gate: 'true'};
const skip = async () => 'skip';

/** Resolves with the waves that began and the nodes whose gate was asked, in order. */
async function stepsOf(cluster, maintenance, {onStage, ...options} = {}) {
	const steps = [];
	const onEvent = (event) => {
		if (event.type === 'wave') {
			steps.push(event.nodes.join(' '));
		} else if (event.type === 'stage') {
			onStage?.(`${event.node} ${event.stage}`);
		} else if (event.text?.facts?.[0] === 'gate') {
			steps.push(`gate ${event.node}`);
		}
	};

	await runPlan(cluster, maintenance, {gate: 'true', policy: {yes: true}, timeout: 60_000, onEvent, ...options});
	return steps;
}

/** Stops a roll while this node is out. */
async function interruptAt(t, cluster, maintenance, node) {
	const stopper = new AbortController();
	const onStage = (stage) => stage === `${node} recovering` && stopper.abort();
	await t.throwsAsync(stepsOf(cluster, maintenance, {onStage, signal: stopper.signal}), {any: true});
}

test('to skip a workload that does not recover is not to skip the gate', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2'), [deployment('db', {nodeSelector: {[hostLabel]: 'a1'}})]);
	const taint = {spec: {taints: [{key: 'broken', effect: 'NoSchedule'}]}};
	const onStage = (stage) => stage === 'a1 recovering' && cluster.patch({kind: 'Node', name: 'a1'}, taint);
	const asked = [];
	const decide = async ({nodes}) => asked.push(nodes) && 'skip';
	const steps = await stepsOf(cluster, await prepare(cluster, {nodes: ['a1'], accept: ['db']}), {onStage, decide});
	t.deepEqual([asked, steps], [[[]], ['a1', 'gate a1']]);
});

test('a node that is skipped while it is out still has its gate', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2'));
	const onStage = (stage) => stage === 'a1 verifying' && cluster.setPower('a1', false);
	const options = {onStage, decide: skip, soak: 120_000};
	t.deepEqual(await stepsOf(cluster, await prepare(cluster, oneByOne), options), ['a1', 'gate a1', 'a2', 'gate a2']);
});

test('a gate that was put off for a node is asked if that node is skipped', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 a3'));
	await interruptAt(t, cluster, await prepare(cluster, oneByOne), 'a2');
	await cluster.create(deployment('web', {nodeName: 'a2'}));
	await cluster.create(budget('web', {minAvailable: 1}));
	await cluster.settle();
	const steps = await stepsOf(cluster, await prepare(cluster, oneByOne), {decide: skip});
	t.deepEqual(steps, ['gate a2', 'a3', 'gate a3']);
});

test('a gate that was skipped does not stand in the way of the next', async (t) => {
	const {state, identity} = await clusterOf(nodes('a1 a2'));
	const cluster = new SimulatedCluster(state, {
		identity: {...identity, mode: 'live'},
		now: Date.now(),
		pace: 'instant',
	});
	const options = {gate: 'test "$NODE" = a2', decide: skip, timeout: 10_000};
	t.deepEqual(await stepsOf(cluster, await prepare(cluster, oneByOne), options), ['a1', 'gate a1', 'a2', 'gate a2']);
});

test('a saved plan first brings back the node that is out', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 a3'));
	const {plan} = await prepare(cluster, oneByOne);
	await interruptAt(t, cluster, await prepare(cluster, {nodes: ['a3']}), 'a3');
	const steps = await stepsOf(cluster, await prepareApproved(cluster, plan, oneByOne));
	t.deepEqual(steps, ['a3', 'gate a3', 'a1', 'gate a1', 'a2', 'gate a2']);
});

test('a resumed wave begins no node before those that are out have had their gate', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 a3 a4 a5'));
	const {plan} = await prepare(cluster, oneByOne);
	const first = await prepare(cluster, {nodes: ['a2', 'a4']});
	await interruptAt(
		t,
		cluster,
		{...first, isResumed: true, done: ['a5'], plan: {...plan, waves: [['a2', 'a4']]}},
		'a4',
	);
	const waves = [
		['a1', 'a2'],
		['a3', 'a4'],
	];
	const resumed = await prepareApproved(cluster, {...plan, waves}, oneByOne);
	const steps = await stepsOf(cluster, resumed);
	t.deepEqual(steps.slice(0, 2), ['a2', 'a4']);
	t.deepEqual(steps.slice(2, 4).toSorted(), ['gate a2', 'gate a4']);
	t.deepEqual(steps.slice(4), ['a1', 'gate a1', 'a3', 'gate a3']);
});
