import {kubedrill} from '../support/cli.js';
import {antiAffinity, daemonSet, deployment, spread, statefulSet} from '../support/manifests.js';
import {isReady, realTest} from '../support/real-test.js';

const quickFailure = {
	nodeGracePeriod: 5000,
	flags: {'kube-apiserver': ['--default-unreachable-toleration-seconds=1']},
};

realTest('a node that dies ends as its outage was forecast', quickFailure, async (t, cluster) => {
	const [strict] = spread('honours').topologySpreadConstraints;
	await cluster.apply(
		daemonSet('agent'),
		deployment('strict', {replicas: 6, ...spread('strict')}),
		deployment('honours', {replicas: 6, topologySpreadConstraints: [{...strict, nodeTaintsPolicy: 'Honor'}]}),
		statefulSet('db', {replicas: 3, ...spread('db')}),
	);
	await cluster.waitForPods(18);
	const {stdout} = await kubedrill(['forecast', 'outage', 'node-a', '-o', 'json'], {env: cluster.env});
	const {verdict, pods, workloads} = JSON.parse(stdout);
	const fates = pods.map(({fate}) => fate).toSorted();
	t.deepEqual([verdict, fates], ['degraded', ['moved', 'moved', 'pending', 'pending', 'stays', 'stuck']]);

	await cluster.kill('node-a');
	const ending = await cluster.waitFor(async () => {
		const all = await cluster.list('Pod');
		const living = all.filter(({metadata}) => !metadata.deletionTimestamp);
		const isDecided = ({spec, status}) =>
			spec.nodeName ? status.phase === 'Running' : status.conditions?.some(({reason}) => reason === 'Unschedulable');
		// Five pods are evicted, and the four that belong to Deployments are replaced.
		return all.length === 22 && living.length === 17 && living.every((pod) => isDecided(pod)) && living;
	});
	const readyOf = (app) => ending.filter((pod) => pod.metadata.labels.app === app && isReady(pod)).length;
	t.deepEqual(
		workloads.map(({finalReady}) => finalReady),
		workloads.map(({workload}) => readyOf(workload.split('/').at(-1))),
	);
	t.is(workloads.length, 4);
});

realTest('a pod that tolerates the cordon comes back, as was forecast', async (t, cluster) => {
	await cluster.apply(
		deployment('netop', {replicas: 3, ...antiAffinity('netop'), tolerations: [{operator: 'Exists'}]}),
	);
	await cluster.waitForPods(3);
	const {stdout} = await kubedrill(['forecast', 'drain', 'node-a', '-o', 'json'], {env: cluster.env});
	t.like(JSON.parse(stdout), {verdict: 'degraded', reasons: [{cause: 'returns-to-node'}]});

	const resident = async () => {
		const pods = await cluster.list('Pod');
		return pods.find(({spec}) => spec.nodeName === 'node-a')?.metadata.uid;
	};

	const old = await resident();
	await kubedrill(['drain', 'node-a', '--yes'], {env: cluster.env});
	await cluster.waitFor(async () => ![undefined, old].includes(await resident()));
	t.like(await cluster.get('Node', 'node-a'), {spec: {unschedulable: true}});
});
