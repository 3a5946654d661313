import {kubedrill} from '../support/cli.js';
import {daemonSet, deployment, spread, statefulSet} from '../support/manifests.js';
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
