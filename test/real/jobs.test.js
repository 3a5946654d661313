import {kubedrill} from '../support/cli.js';
import {job} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

realTest('a drain fails the Jobs and indexes that were forecast to fail', {nodes: 1}, async (t, cluster) => {
	const indexed = (name, spec) =>
		job(name, {spec: {completionMode: 'Indexed', completions: 2, backoffLimitPerIndex: 0, ...spec}});
	await cluster.apply(
		indexed('part'),
		indexed('whole', {maxFailedIndexes: 0}),
		indexed('retried', {backoffLimitPerIndex: 1}),
	);
	await cluster.waitForPods(3);
	await cluster.addNodes([{name: 'spare'}]);
	const {stdout} = await kubedrill(['forecast', 'drain', 'node-a', '-o', 'json'], {env: cluster.env});
	t.regex(stdout, /Job\/part will end as failed: it does not run index 0 again/);
	t.regex(stdout, /Job\/whole fails for good/);
	t.regex(stdout, /Job\/retried loses the work of 1 pod/);

	await cluster.kubectl('drain', 'node-a');
	const [part, retried, whole] = await cluster.waitFor(async () => {
		const jobs = await cluster.list('Job');
		return jobs.every(({status}) => status.failed === 1) && jobs.map(({status}) => status);
	});
	t.like(part, {failedIndexes: '0', conditions: undefined});
	t.like(retried, {failedIndexes: '', conditions: undefined});
	t.like(whole, {conditions: [{reason: 'MaxFailedIndexesExceeded'}]});
});
