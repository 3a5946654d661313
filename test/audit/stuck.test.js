import test from 'ava';
import {cordonOf} from '../../source/audit/stuck/cordon.ts';
import {explainDrain} from '../../source/audit/stuck/index.ts';
import {perform} from '../../source/operations/perform.ts';
import {newRun} from '../../source/operations/run.ts';
import {holdupJson} from '../../source/report/why-node.ts';
import {say} from '../../source/words/say.ts';
import {act, apply, clusterOf, drain, dumpOf, nodes, withPods} from '../forecast/_cluster.js';
import {kubedrill} from '../support/cli.js';
import {antiAffinity, budget, deployment, job, node, pod, statefulSet} from '../support/manifests.js';
import {readObject} from '../support/records.js';

const web = (replicas, options) => deployment('web', {replicas, ...options});
const oneAtATime = budget('web', {maxUnavailable: 1});
const finalizers = ['example.com/backup'];

async function answersOn(cluster, name = 'a') {
	const holdups = await explainDrain(cluster, name, {isProving: true});
	return holdups
		.map((holdup) => holdupJson(holdup))
		.map(({reason, fixes, ...rest}) => ({
			...rest,
			reason: say(reason, 'en'),
			fixes: fixes.map(({title}) => title.code ?? 'usual'),
		}));
}

async function expectOne(t, cluster, ...[cause, reason, fix]) {
	const answers = await answersOn(cluster);
	t.like(answers, [{cause}]);
	t.is(answers.length, 1);
	t.regex(answers[0].reason, reason);
	t.is(answers[0].fixes[0], fix);
}

test('a budget is followed to the replacement that has no room', async (t) => {
	const cluster = await clusterOf(nodes('a'), [web(2, {cpu: 1.5}), oneAtATime], nodes('b', {cpu: 1}));
	await act(cluster, drain('a'));
	const [{key}] = cluster.state.unscheduledPods();
	await expectOne(
		t,
		cluster,
		'no-room',
		new RegExp(`Budget default/web.+${key}.+b, where cpu is 500m short`),
		'fix-add-nodes',
	);
});

test('a budget is followed to a pod that crashes on another node', async (t) => {
	const healthy = await clusterOf(nodes('a b'), [web(2, antiAffinity('web')), oneAtATime], nodes('c'));
	const cluster = withPods(healthy, healthy.state.podsOn('b'), {isReady: false, waitingReason: 'CrashLoopBackOff'});
	await expectOne(t, cluster, 'unready-pods', /Budget default\/web.+ on b keeps crashing/, 'step-mend');
});

test('a budget that waits for a pod to start says when it should open', async (t) => {
	const healthy = await clusterOf(nodes('a b'), [web(2, antiAffinity('web')), oneAtATime], nodes('c'));
	const cluster = withPods(healthy, healthy.state.podsOn('b'), {isReady: false, phase: 'Pending'});
	await expectOne(t, cluster, 'unready-pods', /on b is not ready.+by itself/, 'step-wait');
});

test('a budget is followed to a sibling that a finalizer holds', async (t) => {
	const db = statefulSet('web', {replicas: 2, ...antiAffinity('web')});
	const healthy = await clusterOf(nodes('a b'), [db, oneAtATime], nodes('c'));
	const cluster = withPods(healthy, healthy.state.podsOn('b'), {finalizers, deletesAt: healthy.now() - 60_000});
	await expectOne(t, cluster, 'unready-pods', /once it has gone.+example.com\/backup/, 'step-finalizer-owner');
});

for (const [title, fields, ...expected] of [
	[
		'a finalizer',
		{finalizers, phase: 'Failed', late: 1},
		'never-terminates',
		/example.com\/backup/,
		'step-finalizer-owner',
	],
	['a grace period', {late: -300_000}, 'grace-period', /ends at \d{4}-/, 'step-wait'],
	['a kubelet that does not answer', {late: 300_000}, 'never-terminates', /has not confirmed/, 'step-kubelet'],
]) {
	test(`a terminating pod is held by ${title}`, async (t) => {
		const healthy = await clusterOf(nodes('a'), web(1));
		const cluster = withPods(healthy, healthy.state.podsOn('a'), {...fields, deletesAt: healthy.now() - fields.late});
		await expectOne(t, cluster, ...expected);
	});
}

test('a dead node holds its pods', async (t) => {
	const cluster = await clusterOf(nodes('a'), web(1), nodes('b'));
	await act(cluster, {type: 'outage', nodes: ['a']});
	await expectOne(t, cluster, 'never-terminates', /a is down/, 'step-revive');
});

test('where budgets cannot be read, no pod is said to be free', async (t) => {
	const cluster = withPods(await clusterOf(nodes('a'), web(1), nodes('b')), [], {});
	cluster.state.gaps.set('PodDisruptionBudget', 'forbidden');
	await expectOne(t, cluster, 'incomplete-view', /forbidden/, 'usual');
});

const guard = {
	apiVersion: 'admissionregistration.k8s.io/v1',
	kind: 'ValidatingWebhookConfiguration',
	metadata: {name: 'guard'},
	webhooks: [
		{
			name: 'guard.example.com',
			clientConfig: {url: 'https://guard.example.com'},
			rules: [{apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods/eviction']}],
		},
	],
};

for (const [objects, ...expected] of [
	[[web(1)], 'none', /Nothing holds/, 'step-drain'],
	[[pod('bare')], 'no-controller', /--force/, 'step-drain'],
	[[web(1, {annotations: {'karpenter.sh/do-not-disrupt': 'true'}})], 'do-not-disrupt', /karpenter/, 'step-spare'],
	[[web(1), guard], 'webhook', /guard.example.com/, 'step-webhook'],
	[[web(1), budget('web', {minAvailable: 1})], 'closed-budget', /never allows/, 'fix-surge'],
	[
		[web(1), oneAtATime, budget('two', {app: 'web', maxUnavailable: 1})],
		'overlapping-budgets',
		/default\/two/,
		'fix-pair',
	],
]) {
	test(`a pod that stays for the cause ${expected[0]} gets a next step`, async (t) => {
		await expectOne(t, await clusterOf(nodes('a'), objects, nodes('b c')), ...expected);
	});
}

test('a cordon is traced to the journal, a field manager or a tool', async (t) => {
	const cluster = await clusterOf(nodes('a'));
	await perform({type: 'cordon', nodes: ['a']}, {cluster, run: newRun('night', cluster.now())});
	t.like(await cordonOf(cluster, cluster.state.get('Node', 'a')), {by: {code: 'cordon-by-run'}, at: cluster.now()});

	const time = '2026-01-01T00:00:00Z';
	const cordonWith = async (options, managedFields) => {
		const object = node('a', options);
		return cordonOf(cluster, readObject({...object, metadata: {...object.metadata, managedFields}}));
	};

	const managed = [{manager: 'kubectl', time, fieldsV1: {'f:spec': {'f:unschedulable': {}}}}];
	t.deepEqual(await cordonWith({unschedulable: true}, managed), {by: 'kubectl', at: Date.parse(time)});
	t.like(await cordonWith({unschedulable: true, annotations: {'weave.works/kured-reboot-in-progress': time}}), {
		by: 'kured',
	});
	t.deepEqual(await cordonWith({taints: ['ToBeDeletedByClusterAutoscaler=1767225600:NoSchedule']}), {
		by: 'cluster-autoscaler',
		at: Date.parse(time),
	});
	t.is(await cordonWith({}), undefined);
});

test('why --node prints each pod that is left as JSON, and refuses a node that is not there', async (t) => {
	const cluster = await clusterOf(nodes('a'), [web(1), budget('web', {minAvailable: 1})], nodes('b'));
	await act(cluster, apply(pod('other', {nodeName: 'b'})), drain('a'));
	const ask = async (name) => kubedrill(['why', '--node', name, '--from', '-', '-o', 'json'], {input: dumpOf(cluster)});
	const [found, missing] = await Promise.all([ask('a'), ask('z')]);
	// A dump with no namespaces is partial, and proves no fix.
	const remaining = [{pod: cluster.state.podsOn('a')[0].key, cause: 'closed-budget', fixes: [{proven: false}]}];
	t.like(JSON.parse(found.stdout), {nodes: [{name: 'a', cordoned: true, remaining}]});
	t.deepEqual([found.code, missing.code], [0, 2]);
});

test('a budget that cannot count names the pod whose owner has no scale', async (t) => {
	const migration = job('migrate', {labels: {app: 'web'}, nodeName: 'b'});
	const cluster = await clusterOf(nodes('a b'), [web(2, antiAffinity('web')), oneAtATime], migration, nodes('c'));
	await expectOne(t, cluster, 'closed-budget', /default\/migrate-.+Job has no scale/, 'step-recount');
});

test('a primary is followed to the replica that crashes', async (t) => {
	const ownerReferences = [
		{apiVersion: 'postgresql.cnpg.io/v1', kind: 'Cluster', name: 'pg', uid: 'pg', controller: true},
	];
	const instance = (name, nodeName, role) => {
		const made = pod(name, {nodeName, labels: {app: role, 'cnpg.io/instanceRole': role}});
		return {...made, metadata: {...made.metadata, ownerReferences}};
	};

	const objects = [
		instance('pg-1', 'a', 'primary'),
		instance('pg-2', 'b', 'replica'),
		budget('primary', {minAvailable: 1}),
	];
	const healthy = await clusterOf(nodes('a b'), objects);
	const cluster = withPods(healthy, healthy.state.podsOn('b'), {isReady: false, waitingReason: 'CrashLoopBackOff'});
	await expectOne(t, cluster, 'operator', /pg-2 on b keeps crashing/, 'step-mend');
});
