import test from 'ava';
import {builtInOwners, mayReuseName, traitsOf} from '../../source/api/owners.ts';
import {kubelet} from '../../source/simulator/controllers/kubelet.ts';
import {SimulatedCluster} from '../../source/simulator/index.ts';
import {defaultSettings} from '../../source/simulator/settings.ts';
import {Timeline} from '../../source/state/timeline.ts';
import {deployment, pod} from '../support/manifests.js';
import {ownedBy} from '../support/placement.js';
import {captured, identity, podsOf, readyOf, simulate} from '../support/simulated.js';

const copyWith = (cluster, settings) => SimulatedCluster.copyOf(cluster, {pace: 'instant', settings});
const withOwner = (object, ...owner) => ({...object, metadata: {...object.metadata, ...ownedBy(...owner)}});

const operated = (app, names, ...owner) => names.map((name) => withOwner(pod(name, {labels: {app}}), ...owner));
const postgres = operated('pg', ['pg-1', 'pg-2'], 'Cluster', 'pg', 'postgresql.cnpg.io/v1');
const kafka = operated('kafka', ['events-0', 'events-1'], 'StrimziPodSet', 'events', 'core.strimzi.io/v1beta2');

/** Evicts an app's first pod, and gives its move once the cluster is at rest. */
async function evictFirst(cluster, app) {
	const timeline = new Timeline();
	cluster.subscribe((change) => timeline.apply(change, cluster.state));
	await cluster.evict(podsOf(cluster, app)[0]);
	await cluster.settle();
	return timeline.moves[0];
}

const secondsOf = ({at, goneAt, readyAt}) => [goneAt, readyAt].map((time) => (time - at) / 1000);

test('owners are told apart by group, and one that is unknown may reuse a name', (t) => {
	const ours = traitsOf({apiVersion: 'apps/v1', kind: 'StatefulSet'});
	const theirs = traitsOf({apiVersion: 'apps.kruise.io/v1beta1', kind: 'StatefulSet'});
	t.like(ours, {keeps: 'name', canScale: true});
	t.is(traitsOf({kind: 'StatefulSet'}), ours);
	t.deepEqual(theirs, {replaces: 'unknown'});
	t.deepEqual(
		[ours, theirs, traitsOf({kind: 'Job'}), traitsOf(undefined)].map((traits) => mayReuseName(traits)),
		[true, true, false, false],
	);
	t.deepEqual(
		[{kind: 'Pod'}, {apiVersion: 'v1', kind: 'Pod'}].map((owner) => traitsOf(owner).replaces),
		['never', 'unknown'],
	);
});

test('other timings change how long a move takes, in forks too', async (t) => {
	const cluster = await simulate([deployment('web')]);
	const slow = copyWith(cluster, {timings: {...defaultSettings.timings, podStart: 45_000, podStop: 20_000}});
	t.deepEqual(secondsOf(await evictFirst(slow.fork({seed: 2}), 'web')), [20, 45]);
	t.deepEqual(secondsOf(await evictFirst(cluster, 'web')), [2, 3]);
});

test('a controller that is left out does nothing', async (t) => {
	const controllers = defaultSettings.controllers.filter((controller) => controller !== kubelet);
	const cluster = await simulate([deployment('web')], {settings: {controllers}});
	t.like(podsOf(cluster, 'web'), [{phase: 'Pending', isReady: false}]);
});

test('a copy keeps the flags that reach the original', async (t) => {
	const flags = ['--context', 'prod'];
	const cluster = await simulate([], {identity: {...identity, flags}});
	t.deepEqual(copyWith(cluster).fork().identity.flags, flags);
});

test('the pods of an Argo Rollout are replaced by their ReplicaSet, with no doubt', async (t) => {
	const set = {...deployment('web', {replicas: 2}), kind: 'ReplicaSet'};
	const cluster = captured(await simulate([withOwner(set, 'Rollout', 'web', 'argoproj.io/v1alpha1')]));
	t.deepEqual(secondsOf(await evictFirst(cluster, 'web')), [2, 3]);
	t.deepEqual([readyOf(cluster, 'web').length, cluster.doubts], [2, []]);
});

for (const [operator, app, pods] of [
	['CloudNativePG', 'pg', postgres],
	['Strimzi', 'kafka', kafka],
]) {
	test(`a pod of ${operator} comes back under its name, once it has gone`, async (t) => {
		const cluster = await simulate(pods);
		const move = await evictFirst(cluster, app);
		t.deepEqual([move.replacement.name, secondsOf(move)], [pods[0].metadata.name, [2, 5]]);
		t.deepEqual(cluster.doubts, []);
	});
}

test('an operator’s pods that come back out of order each end their own move', async (t) => {
	const cluster = await simulate(kafka);
	const timeline = new Timeline();
	cluster.subscribe((change) => timeline.apply(change, cluster.state));
	const [first, second] = podsOf(cluster, 'kafka');
	await cluster.evict(first);
	await cluster.evict(second, {gracePeriodSeconds: 1});
	await cluster.settle();
	t.deepEqual(
		timeline.moves.map(({replacement}) => replacement.name),
		[first.name, second.name],
	);
});

for (const [traits, expected] of [
	[
		{replaces: 'once-gone', keeps: 'name'},
		{isNamesake: true, seconds: 5},
	],
	[{replaces: 'once-gone'}, {isNamesake: false, seconds: 5}],
	[{replaces: 'at-once'}, {isNamesake: false, seconds: 3}],
	[{replaces: 'never'}, undefined],
]) {
	test(`an owner's row decides, and leaves no doubt: ${JSON.stringify(traits)}`, async (t) => {
		const owners = [...builtInOwners, {group: 'db.example.com', kind: 'Cluster', ...traits}];
		const pods = operated('pg', ['pg-1', 'pg-2'], 'Cluster', 'pg', 'db.example.com/v1');
		const cluster = copyWith(await simulate(pods), {owners}).fork();
		const move = await evictFirst(cluster, 'pg');
		t.deepEqual(
			move.replacement && {isNamesake: move.replacement.name === 'pg-1', seconds: secondsOf(move)[1]},
			expected,
		);
		t.deepEqual(cluster.doubts, []);
	});
}
