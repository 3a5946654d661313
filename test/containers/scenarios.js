import {guestTest, json, parallelTest} from './support.js';

async function pass(t, cluster, ...arguments_) {
	const run = await json(cluster, 'run', ...arguments_, '--yes');
	t.like(run, {code: 0, runs: [{result: 'passed', leftovers: []}]}, run.log);
}

for (const name of ['noexecute-taint', 'drain-under-pdb', 'priority-preemption', 'lab-10.2']) {
	guestTest(`${name} passes, and leaves nothing`, async (t, cluster) => {
		const before = await cluster.fingerprint();
		await pass(t, cluster, name);
		t.deepEqual(await cluster.fingerprint(), before);
	});
}

parallelTest('oom-kill passes', (t, cluster) => pass(t, cluster, 'oom-kill', '--set', 'target=node-a'));
