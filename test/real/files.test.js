import {readFileSync} from 'node:fs';
import path from 'node:path';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {dumpCommand} from '../../source/files/dump.ts';
import {connect} from '../../source/live/index.ts';
import {openReplay, record} from '../../source/recording/index.ts';
import {say} from '../../source/words/say.ts';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {contentsOf, saved} from '../support/files.js';
import {budget, deployment, statefulSet} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const secret = 'hunter2';
const annotations = {'kubectl.kubernetes.io/last-applied-configuration': secret};

const withSecrets = {
	annotations,
	containers: [
		{
			name: 'main',
			image: 'pause',
			command: [secret],
			args: [secret],
			env: [{name: 'PASSWORD', value: secret}],
			livenessProbe: {exec: {command: [secret]}},
		},
	],
	volumes: [{name: 'key', secret: {secretName: secret}}],
};

const pods = (state) => Object.entries(contentsOf(state)).filter(([key]) => key.startsWith('Pod '));

async function populate(cluster) {
	const token = {apiVersion: 'v1', kind: 'Secret', metadata: {name: secret, namespace: 'default'}};
	await cluster.apply(
		token,
		deployment('web', {replicas: 3, ...withSecrets}),
		statefulSet('db'),
		budget('web', {minAvailable: 1}),
	);
	await cluster.waitForPods(4);
}

realTest('the suggested dump, in JSON and YAML, and a snapshot hold the same pods', async (t, cluster) => {
	await populate(cluster);
	const file = path.join(temporaryFolder(), 'snapshot.json');
	t.like(await kubedrill(['snapshot', file], {env: cluster.env}), {code: 0});
	t.false(readFileSync(file, 'utf8').includes(secret));
	const snapshot = await readClusterFiles([file]);
	t.is(say(snapshot.basis), '3 nodes, 4 pods and 1 budget');
	// A long YAML list is read in another way than a short one.
	for (const [format, padding = ''] of [['json'], ['yaml'], ['yaml', '# Padding\n'.repeat(300_000)]]) {
		const dump = await cluster.kubectl(...dumpCommand.split(' ').slice(1, -3), format);
		t.true(dump.includes(secret));
		const {state} = await readClusterFiles([saved(padding + dump)]);
		t.deepEqual(pods(state), pods(snapshot.state));
		t.deepEqual(state.get('Deployment', 'default/web').spec, snapshot.state.get('Deployment', 'default/web').spec);
	}
});

realTest('a snapshot remembers what its maker was not allowed to read', async (t, cluster) => {
	const {env} = await cluster.addUser('reader', {
		rules: [{apiGroups: [''], resources: ['nodes', 'pods'], verbs: ['list', 'watch']}],
	});
	const {stdout} = await kubedrill(['snapshot', '-'], {env});
	const {state} = await readClusterFiles([saved(stdout)]);
	t.true(state.gaps.has('PodDisruptionBudget'));
	t.false(state.gaps.has('Pod'));
});

realTest('a recording ends as the cluster did, and holds no secret', async (t, cluster) => {
	const file = path.join(temporaryFolder(), 'drill.jsonl');
	const live = await connect({kubeconfig: cluster.kubeconfig, isReadonly: true});
	t.teardown(() => live.close());
	const recorder = record(live, file, say);
	await live.loaded();
	await populate(cluster);
	await live.until(() => live.state.all('Pod').filter(({isReady}) => isReady).length === 4);
	const last = contentsOf(live.state);
	recorder.stop();
	const replay = await openReplay(file);
	t.is(replay.state.count('Pod'), 0);
	replay.seek(replay.end);
	t.deepEqual(contentsOf(replay.state), last);
	t.false(readFileSync(file, 'utf8').includes(secret));
});
