import test from 'ava';
import {readAs} from '../../source/api/read/index.ts';
import {isSameTemplate} from '../../source/api/read/template.ts';
import {isServed} from '../../source/api/served.ts';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {readManifests} from '../../source/files/manifests.ts';
import {asApplied} from '../../source/operations/merge.ts';
import {ClusterState} from '../../source/state/state.ts';
import {fixture} from '../support/files.js';
import {budget, deployment} from '../support/manifests.js';

/** The record as it is, and as the manifest leaves it. */
function applying(manifest, live, lastApplied) {
	const annotations = lastApplied && {'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(lastApplied)};
	const state = new ClusterState();
	const before = readAs(live.kind, {...live, metadata: {...live.metadata, uid: 'real', annotations}});
	state.put(before);
	return {before: before.spec, after: readAs(live.kind, asApplied(state, manifest)).spec};
}

const main = {name: 'main', image: 'app:1', env: [{name: 'LEVEL', value: 'info'}]};
const web = (options) => deployment('web', {containers: [main], ...options});

test('what others added keeps its place, so the same manifest rolls nothing out', (t) => {
	const live = web({containers: [main, {name: 'proxy', image: 'proxy:1'}], terminationGracePeriodSeconds: 60});
	const {before, after} = applying(web(), live, web());
	t.is(after.template, before.template);
});

test('a field that is not read still rolls out when it is changed or taken away', (t) => {
	for (const env of [[{name: 'LEVEL', value: 'debug'}], undefined]) {
		const {before, after} = applying(web({containers: [{...main, env}]}), web(), web());
		t.not(after.template, before.template);
	}
});

test('only what the last manifest set is removed', (t) => {
	const old = web({
		containers: [main, {name: 'old'}],
		nodeSelector: {pool: 'a', disk: 'ssd'},
		tolerations: [{operator: 'Exists'}],
	});
	const live = structuredClone(old);
	live.spec.template.spec.nodeSelector.zone = 'b';
	const {spec} = applying(web({nodeSelector: {pool: 'c'}}), live, old).after.template;
	t.deepEqual([spec.nodeSelector, spec.tolerations, spec.containers.length], [{pool: 'c', zone: 'b'}, undefined, 1]);
});

test('replicas go back to one only if the last manifest had them', (t) => {
	const unscaled = web({spec: {replicas: undefined}});
	t.is(applying(unscaled, web({replicas: 9}), web({replicas: 3})).after.replicas, 1);
	t.is(applying(unscaled, web({replicas: 9}), unscaled).after.replicas, 9);
});

test('a strategy of another type, and a budget’s selector, are replaced whole', (t) => {
	const rolling = web({spec: {strategy: {type: 'RollingUpdate', rollingUpdate: {maxSurge: 1}}}});
	t.deepEqual(applying(web({spec: {strategy: {type: 'Recreate'}}}), rolling).after.strategy, {type: 'Recreate'});
	const selector = {matchLabels: {tier: 'front'}};
	t.deepEqual(applying(budget('web', {selector}), budget('web')).after.selector, selector);
});

test('a version is served until the release that removed it', (t) => {
	const served = (apiVersion, kind, release) => isServed({apiVersion, kind}, release);
	t.true(served('policy/v1beta1', 'PodDisruptionBudget', 'v1.24.9-eks-1'));
	t.false(served('policy/v1beta1', 'PodDisruptionBudget', 'v1.25.0'));
	t.false(served('networking.k8s.io/v1beta1', 'Ingress', ''));
	t.true(served('networking.k8s.io/v1beta1', 'ServiceCIDR', 'v1.32.0'));
	t.false(served('apps/v2', 'Deployment', 'v1.34.3'));
	t.true(served('autoscaling/v1', 'HorizontalPodAutoscaler', 'v1.34.3'));
});

test('the same manifest rolls nothing out in a snapshot from before figures were derived', async (t) => {
	const {state} = await readClusterFiles([fixture('every-kind-v1.json')]);
	const manifests = await readManifests([fixture('every-kind.yaml')]);
	const merged = asApplied(
		state,
		manifests.find(({kind}) => kind === 'Deployment'),
	);
	t.true(isSameTemplate(readAs('Deployment', merged).spec.template, state.all('Deployment')[0].spec.template));
});

test('a snapshot that does not say what was last applied keeps nothing that the manifest dropped', async (t) => {
	const {state} = await readClusterFiles([fixture('every-kind-v1.json')]);
	const [{name, namespace, spec}] = state.all('Deployment');
	const merged = readAs('Deployment', asApplied(state, {...web(), metadata: {name, namespace}}));
	t.is(spec.template.spec.nodeSelector.pool, 'none');
	t.falsy(merged.spec.template.spec.nodeSelector?.pool);
});
