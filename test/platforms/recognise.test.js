import test from 'ava';
import {toApiObject} from '../../source/api/read/index.ts';
import {loadPlatform} from '../../source/commands/platform-files.ts';
import {builtInPlatforms} from '../../source/upgrade/platforms/built-in.ts';
import {recognisePools} from '../../source/upgrade/platforms/recognise.ts';
import {saved} from '../support/files.js';
import {node} from '../support/manifests.js';
import {readObject} from '../support/records.js';
import {podOn, sceneOf} from '../support/scene.js';

const platforms = await builtInPlatforms();

/** Read twice, as from a snapshot. */
function poolsOf(objects, chosen) {
	const {state} = sceneOf(objects.map((each) => (each.metadata ? toApiObject(readObject(each)) : each)));
	return recognisePools(state, state.nodes(), platforms, chosen);
}

const outline = ({pools}) =>
	pools.map(({name, platform, nodes}) => `${platform.name} ${name}: ${nodes.map((each) => each.name).join(' ')}`);

const daemonOn = (name, set) =>
	podOn(name, `${set}-${name}`, {owner: {apiVersion: 'apps/v1', kind: 'DaemonSet', name: set}});

function talos(name, options) {
	const made = node(name, options);
	made.status.nodeInfo.osImage = 'Talos (v1.11.2)';
	return made;
}

const machine = {'cluster.x-k8s.io/machine': 'm', 'cluster.x-k8s.io/owner-name': 'md-0'};
const legacyRole = {'node-role.kubernetes.io/master': ''};
const configured = {'machineconfiguration.openshift.io/state': 'Done'};

for (const [title, objects, expected] of [
	['GKE', [node('a', {labels: {'cloud.google.com/gke-nodepool': 'apps'}})], ['gke apps: a']],
	['Cluster API', [node('a', {annotations: machine})], ['cluster-api md-0: a']],
	['Talos', [talos('a')], ['talos workers: a']],
	['Talos under Cluster API', [talos('a', {annotations: machine})], ['cluster-api md-0: a']],
	['kured from its chart', [node('a'), daemonOn('a', 'ops-kured')], ['kured workers: a']],
	['no platform in a word that only holds its name', [node('a'), daemonOn('a', 'sekured')], []],
	[
		'OpenShift, the control plane first',
		[
			node('a', {annotations: configured, labels: {pool: 'apps'}}),
			node('z', {annotations: configured, labels: legacyRole}),
		],
		['openshift control-plane: z', 'openshift apps: a'],
	],
	[
		'AKS rather than the kured that it runs',
		[node('a', {labels: {'kubernetes.azure.com/agentpool': 'apps'}}), daemonOn('a', 'kured')],
		['aks apps: a'],
	],
	[
		'Karpenter rather than the cloud that labels its nodes',
		[node('a', {labels: {'kubernetes.azure.com/agentpool': '', 'karpenter.sh/nodepool': 'spot'}})],
		['karpenter spot: a'],
	],
	[
		'node groups beside Karpenter',
		[
			node('a', {labels: {'eks.amazonaws.com/nodegroup': 'base'}}),
			node('b', {labels: {'karpenter.sh/nodepool': 'spot'}}),
			node('c', {labels: {'eks.amazonaws.com/nodegroup': 'base'}}),
		],
		['eks base: a c', 'karpenter spot: b'],
	],
]) {
	test(`it recognises ${title}`, (t) => {
		t.deepEqual(outline(poolsOf(objects)), expected);
	});
}

test('a named platform takes every node, and others are left over', async (t) => {
	const objects = [node('a', {labels: {'eks.amazonaws.com/nodegroup': 'base'}}), node('b')];
	t.like(poolsOf(objects).unrecognised, [{name: 'b'}]);
	t.deepEqual(outline(poolsOf(objects, await loadPlatform('gke'))), ['gke base: a', 'gke workers: b']);
});

test('the annotations that a user’s file names are kept', async (t) => {
	const file = 'version: 1\nname: ours\nmethod: replace\nbootTime: 1m\npool: {annotation: example.com/rack}';
	const ours = await loadPlatform(saved(file));
	t.deepEqual(outline(poolsOf([node('a', {annotations: {'example.com/rack': 'r1'}})], ours)), ['ours r1: a']);
});

function nodePool(budgets, terminationGracePeriod) {
	const spec = {disruption: {budgets}, template: {spec: {terminationGracePeriod}}};
	const nodes = [...'abcdefghij'].map((name) => node(name, {labels: {'karpenter.sh/nodepool': 'spot'}}));
	return poolsOf([...nodes, {apiVersion: 'karpenter.sh/v1', kind: 'NodePool', metadata: {name: 'spot'}, spec}])
		.pools[0];
}

test('a NodePool’s lowest budget for drift sets the pace', (t) => {
	const pool = nodePool([{nodes: '5'}, {nodes: '30%', reasons: ['Drifted']}, {nodes: '0', reasons: ['Empty']}]);
	t.like(pool, {platform: {maxUnavailable: '30%', avoidsHeldNodes: true}, read: ['maxUnavailable'], isFrozen: false});
	t.like(nodePool([{nodes: '1', reasons: ['Empty']}]), {platform: {maxUnavailable: '100%'}});
	t.like(nodePool(), {platform: {maxUnavailable: '10%'}});
});

test('a NodePool’s budget of nothing freezes it, unless that is on a schedule', (t) => {
	t.true(nodePool([{nodes: '0'}]).isFrozen);
	const {isFrozen, notes} = nodePool([{nodes: '2'}, {nodes: '0', schedule: '@daily', duration: '1h'}]);
	t.false(isFrozen);
	t.true(notes.some(({code}) => code === 'platform-scheduled-budget'));
});

test('a NodePool’s grace period ends its patience', (t) => {
	t.like(nodePool(undefined, '1h30m'), {
		platform: {avoidsHeldNodes: false, drain: {timeout: '1h30m', onTimeout: 'force'}},
		read: ['drainTimeout'],
	});
});

test('what is unconfirmed is said only where it bears on the pool', (t) => {
	const eks = node('a', {labels: {'eks.amazonaws.com/nodegroup': 'base'}});
	const notesWith = (pod) => poolsOf([eks, pod]).pools[0].notes.map(({code, facts}) => [code, ...facts]);
	t.deepEqual(notesWith(podOn('a', 'web-1')), []);
	t.deepEqual(notesWith(podOn('a', 'lone', {owner: undefined})), [['platform-unconfirmed', 'eks', ['drain.barePods']]]);
});
