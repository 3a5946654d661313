import {script} from '../support/guests/web.js';
import {budget, pod} from '../support/manifests.js';
import {json, on, parallelTest} from './support.js';

const node = 'node-b';
const glutton = {container: {resources: {limits: {memory: '30Mi'}}}, ...on(node)};

const states = {
	unpulled: /ImagePullBackOff/v,
	crasher: /CrashLoopBackOff/v,
	glutton: /OOMKilled/v,
	'too-big': /OutOfcpu/v,
	misplaced: /NodeAffinity/v,
};

parallelTest('pods that cannot run are named with the kubelet’s reason', async (t, cluster) => {
	await cluster.apply(
		script('unpulled', 'true', {container: {image: 'registry.invalid/app:1'}, ...on(node)}),
		script('crasher', 'exit 1', {container: {readinessProbe: {tcpSocket: {port: 8080}}}, ...on(node)}),
		// The runtime reports a container that is killed as it starts as a plain error.
		script('glutton', 'sleep 5; exec stress --vm 1 --vm-bytes 60M', glutton),
		pod('too-big', {nodeName: node, cpu: 8}),
		pod('misplaced', {nodeName: node, nodeSelector: {disk: 'ssd'}}),
		budget('crasher', {minAvailable: 1}),
	);

	// A container that restarts goes through several states, so each is awaited once the kubelet reports it.
	const unseen = new Map(Object.entries(states));
	const isShown = ({metadata, status}) => unseen.get(metadata.labels.app)?.test(JSON.stringify(status));
	let failing;
	let pods = [];
	await cluster.waitFor(
		async () => {
			pods = await cluster.list('Pod', {namespace: 'default'});
			if (!pods.some((each) => isShown(each))) {
				return false;
			}

			({failing} = await json(cluster, 'status'));
			for (const {workload, reason} of failing) {
				const app = workload.split('/').at(-1);
				if (unseen.get(app)?.test(reason)) {
					unseen.delete(app);
				}
			}

			return unseen.size === 0;
		},
		() => {
			const reported = pods.filter(({metadata}) => unseen.has(metadata.labels.app)).map(({status}) => status);
			return `status to name ${[...unseen.keys()]}. It has ${JSON.stringify(failing)} of ${JSON.stringify(reported)}`;
		},
		{timeout: 300_000},
	);

	t.like(await json(cluster, 'why', 'default/too-big'), {pods: [{state: 'OutOfcpu'}]});
	const drain = await json(cluster, 'drain', node, '--pod-selector', 'app=crasher', '--dry-run=client');
	t.is(drain.forecast.verdict, 'blocked');
	t.regex(drain.forecast.reasons[0].text, /\((CrashLoopBackOff|Error)\)/v);
});
