import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {json, nodesOf, populate, rest} from '../support/maintenance.js';
import {budget, deployment} from '../support/manifests.js';
import {fleet, fleetSize, piledIn} from '../support/moves.js';
import {appOf} from '../support/readiness.js';
import {realTest} from '../support/real-test.js';

const quick = {startDelay: 50, stopDelay: 50};

async function tainted(cluster) {
	const nodes = await cluster.list('Node');
	return nodes.flatMap(({metadata, spec}) =>
		spec.taints?.some(({effect}) => effect === 'PreferNoSchedule') ? metadata.name : [],
	);
}

realTest(
	'on 18 nodes pods move at most 1.1 times each, and none is left piled up or tainted',
	{...quick, nodes: nodesOf(18)},
	async (t, cluster) => {
		await populate(cluster, fleet());
		const before = await cluster.fingerprint();
		const {code, stderr, seconds, waves} = await json(cluster, 'plan', '--run', '--yes');
		const moves = stderr.match(/ {2}evicted /gv).length;
		t.log(`${moves} moves of ${fleetSize} pods, in ${waves.length} waves and ${seconds} s`);
		t.is(code, 0);
		t.true(moves >= fleetSize && moves <= fleetSize * 1.1);
		await rest(cluster);
		const pods = await cluster.list('Pod');
		t.deepEqual(piledIn(pods.map((pod) => [appOf(pod), pod.spec.nodeName])), []);
		t.deepEqual(await cluster.fingerprint(), before);
	},
);

realTest('the taint is gone after Ctrl-C, and after kill -9 and undo', {...quick, nodes: 3}, async (t, cluster) => {
	await populate(cluster, [deployment('web', {replicas: 6}), budget('web', {maxUnavailable: 2})]);
	const before = await cluster.fingerprint();
	for (const [signal, left] of [
		['SIGINT', []],
		['SIGKILL', ['node-c']],
	]) {
		const run = spawnKubedrill(['plan', '--run', '--yes', '--wait-reboot'], {env: cluster.env});
		await run.waitFor('node-a  verifying');
		await cluster.revive('node-a');
		await run.waitFor('node-b  verifying');
		t.deepEqual(await tainted(cluster), ['node-c']);
		run.kill(signal);
		await run.exit;
		t.deepEqual(await tainted(cluster), left);
		await kubedrill(['undo', '--yes'], {env: cluster.env});
		t.deepEqual(await cluster.fingerprint(), before);
	}
});
