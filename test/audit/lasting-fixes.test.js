import {writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {audit} from '../../source/audit/audit.ts';
import {readPlanFile} from '../../source/maintenance/file.ts';
import {caveatsOf} from '../../source/report/forecast.ts';
import {say} from '../../source/words/say.ts';
import {act, apply, clusterOf, nodes, operated} from '../forecast/_cluster.js';
import {autoscaler} from '../support/autoscalers.js';
import {temporaryFolder} from '../support/environment.js';
import {budget, deployment, spread, statefulSet} from '../support/manifests.js';

const id = 'default/Deployment/web';
const web = (replicas, options) => deployment('web', {replicas, ...options});
const withMetadata = (object, metadata) => ({...object, metadata: {...object.metadata, ...metadata}});
const ownedBy = (kind, object) =>
	withMetadata(object, {
		ownerReferences: [{apiVersion: 'example.com/v1', kind, name: 'x', uid: 'x', controller: true}],
	});

async function findingOf(cause, ...stages) {
	const {findings} = await audit(await clusterOf(...stages));
	const finding = findings.find((each) => each.cause === cause);
	return {...finding, titles: finding.fixes.map(({title}) => say(title))};
}

test('an autoscaler brings a workload back within its bounds, unless it is scaled to zero', async (t) => {
	const cluster = await clusterOf(nodes('a b'), [web(1), autoscaler('web', 2, 3)]);
	const countAfter = async (replicas) => {
		await act(cluster, {type: 'scale', workload: id, replicas});
		return cluster.state.podsOf(id).length;
	};

	t.is(cluster.state.podsOf(id).length, 2);
	t.deepEqual([await countAfter(5), await countAfter(1), await countAfter(3), await countAfter(0)], [3, 2, 3, 0]);
	await act(cluster, apply(autoscaler('web', 3, 3)));
	t.is(cluster.state.podsOf(id).length, 0);
});

test("an autoscaled workload is offered its autoscaler's bounds", async (t) => {
	const specsWith = async (most) => {
		const {fixes} = await findingOf('single-replica', nodes('a b c'), [web(1), autoscaler('web', 1, most)]);
		return fixes.flatMap(({patches}) => patches.map(({kind, spec}) => [kind, spec]));
	};

	t.deepEqual(await specsWith(1), [['HorizontalPodAutoscaler', {minReplicas: 2, maxReplicas: 2}]]);
	t.deepEqual(await specsWith(5), [['HorizontalPodAutoscaler', {minReplicas: 2}]]);
});

const disk = [
	{
		apiVersion: 'v1',
		kind: 'PersistentVolume',
		metadata: {name: 'data'},
		spec: {accessModes: ['ReadWriteOnce'], csi: {driver: 'disks', volumeHandle: 'data'}},
	},
	{
		apiVersion: 'v1',
		kind: 'PersistentVolumeClaim',
		metadata: {name: 'data'},
		spec: {accessModes: ['ReadWriteOnce'], volumeName: 'data'},
	},
];

for (const [title, objects, why] of [
	['a Recreate strategy', [web(1, {spec: {strategy: {type: 'Recreate'}}})], /Recreate/],
	[
		'a single-attach disk',
		[...disk, web(1, {volumes: [{name: 'data', persistentVolumeClaim: {claimName: 'data'}}]})],
		/one node at a time/,
	],
	['a quorum', [statefulSet('zookeeper')], /members vote/],
	['an operator', [ownedBy('Shop', web(1))], /in its Shop, x/],
	["an operator's autoscaler", [web(1), ownedBy('ScaledObject', autoscaler('web', 1, 5))], /in its ScaledObject/],
]) {
	test(`${title} rules out scaling, and the finding says so`, async (t) => {
		const {titles, notes} = await findingOf('single-replica', nodes('a b c'), objects);
		t.deepEqual(titles, []);
		t.regex(say(notes[0]), why);
	});
}

test("an operator's budget is never opened, whether or not it is signed", async (t) => {
	const commandsFor = async (objects) => {
		const {findings} = await audit(await clusterOf(nodes('a b c'), objects));
		t.true(findings.some(({budgets}) => budgets.length > 0));
		return findings.flatMap(({fixes}) => fixes.flatMap(({commands}) => commands)).join('\n');
	};

	t.notRegex(await commandsFor([web(3), ownedBy('Shop', budget('web', {maxUnavailable: 0}))]), /budget/);
	t.notRegex(
		await commandsFor([operated('db-1', 'a'), operated('db-2', 'b'), budget('db', {minAvailable: 2})]),
		/budget/,
	);
});

const release = {'meta.helm.sh/release-name': 'shop'};
const tracked = (name) => ({'argocd.argoproj.io/tracking-id': `store:apps/Deployment:default/${name}`});

for (const [title, metadata, said] of [
	['Helm', {annotations: release}, 'Helm (shop)'],
	['Argo CD, which installed a chart', {annotations: {...release, ...tracked('web')}}, 'Argo CD (store)'],
	['Flux', {labels: {'kustomize.toolkit.fluxcd.io/name': 'apps'}}, 'Flux (apps)'],
	["no one, if Argo CD's mark is another object's", {annotations: tracked('other')}],
]) {
	test(`a fix gives its cost and its patch, and is reverted by ${title}`, async (t) => {
		const {fixes} = await findingOf('single-replica', nodes('a b c'), withMetadata(web(1, {cpu: 1}), metadata));
		const [cost, revert] = caveatsOf(fixes[1]);
		t.is(cost, 'Cost: 1 more pod, requesting cpu=1.');
		t.is(revert?.split(' reverts')[0], said);
		t.deepEqual(fixes[1].patches, [
			{apiVersion: 'apps/v1', kind: 'Deployment', metadata: {namespace: 'default', name: 'web'}, spec: {replicas: 2}},
		]);
	});
}

test('a machine is added to a pool, and by no command', async (t) => {
	const pool = {labels: {'cloud.google.com/gke-nodepool': 'general'}};
	const gpus = nodes('c d', {taints: ['reserved:NoSchedule'], resources: {'nvidia.com/gpu': '1'}});
	const {titles, fixes} = await findingOf('no-room', [...nodes('a b', pool), ...gpus], web(2, {cpu: 3}));
	t.deepEqual(titles, ['Add a node to pool general in zone a']);
	t.like(fixes[0], {commands: [], patches: []});
	t.is(fixes[0].commands.length, 0);
});

test('a plan saved before fixes had costs still opens', async (t) => {
	const file = path.join(temporaryFolder(), 'plan.json');
	const blocked = [{name: 'a', verdict: 'blocked', reason: 'Shut.', fixes: [{title: 'Scale', commands: ['kubectl']}]}];
	const empty = {waves: [], drain: {}, accept: [], accepted: [], warnings: [], seconds: 0, uids: {}};
	writeFileSync(file, JSON.stringify({format: 'kubedrill-plan', version: 1, ...empty, blocked}));
	const plan = await readPlanFile(file);
	t.deepEqual(caveatsOf(plan.blocked[0].fixes[0]), []);
});

test('a fix is not offered if its rollout leaves more of the workload in one zone', async (t) => {
	const cluster = await clusterOf(nodes('a b c'), web(3, spread('web')));
	const {findings} = await audit(cluster);
	const fixes = findings.flatMap((finding) => finding.fixes);
	t.true(fixes.length > 0);
	for (const {actions} of fixes) {
		const twin = cluster.fork({seed: 1});
		await act(twin, ...actions);
		t.is(new Set(twin.state.podsOf(id).map(({node}) => node[0])).size, 3);
	}
});

test('a second stateful replica comes at the cost of setting up replication', async (t) => {
	const {fixes} = await findingOf('single-replica', nodes('a b c'), statefulSet('cache'));
	t.is(fixes[0].costs[0].code, 'cost-replication');
});
