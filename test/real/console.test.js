import {openConsole, without} from '../support/console.js';
import {deployment, pod, statefulSet} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const open = (t, cluster, ...arguments_) => openConsole(t, arguments_, {env: cluster.env, columns: 120, rows: 36});

async function start(terminal, name, key = 'enter') {
	await terminal.after('s', 'SHOWS');
	while (!terminal.screen().includes(`▸${name} `)) {
		const [, place] = /(\d+) of \d+/v.exec(terminal.screen());
		await terminal.after('j', ` ${Number(place) + 1} of `);
	}

	await terminal.after(key, 'On LIVE context kubedrill-test');
	await terminal.press('y');
}

const drills = {
	'noexecute-taint': [/urgence=oui:NoExecute/v, /◔ patient \d+s/v, /NoExecute +evincables-\w+ .*→ node-/v],
	'drain-under-pdb': [/⊘ critique-/v, /evicted +critique-\w+ .*→ node-/v],
	'priority-preemption': [/Pending ◌ .*0\/3 nodes are available/v, /preempted /v, /nominated /v],
};

for (const [name, sights] of Object.entries(drills)) {
	realTest(`${name} runs from the keyboard, and leaves the cluster as it was`, async (t, cluster) => {
		const before = await cluster.fingerprint();
		const terminal = await open(t, cluster);
		const seen = Promise.all(sights.map((sight) => terminal.waitFor(sight)));
		await start(terminal, name);
		await seen;
		t.regex(await terminal.waitFor('m shows the summary'), /✓ passed/v);
		t.deepEqual(await cluster.fingerprint(), before);
		await terminal.press('q');
		t.is(await terminal.exit, 0);
	});
}

realTest('Ctrl-C in the middle of a drill cleans up, and exits with 130', async (t, cluster) => {
	const before = await cluster.fingerprint();
	const terminal = await open(t, cluster, 'run', 'noexecute-taint', '--yes');
	await terminal.waitFor(/│ urgence=oui:NoExecute/v);
	await terminal.press('ctrl+c');
	t.is(await terminal.exit, 130);
	t.false(terminal.isAlternateScreen);
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('changes are kept or undone on quitting, and the next console finds those kept', async (t, cluster) => {
	await cluster.apply(deployment('web', {replicas: 3}));
	await cluster.waitForPods(3);
	const before = await cluster.fingerprint();
	const first = await open(t, cluster);
	t.regex(
		await first.after('r', 'On LIVE context kubedrill-test'),
		/\$ kubectl --context kubedrill-test drain node-a/v,
	);
	await first.after('y', 'Done: Drain node-a');
	await first.after('q', 'Undo 1 change before quitting?');
	await first.after('escape', without('before quitting'));
	await first.after('q', 'keep and quit');
	await first.after('K', 'kubedrill undo --run');
	t.is(await first.exit, 0);
	t.deepEqual(await cluster.list('Pod', {fieldSelector: 'spec.nodeName=node-a'}), []);

	const second = await open(t, cluster);
	await second.waitFor(/An earlier run .* left 1 change/v);
	await second.after('U', 'node/node-a cordoned');
	t.notRegex(await second.after('y', 'Done: Undo'), /earlier run/v);
	await second.after('c', 'Cordon node-a?');
	await second.after('y', 'Done: Cordon');
	await second.after('q', 'undo and quit');
	await second.press('u');
	t.is(await second.exit, 0);
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest(
	'putting a NoExecute taint back over pods takes the name of the node, with U or on quitting',
	async (t, cluster) => {
		await cluster.kubectl('taint', 'node', 'node-a', 'quarantine:NoExecute');
		const before = await cluster.fingerprint();
		const terminal = await open(t, cluster);
		await terminal.after('t', 'Taint node-a');
		await terminal.type('quarantine-');
		await terminal.after('enter', 'On LIVE');
		await terminal.after('y', 'Done: Taint');
		await cluster.apply(pod('bare', {nodeName: 'node-a'}));
		await terminal.waitFor(/3 nodes {2}1 pod/v);
		t.regex(await terminal.after('U', 'Type node-a to go ahead'), /default\/bare would be lost/v);
		await terminal.after('escape', without('to go ahead'));
		await terminal.after('q', 'undo and quit');
		t.regex(await terminal.after('u', 'Type node-a to go ahead'), /DEGRADED/v);
		await terminal.after('y enter', 'That is not node-a');
		t.notDeepEqual(await cluster.fingerprint(), before);
		await terminal.press('backspace');
		await terminal.type('node-a');
		await terminal.press('enter');
		t.is(await terminal.exit, 0);
		t.deepEqual(await cluster.fingerprint(), before);
	},
);

realTest('a scale that deletes claims names them, and takes the name of the workload', async (t, cluster) => {
	const claim = {accessModes: ['ReadWriteOnce'], resources: {requests: {storage: '1Gi'}}};
	const spec = {
		volumeClaimTemplates: [{metadata: {name: 'data'}, spec: claim}],
		podManagementPolicy: 'Parallel',
		persistentVolumeClaimRetentionPolicy: {whenScaled: 'Delete'},
	};
	await cluster.apply(statefulSet('db', {replicas: 2, spec}));
	const terminal = await open(t, cluster);
	await terminal.after('3', 'db-1');
	await terminal.after('S', 'Replicas:');
	t.regex(await terminal.after('1 enter', 'Type db to go ahead'), /data-db-1.*no undo brings their data back/sv);
});

realTest('a drain that is refused changes nothing', async (t, cluster) => {
	await cluster.apply(pod('bare', {nodeName: 'node-a'}));
	const before = await cluster.fingerprint();
	const terminal = await open(t, cluster);
	await terminal.after('r', 'refused, and changes nothing');
	await terminal.after('y', 'did not complete');
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('a read-only console binds no change, and its twin never touches the cluster', async (t, cluster) => {
	const before = await cluster.fingerprint();
	const terminal = await open(t, cluster, '--readonly');
	t.regex(terminal.screen(), /LIVE +READONLY/v);
	t.notRegex(await terminal.after('c', 'read-only'), /r drain|c cordon/v);
	await terminal.after('T', 'SIMULATED');
	await terminal.after('c', 'Cordon node-a?');
	await terminal.after('y', 'Cordoned');
	t.notRegex(await terminal.after('T', 'LIVE'), /Cordoned/v);
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('the screen follows the cluster, and says when it cannot', async (t, cluster) => {
	const terminal = await open(t, cluster);
	await cluster.apply(pod('huge', {cpu: 100}));
	t.regex(await terminal.waitFor('3 Insufficient cpu'), /3 nodes {2}1 pods {2}1 pending/v);
	await terminal.after('w', 'fits none of 3 nodes');
	await terminal.after('d G', 'FailedScheduling');
	await cluster.stopApiServer();
	try {
		await terminal.waitFor(/STALE since \d\d:\d\d:\d\d/v);
	} finally {
		await cluster.startApiServer();
	}

	await terminal.waitFor(without('STALE'));
});

realTest('following ticks the checkpoints as someone else types the commands', async (t, cluster) => {
	const terminal = await open(t, cluster, 'run', 'default-spread', '--follow', '-n', 'default');
	t.regex(await terminal.waitFor('kind: Deployment'), /another terminal/v);
	const [, name] = /Deployment +# (\S+)/v.exec(terminal.screen());
	const [, replicas] = /replicas: (\d+)/v.exec(terminal.screen());
	const [title] = /▸ [^│]+[^ │]/v.exec(terminal.screen());
	await cluster.apply(deployment(name, {replicas: Number(replicas)}));
	await terminal.waitFor(title.replace('▸', '✓'));
});
