import test from 'ava';
import {audit} from '../../source/audit/audit.ts';
import {fixesForForecast} from '../../source/audit/fixes/index.ts';
import {explainDrain} from '../../source/audit/stuck/index.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {baseOf} from '../../source/forecast/rehearse.ts';
import {journalOf} from '../../source/operations/journal.ts';
import {perform} from '../../source/operations/perform.ts';
import {newRun} from '../../source/operations/run.ts';
import {commandsFor} from '../../source/operations/surge/commands.ts';
import {setCounts} from '../../source/operations/surge/counts.ts';
import {isSettledAt} from '../../source/operations/surge/stand-ins.ts';
import {act, clusterOf, drain, nodes, volumeOn} from '../forecast/_cluster.js';
import {autoscaler} from '../support/autoscalers.js';
import {antiAffinity, budget, deployment, spread, statefulSet, zoneLabel} from '../support/manifests.js';

const id = 'default/Deployment/web';
const web = (replicas, options) => deployment('web', {replicas, ...options});
const surge = (options) => drain('a', {surge: true, ...options});
const allOnA = async (...objects) => clusterOf(nodes('a'), objects, nodes('b c'));
const onAandB = async (...objects) => clusterOf(nodes('a b'), objects, nodes('c'));
const countOf = ({state}) => state.workload(id).spec.replicas;
const boundsOf = ({state}) => state.get('HorizontalPodAutoscaler', 'default/web').spec;
const surgesLeft = ({state}) => state.journalled().filter(({kind}) => kind !== 'Node');
const scale = (replicas) => ({type: 'scale', workload: id, replicas});
const quota = (pods) => ({
	apiVersion: 'v1',
	kind: 'ResourceQuota',
	metadata: {name: 'pods', namespace: 'default'},
	spec: {hard: {pods: String(pods)}},
});

/** Drains for real, and does `meanwhile` once the first pod waits for its replacement. */
async function drainWhile(cluster, meanwhile, run = newRun('drain', cluster.now())) {
	const stopper = new AbortController();
	const progress = [];
	const report = (each) => progress.push(each);
	const work = perform(surge(), {cluster, run, report, signal: stopper.signal});
	await cluster.until(() => cluster.state.podsOf(id).some(({node, isReady}) => node && !isReady));
	await meanwhile(stopper);
	const {obstacles} = await work.catch((error) => ({obstacles: error}));
	await cluster.settle();
	return {obstacles, progress};
}

const setCount = async (cluster, replicas) => cluster.patch(cluster.state.workload(id), {spec: {replicas}});

for (const [title, place, replicas, ...others] of [
	['a single replica', allOnA, 1],
	['a single replica under minAvailable: 1', allOnA, 1, budget('web', {minAvailable: 1})],
	['a single replica under 50%', allOnA, 1, budget('web', {minAvailable: '50%'})],
	['2 of 2', onAandB, 2, budget('web', {minAvailable: 2})],
	['2 of 2, pinned by an autoscaler', onAandB, 2, budget('web', {minAvailable: 2}), autoscaler('web', 2, 2)],
	['3 on one node', allOnA, 3],
	['3 on one node, one at a time', allOnA, 3, budget('web', {maxUnavailable: 1})],
	['3 on one node, one at a time, with quota for no seventh', allOnA, 3, budget('web', {maxUnavailable: 1}), quota(6)],
	['3 on one node, with quota for one more', allOnA, 3, quota(4)],
]) {
	test(`${title}: no pod is ever missing`, async (t) => {
		const cluster = await place(web(replicas), ...others);
		const expected = await forecast(cluster, [surge()]);
		t.is(expected.verdict, 'safe');
		t.like(expected.workloads, [{desired: replicas, minReady: replicas, finalReady: replicas}]);
		t.true(expected.pods.every(({fate, from, to}) => fate === 'moved' && from === 'a' && to !== 'a'));

		t.like(await drainWhile(cluster, () => undefined), {obstacles: []});
		t.deepEqual([cluster.state.podsOn('a'), countOf(cluster), surgesLeft(cluster)], [[], replicas, []]);
	});
}

const disk = {volumes: [{name: 'data', persistentVolumeClaim: {claimName: 'data'}}]};
const owned = (object) => ({
	...object,
	metadata: {
		...object.metadata,
		ownerReferences: [{apiVersion: 'example.com/v1', kind: 'App', name: 'web', uid: 'app', controller: true}],
	},
});

for (const [title, bar, ...objects] of [
	['Recreate', 'recreate', web(1, {spec: {strategy: {type: 'Recreate'}}})],
	['a StatefulSet', 'stateful', statefulSet('web')],
	['a single-attach disk', 'disk', ...volumeOn('data', zoneLabel, 'a'), web(1, disk)],
	['an operator', 'owner', owned(web(1))],
	['KEDA', 'owner', web(1), owned(autoscaler('web', 1, 3))],
	['maxUnavailable: 0', 'budget', web(1), budget('web', {maxUnavailable: 0})],
	['minAvailable: 100%', 'budget', web(1), budget('web', {minAvailable: '100%'})],
	['2 of 1', 'budget', web(1), budget('web', {minAvailable: 2})],
]) {
	test(`no surge, and why: ${title}`, async (t) => {
		const cluster = await allOnA(...objects);
		const [plain, surged] = [await forecast(cluster, [drain('a')]), await forecast(cluster, [surge()])];
		t.not(surged.verdict, 'safe');
		t.deepEqual(surged.workloads, plain.workloads);
		t.is(surged.notes.find(({code}) => code === 'surge-barred').facts[1].code, `surge-bar-${bar}`);
		t.deepEqual(commandsFor(surge(), cluster.state), ['kubectl drain a']);
	});
}

for (const [cause, ...stages] of [
	['no-room', nodes('a'), [web(1, {cpu: 2})], nodes('b', {cpu: 1})],
	['not-replaced', nodes('a'), [web(1), quota(1)], nodes('b')],
	['placement-rules', nodes('a1'), nodes('a'), [web(2, antiAffinity('web')), budget('web', {minAvailable: 2})]],
]) {
	test(`an extra pod that cannot start leaves the old one running: ${cause}`, async (t) => {
		const cluster = await clusterOf(...stages);
		const {risks, workloads} = await forecast(cluster, [surge()]);
		t.like(risks, [{verdict: 'blocked', cause}]);
		t.true(workloads.every(({desired, minReady, finalReady}) => minReady === desired && finalReady === desired));
	});
}

test('with no room, a workload goes without its surge if it can spare a pod, or its downtime is accepted', async (t) => {
	const spare = await forecast(await onAandB(web(2, antiAffinity('web')), quota(2)), [surge()]);
	t.like(spare, {verdict: 'safe', workloads: [{minReady: 1, finalReady: 2}]});
	t.true(spare.notes.some(({code}) => code === 'surge-forgone'));

	const accepted = await forecast(await allOnA(web(1), quota(1)), [surge({accept: [id]})]);
	t.like(accepted.risks, [{verdict: 'degraded', cause: 'single-replica'}]);
});

test('a workload that can spare a pod keeps its spread over zones', async (t) => {
	const cluster = await clusterOf(nodes('a b'), [web(2, spread('web'))], nodes('a2', {cpu: 1}), nodes('b2'));
	t.like(await forecast(cluster, [surge()]), {verdict: 'safe', pods: [{to: 'a2'}], notes: [{code: 'surge-barred'}]});
});

test('a paused Deployment is surged, and minReadySeconds is waited out', async (t) => {
	const cluster = await allOnA(web(1, {spec: {minReadySeconds: 40}}));
	await cluster.patch(cluster.state.workload(id), {spec: {paused: true}});
	const {verdict, seconds} = await forecast(cluster, [surge()]);
	t.is(verdict, 'safe');
	t.true(seconds > 40);
});

test('a rollout that is stuck holds the last ready pod', async (t) => {
	const cluster = await allOnA(web(1));
	await act(cluster, {type: 'apply', objects: [web(1, {cpu: 64})]});
	const {risks} = await forecast(cluster, [surge()]);
	t.like(risks, [{verdict: 'blocked', text: {code: 'surge-holds'}}]);
	t.is(risks[0].text.facts[1].code, 'surge-rolling-out');
});

test('an interruption restores the count and the bounds', async (t) => {
	const cluster = await allOnA(web(1), autoscaler('web', 1, 1));
	const [old] = cluster.state.podsOf(id);
	await drainWhile(cluster, (stopper) => stopper.abort());
	t.deepEqual([cluster.state.podsOf(id), surgesLeft(cluster)], [[old], []]);
	t.like(boundsOf(cluster), {minReplicas: 1, maxReplicas: 1});
});

test('nothing is evicted on the strength of a surge that was undone', async (t) => {
	const cluster = await allOnA(web(1));
	const [old] = cluster.state.podsOf(id);
	const {obstacles} = await drainWhile(cluster, async () => setCount(cluster, 1));
	t.like(obstacles, [{cause: 'surge', reason: {code: 'surge-undone'}}]);
	t.deepEqual([cluster.state.podsOf(id), surgesLeft(cluster)], [[old], []]);
});

test('ready pods count for nothing while their ReplicaSet may yet act on a lower count', async (t) => {
	const {state} = await allOnA(web(2));
	t.true(isSettledAt(state, id, 2));
	const [set] = state.replicaSetsOf(id);
	for (const change of [{spec: {...set.spec, replicas: 1}}, {generation: 9, status: {observedGeneration: 8}}]) {
		state.put({...set, ...change});
		t.false(isSettledAt(state, id, 2));
	}
});

test('a count that someone raises meanwhile is kept', async (t) => {
	const cluster = await allOnA(web(1));
	const {obstacles, progress} = await drainWhile(cluster, async () => setCount(cluster, 5));
	t.deepEqual([obstacles, countOf(cluster), surgesLeft(cluster)], [[], 5, []]);
	t.true(progress.some(({text}) => text?.code === 'change-overtaken'));
});

test('a scale by the same run outlives its surge, and is still undone', async (t) => {
	const cluster = await allOnA(web(1));
	const run = newRun('console', cluster.now());
	await perform(scale(2), {cluster, run});
	await cluster.settle();
	await drainWhile(cluster, () => undefined, run);
	t.is(countOf(cluster), 2);
	await perform({type: 'undo', runs: [run.id]}, {cluster, run});
	t.deepEqual([countOf(cluster), journalOf(cluster.state)], [1, []]);
});

for (const node of ['a', 'b']) {
	test(`a resumed run does not surge twice, ${node === 'a' ? 'before' : 'after'} its eviction`, async (t) => {
		const cluster = await clusterOf(nodes(node), [web(1)], nodes(node === 'a' ? 'b' : 'a'));
		const actor = {cluster, run: newRun('plan', cluster.now())};
		await perform({type: 'cordon', nodes: ['a']}, actor);
		await setCounts(actor, cluster.state.workload(id), (count) => count + 1);
		await cluster.settle();
		const counts = new Set();
		cluster.subscribe(() => counts.add(countOf(cluster)));
		t.like(await perform(surge(), actor), {obstacles: []});
		t.deepEqual([Math.max(2, ...counts), countOf(cluster), surgesLeft(cluster)], [2, 1, []]);
	});
}

test('a run that is resumed without a surge still restores the count', async (t) => {
	const cluster = await allOnA(web(1));
	const actor = {cluster, run: newRun('plan', cluster.now())};
	await perform({type: 'cordon', nodes: ['a']}, actor);
	await setCounts(actor, cluster.state.workload(id), (count) => count + 1);
	await cluster.settle();
	t.like(await perform(drain('a'), actor), {obstacles: []});
	t.deepEqual([countOf(cluster), surgesLeft(cluster)], [1, []]);
});

test('the kubectl equivalent raises, waits, drains and restores', async (t) => {
	const {state} = await allOnA(web(1), autoscaler('web', 1, 1));
	const bounds = (count) =>
		`kubectl patch hpa/web -n default --type=merge -p '{"spec":{"minReplicas":${count},"maxReplicas":${count}}}'`;
	t.deepEqual(commandsFor(surge(), state), [
		'kubectl cordon a',
		'kubectl scale deployment/web -n default --replicas=2',
		bounds(2),
		'kubectl rollout status deployment/web -n default',
		'kubectl drain a',
		bounds(1),
		'kubectl scale deployment/web -n default --replicas=1',
	]);
});

test('it is the first fix where it is proven, and only there', async (t) => {
	const cluster = await allOnA(web(1), budget('web', {minAvailable: 1}), deployment('api'));
	const fixesOn = async (each) =>
		fixesForForecast(await baseOf(each), [drain('a')], await forecast(each, [drain('a')]));
	const [first, ...others] = await fixesOn(cluster);
	t.like(first, {title: {facts: [[id, 'default/Deployment/api']]}, commands: ['kubedrill drain a --surge']});
	t.false(others.some(({title}) => title.code === 'fix-surge'));

	const commands = ['kubedrill drain a --ignore-daemonsets --surge'];
	const {findings} = await audit(cluster);
	t.like(findings.find(({cause}) => cause === 'closed-budget').fixes, [{commands}]);
	const holdups = await explainDrain(cluster, 'a', {isProving: true});
	t.like(holdups.find(({pod}) => pod.workload === id).fixes, [{commands, proven: true}]);

	const cramped = await fixesOn(await allOnA(web(1), budget('web', {minAvailable: 1}), quota(1)));
	t.false(cramped.some(({title}) => title.code === 'fix-surge'));
});
