import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {budget, deployment, hostLabel, pod} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const on = (node) => ({nodeSelector: {[hostLabel]: node}});

realTest('a drain that kubectl began is explained, and so are the waits of our own', {}, async (t, cluster) => {
	const held = pod('held', {nodeName: 'node-a'});
	held.metadata.finalizers = ['example.com/backup'];
	const sick = pod('sick', {...on('node-b'), labels: {app: 'web', 'kubelet.test/state': 'pending'}});
	await cluster.apply(deployment('web', on('node-a')), held);
	await cluster.waitForPods(2);
	await cluster.apply(sick, budget('web', {minAvailable: 1}));
	const crashing = {
		name: 'main',
		restartCount: 7,
		state: {waiting: {reason: 'CrashLoopBackOff'}},
		lastState: {terminated: {reason: 'Error', exitCode: 3}},
	};
	await cluster.waitFor(async () => {
		const {spec} = await cluster.get('Pod', 'sick');
		return spec.nodeName;
	});
	await cluster.patch('Pod', 'sick', {status: {phase: 'Running', containerStatuses: [crashing]}}, 'status');
	await cluster.kubectl('cordon', 'node-a');
	await cluster.remove('Pod', 'held');

	const {stdout} = await kubedrill(['why', '--node', 'node-a', '-o', 'json'], {env: cluster.env});
	const [{cordonedBy, cordonedAt, remaining}] = JSON.parse(stdout).nodes;
	t.regex(cordonedBy, /^kubectl/);
	t.truthy(cordonedAt);
	t.like(remaining, [{pod: 'default/held', cause: 'never-terminates'}, {cause: 'unready-pods'}]);
	t.regex(remaining[0].reason, /example.com\/backup/);
	t.regex(remaining[1].reason, /default\/sick on node-b keeps crashing .+ code 3, 7 restarts/);

	const run = spawnKubedrill(['drain', 'node-a', '--force', '--yes', '--timeout', '6s'], {env: cluster.env});
	t.teardown(() => run.kill('SIGKILL'));
	await run.waitFor(/waiting .+ so far, .+ left of the 6s timeout.+keeps crashing/);
	const ending = await run.exit;
	t.is(ending.code, 1);
	t.regex(ending.stdout, /kubectl logs pod\/sick/);
	await cluster.patch('Pod', 'held', {metadata: {finalizers: null}});
});
