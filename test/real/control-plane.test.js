import {existsSync} from 'node:fs';
import process from 'node:process';
import {spawnProgram} from '../support/cli.js';
import {budget, deployment, namespace, pod, priorityClass} from '../support/manifests.js';
import {isReady, realTest} from '../support/real-test.js';

realTest('pods are scheduled, start, and are replaced after a drain', async (t, cluster) => {
	await cluster.apply(namespace('shop'), deployment('web', {namespace: 'shop', replicas: 6}));
	const nodesOf = (pods) => [...new Set(pods.map(({spec}) => spec.nodeName))].toSorted();
	t.deepEqual(nodesOf(await cluster.waitForPods(6)), ['node-a', 'node-b', 'node-c']);

	await cluster.kubectl('drain', 'node-a');
	t.deepEqual(nodesOf(await cluster.waitForPods(6)), ['node-b', 'node-c']);
});

realTest('a reset leaves the cluster as it began', async (t, cluster) => {
	const before = await cluster.fingerprint();
	await cluster.apply(
		namespace('shop'),
		priorityClass('high', 9),
		deployment('web', {namespace: 'shop'}),
		budget('web'),
	);
	await cluster.kubectl('taint', 'node', 'node-b', 'a=b:NoSchedule');
	await cluster.waitForPods(1);
	t.notDeepEqual(await cluster.fingerprint(), before);

	await cluster.reset();
	t.deepEqual(await cluster.fingerprint(), before);
	t.deepEqual(await cluster.list('Pod'), []);
	t.deepEqual(await cluster.list('PodDisruptionBudget'), []);
});

realTest('a pod stays unready until its annotation goes, and stops gracefully', async (t, cluster) => {
	const annotations = {'kubelet.test/state': 'unready', 'kubelet.test/stop-delay': '30000'};
	await cluster.apply(pod('slow', {annotations}));
	const running = await cluster.waitFor(async () => {
		const [found] = await cluster.list('Pod', {fieldSelector: 'status.phase=Running'});
		return found;
	});
	t.false(isReady(running));

	await cluster.patch('Pod', 'slow', {metadata: {annotations: {'kubelet.test/state': null}}});
	await cluster.waitForPods(1);
	await cluster.remove('Pod', 'slow');
	const {metadata} = await cluster.get('Pod', 'slow');
	t.truthy(metadata.deletionTimestamp);
});

for (const auth of ['certificate', 'token']) {
	realTest(`a user with a ${auth} has only the rights given`, async (t, cluster) => {
		const rules = [{apiGroups: [''], resources: ['nodes'], verbs: ['list']}];
		const {kubeconfig} = await cluster.addUser('reader', {rules, auth});
		t.regex(await cluster.kubectl('--kubeconfig', kubeconfig, 'get', 'nodes'), /node-a +Ready/v);
		await t.throwsAsync(cluster.kubectl('--kubeconfig', kubeconfig, 'get', 'pods'), {message: /forbidden/v});
	});
}

realTest('kubelets carry on after the API server restarts', async (t, cluster) => {
	await cluster.stopApiServer();
	await t.throwsAsync(cluster.list('Node'));
	await cluster.startApiServer();
	await cluster.apply(pod('after', {nodeName: 'node-a'}));
	await cluster.waitForPods(1);
});

realTest('a killed node goes unready, and comes back rebooted', {nodeGracePeriod: 4000}, async (t, cluster) => {
	const [before] = await cluster.list('Node');
	await cluster.apply(pod('resident', {nodeName: 'node-a'}));
	await cluster.waitForPods(1);

	await cluster.kill('node-a');
	await cluster.waitFor(async () => !isReady(await cluster.get('Pod', 'resident')));
	t.false(isReady(await cluster.get('Node', 'node-a')));

	await cluster.revive('node-a');
	await cluster.waitForPods(1);
	const after = await cluster.get('Node', 'node-a');
	t.not(after.status.nodeInfo.bootID, before.status.nodeInfo.bootID);
});

realTest('nothing outlives a test process that is killed', {nodeGracePeriod: 4000}, async (t, {waitFor}) => {
	const entry = new URL('../support/control-plane/index.js', import.meta.url);
	const script = `
		const {startControlPlane} = await import(${JSON.stringify(entry)});
		const {pid, folder, env} = await startControlPlane();
		console.log(JSON.stringify({pid, folder, home: env.HOME}));
		process.kill(process.pid, 'SIGKILL');`;
	const {stdout} = await spawnProgram(process.execPath, ['--input-type=module', '-e', script], {env: process.env}).exit;
	const {pid, folder, home} = JSON.parse(stdout);

	await waitFor(() => !existsSync(folder), 'its folder to go');
	t.false(existsSync(home));
	const error = await waitFor(() => {
		try {
			process.kill(-pid, 0);
		} catch (error) {
			return error;
		}
	}, 'its process group to end');
	t.is(error.code, 'ESRCH');
});
