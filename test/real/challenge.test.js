import {spawnKubedrill} from '../support/cli.js';
import {realTest} from '../support/real-test.js';

async function begin(t, cluster) {
	const run = spawnKubedrill(['run', 'challenge-blocked-drain', '--yes', '-o', 'json'], {env: cluster.env});
	t.teardown(() => run.kill('SIGKILL'));
	await run.waitFor(/Goal: Drain/v);
	const [{metadata}] = await cluster.list('PodDisruptionBudget');
	const ending = async () => {
		const {code, stdout} = await run.exit;
		return {code, ...JSON.parse(stdout).runs[0]};
	};

	return {kubectl: async (...words) => cluster.kubectl('-n', metadata.namespace, ...words), ending};
}

realTest('a student solves a challenge with kubectl, and is told of the cordon left behind', async (t, cluster) => {
	const before = await cluster.fingerprint();
	const {kubectl, ending} = await begin(t, cluster);
	await kubectl('patch', 'pdb', 'critique-pdb', '--type=merge', '-p', '{"spec":{"minAvailable":2}}');
	await kubectl('drain', 'node-a', '--ignore-daemonsets');
	const report = await ending();
	t.like(report, {code: 0, result: 'passed'});
	t.is(report.leftovers.length, 1);
	t.regex(report.leftovers[0], /kubectl .*uncordon node-a/v);
	await kubectl('uncordon', 'node-a');
	await cluster.waitFor(async () => JSON.stringify(await cluster.fingerprint()) === JSON.stringify(before));
});

realTest('deleting the budget with kubectl loses the challenge', async (t, cluster) => {
	const {kubectl, ending} = await begin(t, cluster);
	await kubectl('delete', 'pdb', 'critique-pdb');
	const report = await ending();
	t.like(report, {code: 1, result: 'failed', leftovers: []});
	t.regex(report.reason, /Keep the budget.*deleted/v);
});
