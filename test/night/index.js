import test from 'ava';
import {kubedrill} from '../support/cli.js';
import {startJudge} from './judge.js';
import {keyOf} from './mirror.js';
import {startNight} from './night.js';

const namesOf = (objects) => objects.map(({metadata}) => metadata.name);

async function countsOf(cluster) {
	const [deployments, autoscalers] = await Promise.all(
		['Deployment', 'HorizontalPodAutoscaler'].map((kind) => cluster.list(kind)),
	);
	return [...deployments, ...autoscalers].map((each) => [
		keyOf(each),
		each.spec.replicas,
		each.spec.minReplicas,
		each.spec.maxReplicas,
	]);
}

test('one command rolls every node, and harms only what its plan named', async (t) => {
	const {cluster, command} = await startNight(1000);
	t.teardown(() => cluster.stop());
	const [nodes, marks, counts] = await Promise.all([cluster.list('Node'), cluster.fingerprint(), countsOf(cluster)]);
	const seen = await startJudge(cluster);

	const {code, stdout, stderr} = await kubedrill([...command, '--yes', '-o', 'json'], {env: cluster.env});
	t.log(stderr);
	t.is(code, 0);
	const {accepted, waves, seconds} = JSON.parse(stdout);
	t.log(
		`${nodes.length} nodes in ${waves.length} waves and ${seconds} s. At zero: ${[...seen.atZero]}. Jobs stopped: ${seen.stopped}.`,
	);
	t.deepEqual(seen.faults, []);
	t.deepEqual(seen.rebooted.toSorted(), namesOf(nodes).toSorted());

	const members = namesOf(nodes.filter(({metadata}) => 'node-role.kubernetes.io/control-plane' in metadata.labels));
	t.deepEqual(seen.rebooted.slice(0, members.length).toSorted(), members.toSorted());

	const named = new Set(accepted.filter(({cause}) => cause === 'single-replica').map(({workload}) => workload));
	t.deepEqual(
		[...seen.atZero].filter((workload) => !named.has(workload)),
		[],
	);

	t.deepEqual(seen.stopped, [...new Set(seen.stopped)], 'a Job is stopped at most once');
	const jobs = await cluster.list('Job');
	t.deepEqual(namesOf(jobs.filter(({spec, status}) => spec.backoffLimit === 0 && !status.succeeded)), []);
	t.deepEqual([await cluster.fingerprint(), await countsOf(cluster)], [marks, counts]);
});
