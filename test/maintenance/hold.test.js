import test from 'ava';
import {prepare} from '../../source/maintenance/prepare.ts';
import {runPlan} from '../../source/maintenance/runner.ts';
import {plan} from '../../source/plan/plan.ts';
import {proposalBlocks} from '../../source/report/plan-run.ts';
import {SimulatedCluster} from '../../source/simulator/index.ts';
import {clusterOf, nodes, operated} from '../forecast/_cluster.js';
import {budget, deployment, hostLabel, job} from '../support/manifests.js';

const minute = 60_000;
const codesOf = (texts) => texts.map(({code}) => code);
const withOnA1 = (...objects) => clusterOf(nodes('a1'), objects, nodes('a2 a3'));
const fragile = job('train', {spec: {backoffLimit: 0}});

/** Nothing is played out for a roll on a cluster that passes for live. */
const asLive = ({state, identity}) =>
	new SimulatedCluster(state.fork(), {identity: {...identity, mode: 'live'}, now: Date.now(), pace: 'instant'});

/** Rolls a1. `evicted` has the seconds at which each app's first pod was asked to go. */
async function roll(cluster, {accept, onHold, ...options} = {}) {
	const [start, evicted] = [cluster.now(), {}];
	cluster.subscribe(({after}) => {
		if (after?.kind === 'Pod' && after.deletesAt) {
			evicted[after.labels.app] ??= Math.round((cluster.now() - start) / 1000);
		}
	});
	const onEvent = ({stage}) => stage === 'holding' && onHold?.();
	const maintenance = await prepare(cluster, {nodes: ['a1'], accept});
	const summary = await runPlan(cluster, maintenance, {policy: {yes: true}, onEvent, ...options});
	return {...summary.nodes[0], evicted};
}

const database = (count = 3) =>
	clusterOf(nodes('a1 a2 a3'), [
		...['primary', 'replica', 'replica'].slice(0, count).map((role, index) => {
			const host = `a${index + 1}`;
			return operated(`db-${index + 1}`, host, {labels: {app: 'db', role}, nodeSelector: {[hostLabel]: host}});
		}),
		deployment('cache', {nodeSelector: {[hostLabel]: 'a1'}}),
		...['primary', 'replica'].map((role) => budget(role, {minAvailable: 1, selector: {matchLabels: {role}}})),
	]);

for (const [title, workload] of Object.entries({
	'a Job': job('app'),
	"a pod with Karpenter's annotation": deployment('app', {annotations: {'karpenter.sh/do-not-disrupt': 'true'}}),
	"a pod with the autoscaler's annotation": deployment('app', {
		annotations: {'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false'},
	}),
})) {
	test(`${title} is evicted only at the limit`, async (t) => {
		const options = {accept: ['single-replica'], waitLimit: 2 * minute};
		t.like(await roll(await withOnA1(workload), options), {stage: 'done', evicted: {app: 120}});
	});
}

test('the limit is the timeout by default, and 0 is no wait', async (t) => {
	t.like(await roll(await withOnA1(job('app')), {timeout: minute}), {evicted: {app: 60}});
	t.like(await roll(await withOnA1(job('app')), {waitLimit: 0}), {evicted: {app: 0}});
});

test('a plan says that it waits for a Job that would fail, or that a budget holds', async (t) => {
	for (const objects of [[fragile], [job('train'), budget('train', {minAvailable: 1})]]) {
		const {blocked, warnings, accepted} = await plan(await withOnA1(...objects));
		t.deepEqual([blocked, accepted, codesOf(warnings)], [[], [], ['job-must-finish']]);
	}
});

test('the confirmation does not count a running Job among the pods that it evicts', async (t) => {
	const cluster = await withOnA1(fragile, deployment('web'));
	const blocks = proposalBlocks(cluster, await prepare(cluster, {nodes: ['a1'], accept: ['web']}), {});
	t.deepEqual(blocks.slice(-2), [
		'It evicts 1 pod, of default/Deployment/web.',
		'It first waits for default/Job/train, up to --wait-limit.',
	]);
});

test('such a Job leaves its node undone, in service and with every pod', async (t) => {
	const cluster = asLive(await withOnA1(fragile, deployment('web')));
	const {stage, reason, isCordoned, evicted} = await roll(cluster, {accept: ['web'], waitLimit: minute});
	t.deepEqual([stage, reason.code, isCordoned, evicted], ['failed', 'job-outlasted-wait', false, {}]);
});

test('it is evicted at the limit if that was accepted', async (t) => {
	const cluster = await withOnA1(fragile);
	t.like(await roll(cluster, {accept: ['job-fails'], waitLimit: minute}), {stage: 'done', evicted: {train: 60}});
});

test('the wait ends with the Job', async (t) => {
	const cluster = asLive(await withOnA1(fragile, deployment('web')));
	const onHold = () => cluster.suppose([cluster.state.podsOf('default/Job/train')[0].key]);
	const {stage, evicted} = await roll(cluster, {accept: ['web'], onHold, waitLimit: 600 * minute});
	t.is(stage, 'done');
	t.true(evicted.web < 3600);
});

test('a node that someone uncordons meanwhile is left alone', async (t) => {
	const cluster = await withOnA1(job('app'));
	const onHold = () => cluster.patch({kind: 'Node', name: 'a1'}, {spec: {unschedulable: false}});
	const {reason, evicted} = await roll(cluster, {onHold});
	t.deepEqual([reason.code, evicted], ['node-opened', {}]);
});

test('a wave that has become unsafe during the wait is not drained', async (t) => {
	const cluster = await withOnA1(job('app'), deployment('web'));
	const onHold = () => cluster.create(budget('web', {minAvailable: 1}));
	const {reason, evicted} = await roll(cluster, {accept: ['web'], onHold});
	t.deepEqual([reason.code, evicted], ['wave-now-unsafe', {}]);
});

test('an unknown operator that is accepted is taken to switch over, one instance at a time', async (t) => {
	const cluster = await database();
	const unaccepted = await plan(cluster, {accept: ['cache']});
	t.is(unaccepted.blocked.length, 3);

	const maintenance = await prepare(cluster, {accept: ['cache', 'db']});
	t.is(maintenance.plan.waves.length, 3);
	t.true(codesOf(maintenance.plan.warnings).includes('operator-must-release'));
	t.like(await runPlan(cluster, maintenance), {result: 'completed'});
	const roles = cluster.state.podsOf('default/Cluster/db').map(({labels, isReady}) => isReady && labels.role);
	t.deepEqual(roles.toSorted(), ['primary', 'replica', 'replica']);
});

test('what follows a lifted budget has to be accepted too', async (t) => {
	const accept = ['cache', 'operator', 'custom-controller'];
	const {blocked} = await plan(await database(1), {nodes: ['a1'], accept});
	t.like(blocked, [{name: 'a1', verdict: 'degraded'}]);
	t.like(await roll(await database(1), {accept: ['cache', 'db']}), {stage: 'done'});
});

test('a switchover that never comes times out, and costs no other pod', async (t) => {
	const {stage, reason, evicted} = await roll(asLive(await database()), {accept: ['cache', 'db'], timeout: minute});
	t.deepEqual([stage, evicted], ['failed', {}]);
	t.regex(JSON.stringify(reason), /never-released/v);
});
