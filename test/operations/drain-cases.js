import {occupantsOf} from '../../source/operations/drain-filters.ts';
import {tryEvict} from '../../source/operations/evict.ts';
import {say} from '../../source/words/say.ts';
import {startRun} from '../support/live-actor.js';
import {budget, daemonSet, deployment, hostLabel, pod, statefulSet} from '../support/manifests.js';
import {cordon, createAll, eventually, named, podsOf} from '../support/simulated.js';

export const drain = (options = {}) => ({type: 'drain', nodes: ['node-a'], options});
const appsOnA = (cluster) => cluster.state.podsOn('node-a').map(({labels}) => labels.app);
const ofType = (run, wanted) => run.progress.filter(({type}) => type === wanted);

/** Starts `count` pods, all on node-a, with room for them elsewhere. */
export async function crowdNodeA(cluster, count, ...objects) {
	const others = ['node-b', 'node-c'];
	const isBudget = ({kind}) => kind === 'PodDisruptionBudget';
	await Promise.all(others.map((name) => cordon(cluster, name)));
	await createAll(cluster, ...objects.filter((object) => !isBudget(object)));
	await eventually(cluster, () => cluster.state.all('Pod').filter(({isReady}) => isReady).length === count);
	// Afterwards, because a change to a pod updates only one of the budgets that cover it.
	await createAll(cluster, ...objects.filter((object) => isBudget(object)));
	await Promise.all(others.map((name) => cordon(cluster, name, false)));
	await eventually(cluster, () =>
		cluster.state.all('PodDisruptionBudget').every(({status}) => status.currentHealthy > 0),
	);
	return startRun(cluster);
}

/** Fills with the evictions that are asked for. */
function evictionsOn(cluster) {
	const evict = cluster.evict.bind(cluster);
	const requests = [];
	cluster.evict = (pod, options) => {
		requests.push({pod: pod.name, isDryRun: options.isDryRun});
		return evict(pod, options);
	};

	return requests;
}

/** Drains, and calls `meddle` once that many pods are blocked. */
async function drainAndMeddle(run, blocked, meddle) {
	let meddling;
	const {report} = run.actor;
	run.actor.report = (progress) => {
		report(progress);
		meddling ??= ofType(run, 'blocked').length === blocked ? meddle() : undefined;
	};

	const {obstacles} = await run.act(drain());
	await meddling;
	return obstacles;
}

const setBudget = (cluster, name, spec) => cluster.patch(named('PodDisruptionBudget', name), {spec});

const returning = (workload) => async (t, cluster) => {
	const run = await crowdNodeA(cluster, 1, workload);
	const {obstacles} = await run.act(drain());
	t.like(obstacles, [{cause: 'returned', pod: {node: 'node-a'}}]);
	t.is(ofType(run, 'evicted').length, 1);
	t.not(obstacles[0].pod.uid, ofType(run, 'evicted')[0].pod.uid);
	t.is(occupantsOf(cluster.state, 'node-a', {}, cluster.now()).length, 1);
};

const tolerant = {tolerations: [{operator: 'Exists'}], nodeSelector: {[hostLabel]: 'node-a'}};

/** What holds of a drain on every `Cluster`, by title. */
export const drainCases = Object.entries({
	async 'a drain keeps to the budget, and between retries asks only when it is open'(t, cluster) {
		const run = await crowdNodeA(cluster, 6, deployment('web', {replicas: 6}), budget('web', {maxUnavailable: 1}));
		const requests = evictionsOn(cluster);
		const startedAt = cluster.now();
		t.deepEqual(await run.act(drain()), {obstacles: []});
		t.deepEqual(appsOnA(cluster), []);
		const rounds = 1 + Math.floor((cluster.now() - startedAt) / 5000);
		t.true(requests.length <= 6 + 5 * rounds + 2, `${requests.length} requests in ${rounds} rounds`);
		t.true(cluster.state.get('Node', 'node-a').isCordoned);
		for (const {reason} of ofType(run, 'blocked')) {
			t.regex(say(reason), /needs 5 healthy pods and has [0-5] /v);
		}
	},

	async 'under a closed budget every pod is really asked for, at first and at each retry'(t, cluster) {
		const budgets = ['db', 'web'].map((name) => budget(name, {minAvailable: 2}));
		const run = await crowdNodeA(
			cluster,
			4,
			statefulSet('db', {replicas: 2}),
			deployment('web', {replicas: 2}),
			...budgets,
		);
		const requests = evictionsOn(cluster);
		// Without another wait, a simulation would see that no retry can help, and stop.
		const meanwhile = cluster.until(() => false, {deadline: cluster.now() + 8000});
		const [{obstacles}] = await Promise.all([run.act(drain({timeout: 8000})), meanwhile]);
		t.deepEqual(
			obstacles.map(({pod}) => requests.filter((request) => request.pod === pod.name).length),
			[2, 2, 2, 2],
		);
		t.false(requests.some(({isDryRun}) => isDryRun));
		t.like(
			obstacles.find(({pod}) => pod.name === 'db-1'),
			{cause: 'budget', budgets: ['default/db']},
		);
		t.regex(say(obstacles[0].reason), /would violate the pod's disruption budget.* needs 2 healthy pods and has 2/v);
	},

	async 'a waiting drain goes on when the budget is relaxed'(t, cluster) {
		const run = await crowdNodeA(cluster, 3, statefulSet('db', {replicas: 3}), budget('db', {minAvailable: 3}));
		t.deepEqual(
			await drainAndMeddle(run, 3, () => setBudget(cluster, 'db', {minAvailable: null, maxUnavailable: 1})),
			[],
		);
		t.deepEqual(appsOnA(cluster), []);
	},

	async 'a waiting drain follows the figures of the budget, and goes on when that is deleted'(t, cluster) {
		const run = await crowdNodeA(cluster, 1, deployment('web'), budget('web', {minAvailable: 1}));
		const obstacles = await drainAndMeddle(run, 1, async () => {
			const {report} = run.actor;
			const refreshed = new Promise((resolve) => {
				run.actor.report = (progress) => {
					report(progress);
					return progress.tally?.needed === 2 && resolve(progress.reason);
				};
			});
			await setBudget(cluster, 'web', {minAvailable: 2});
			t.regex(say(await refreshed), /needs 2 healthy pods and has 1/v);
			await cluster.delete(named('PodDisruptionBudget', 'web'));
		});
		t.deepEqual(obstacles, []);
	},

	async 'a pod whose name has been taken is not asked for, which would hold its budget'(t, cluster) {
		const run = await crowdNodeA(cluster, 2, statefulSet('db', {replicas: 2}), budget('db', {maxUnavailable: 1}));
		const requests = evictionsOn(cluster);
		const {reason} = await tryEvict(run.actor, {...podsOf(cluster, 'db')[0], uid: 'earlier'});
		t.is(reason.code, 'pod-name-taken');
		t.deepEqual(requests, []);
	},

	async 'two budgets on a pod are an error, not a wait'(t, cluster) {
		const budgets = ['one', 'two'].map((name) => budget(name, {app: 'web', maxUnavailable: 1}));
		const run = await crowdNodeA(cluster, 2, deployment('web'), deployment('free'), ...budgets);
		const {obstacles} = await run.act(drain());
		t.like(obstacles, [{cause: 'overlap', budgets: ['default/one', 'default/two']}]);
		t.deepEqual(appsOnA(cluster), ['web']);
	},

	async 'a drain refuses what kubectl refuses, and each flag waives its own case'(t, cluster, askKubectl) {
		const cache = deployment('cache', {volumes: [{name: 'scratch', emptyDir: {}}]});
		const run = await crowdNodeA(cluster, 6, daemonSet('agent'), pod('bare'), cache, deployment('web'));
		const waivers = {ignoreDaemonsets: true, force: true, deleteEmptydirData: true};
		for (const [option, flag] of [
			['ignoreDaemonsets', '--ignore-daemonsets'],
			['force', '--force'],
			['deleteEmptydirData', '--delete-emptydir-data'],
		]) {
			const action = drain({...waivers, [option]: false});
			const {obstacles} = await run.act(action);
			t.deepEqual(
				obstacles.map((obstacle) => obstacle.flag),
				[flag],
			);
			await (askKubectl && t.throwsAsync(askKubectl(action), {message: new RegExp(`use ${flag}`, 'v')}));
		}

		t.deepEqual(ofType(run, 'evicted'), []);
		t.deepEqual(await run.act(drain(waivers)), {obstacles: []});
		t.deepEqual(appsOnA(cluster), ['agent']);
	},

	async 'a pod that stays terminating is skipped once it is overdue'(t, cluster) {
		const run = await crowdNodeA(cluster, 1, pod('held', {terminationGracePeriodSeconds: 1}));
		const setFinalizers = (finalizers) => cluster.patch(named('Pod', 'held'), {metadata: {finalizers}});
		await setFinalizers(['example.com/hold']);
		const options = {force: true, skipWaitForDeleteSeconds: 6, timeout: 60_000};
		t.deepEqual(await run.act(drain(options)), {obstacles: []});
		t.is(ofType(run, 'skipped').length, 1);
		t.deepEqual(appsOnA(cluster), ['held']);
		t.deepEqual(occupantsOf(cluster.state, 'node-a', options, cluster.now()), []);
		await setFinalizers(null);
	},

	"a Deployment's pod that tolerates the cordon is evicted once, and reported back": returning(
		deployment('web', tolerant),
	),
	"a StatefulSet's pod that comes back after the old one has gone is reported": returning(statefulSet('db', tolerant)),
	'a pod that is pinned by nodeName is reported back': returning(statefulSet('db', {nodeName: 'node-a'})),

	async 'a drain stops evicting from a node that someone uncordons'(t, cluster) {
		const run = await crowdNodeA(cluster, 2, deployment('web', {replicas: 2}), budget('web', {minAvailable: 2}));
		const before = podsOf(cluster, 'web').map(({uid}) => uid);
		const obstacles = await drainAndMeddle(run, 2, async () => {
			await cordon(cluster, 'node-a', false);
			await cluster.delete(named('PodDisruptionBudget', 'web'));
		});
		t.deepEqual(
			obstacles.map(({cause, reason}) => `${cause} ${reason.code}`),
			before.map(() => 'returned uncordoned-under-drain'),
		);
		t.deepEqual(ofType(run, 'evicted'), []);
	},
});
