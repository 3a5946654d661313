import test from 'ava';
import {openDemo} from '../../source/simulator/demo.ts';
import {simulateFile} from '../../source/simulator/from-objects.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {propose} from '../../source/guard/proposal.ts';
import {InputError} from '../../source/base/errors.ts';
import {ClusterState} from '../../source/state/state.ts';
import {budget, deployment, hostLabel, pod} from '../support/manifests.js';
import {captured, follow, podsOf, readyOf, simulate, start} from '../support/simulated.js';

const bareNode = {apiVersion: 'v1', kind: 'Node', metadata: {name: 'only'}};

const open = (manifests, state = new ClusterState()) =>
	simulateFile({state, manifests, capturedAt: start, version: '', name: 'x.yaml', basis: 'x'}, {pace: 'instant'});

test('hand-written nodes are ready, and pods written on them are running', (t) => {
	const placed = pod('web', {namespace: 'unlisted', nodeName: 'only'});
	const {state} = open([budget('web', {namespace: 'unlisted', minAvailable: 0}), placed, bareNode]);
	t.like(state.get('Node', 'only'), {ready: 'True', labels: {[hostLabel]: 'only'}, allocatable: {pods: 110}});
	t.like(state.get('Pod', 'unlisted/web'), {phase: 'Running', isReady: true});
	t.like(state.get('PodDisruptionBudget', 'unlisted/web').status, {currentHealthy: 1, disruptionsAllowed: 1});
});

test('a simulation taken up at the moment another began gives out UIDs of its own', (t) => {
	const first = open([bareNode, deployment('one', {replicas: 3})]);
	const {state} = open([deployment('two', {replicas: 3})], first.state.fork());
	const uids = ['Node', 'Deployment', 'ReplicaSet', 'Pod'].flatMap((kind) => state.all(kind)).map(({uid}) => uid);
	t.is(new Set(uids).size, 11);
});

test('a status that was written down is kept', async (t) => {
	const unready = {conditions: [{type: 'Ready', status: 'False'}]};
	const cluster = open([bareNode, {...pod('web', {nodeName: 'only'}), status: {phase: 'Running', ...unready}}]);
	await cluster.settle();
	t.deepEqual(readyOf(cluster, 'web'), []);
	t.is(open([{...bareNode, status: unready}]).state.get('Node', 'only').ready, 'False');
});

test('workloads have their pods at once, while a listed pod waits until the cluster is set going', async (t) => {
	const cluster = open([bareNode, pod('listed'), deployment('web', {replicas: 2})]);
	t.is(readyOf(cluster, 'web').length, 2);
	t.like(podsOf(cluster, 'listed'), [{node: undefined, unscheduled: undefined}]);
	await cluster.settle();
	t.is(readyOf(cluster, 'listed').length, 1);
});

test('a manifest beside a dump updates the workload of its name', async (t) => {
	const {state} = captured(await simulate([deployment('web')]));
	const cluster = open([deployment('web', {replicas: 3})], state);
	t.deepEqual([readyOf(cluster, 'web').length, state.count('ReplicaSet')], [3, 1]);
});

test('a manifest that a cluster would refuse is bad input', (t) => {
	const {text} = t.throws(
		() => open([bareNode, deployment('web', {spec: {selector: {matchLabels: {app: 'other'}}}})]),
		{
			instanceOf: InputError,
			code: 'manifest-refused',
		},
	);
	t.regex(text.facts[0], /Deployment.apps "web" is invalid/);
});

test('the demo opens healthy and at rest', async (t) => {
	const demo = await openDemo({pace: 'instant'});
	const changes = follow(demo);
	await demo.settle();
	t.deepEqual([changes, demo.doubts], [[], []]);
	t.true(demo.state.count('Pod') > 20 && demo.state.all('Pod').every(({isReady}) => isReady));
});

for (const nodes of [['worker-1'], ['worker-2'], ['worker-3'], ['worker-3', 'worker-6']]) {
	test(`a NoExecute taint on the demo's ${nodes.join(' and ')} does no lasting harm`, async (t) => {
		const action = {type: 'taint', nodes, edit: {add: {key: 'drill', effect: 'NoExecute'}}};
		const {hazards} = await propose(await openDemo({pace: 'instant'}), action, {});
		t.deepEqual(hazards, []);
	});
}

test('draining the demo has something to teach on two nodes', async (t) => {
	const demo = await openDemo({pace: 'instant'});
	const verdicts = [];
	for (const {name} of demo.state.nodes()) {
		const {verdict} = await forecast(demo, [{type: 'drain', nodes: [name], options: {ignoreDaemonsets: true}}]);
		verdicts.push(verdict);
	}

	t.deepEqual(verdicts, ['safe', 'safe', 'safe', 'blocked', 'blocked', 'safe']);
});
