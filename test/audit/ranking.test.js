import test from 'ava';
import {audit} from '../../source/audit/audit.ts';
import {say} from '../../source/words/say.ts';
import {clusterOf, nodes} from '../forecast/_cluster.js';
import {budget, deployment, namespace, priorityClass} from '../support/manifests.js';

test('what harms the cluster comes first, then what blocks, then outages by standing, then chores', async (t) => {
	const objects = [
		namespace('kube-system'),
		priorityClass('vital', 1000),
		deployment('coredns', {namespace: 'kube-system', labels: {'k8s-app': 'kube-dns'}}),
		deployment('dashboard', {volumes: [{name: 'cache', emptyDir: {}}]}),
		deployment('payments', {priorityClassName: 'vital'}),
		deployment('shut'),
		budget('shut', {minAvailable: 1}),
	];
	const {findings} = await audit(await clusterOf(nodes('a'), objects, nodes('b c')));
	const drains = findings.filter((finding) => finding.nodes.length > 0);
	t.deepEqual(
		drains.map(({cause, workload}) => `${cause} ${workload.split('/').at(-1)}`),
		[
			'cluster-dns coredns',
			'closed-budget shut',
			'single-replica payments',
			'single-replica dashboard',
			'single-replica coredns',
			'local-data dashboard',
		],
	);
	// A rollout would move the lone pod out of the zone, and its problem with it.
	for (const {fixes} of findings.slice(0, 2)) {
		t.deepEqual(
			fixes.flatMap(({title}) => (title.code === 'fix-surge' ? [] : say(title))),
			['Scale kube-system/Deployment/coredns to 2 replicas'],
		);
	}
});
