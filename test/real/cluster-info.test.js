import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {budget, deployment, namespace} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

realTest('what kubectl cluster-info dump prints opens, and never passes for the whole cluster', async (t, cluster) => {
	const shop = {namespace: 'shop'};
	await cluster.apply(
		namespace('shop'),
		deployment('web', {...shop, replicas: 3}),
		budget('web', {...shop, minAvailable: 3}),
	);
	const [{spec}] = await cluster.waitForPods(3, shop);
	const dump = (...options) => cluster.kubectl('cluster-info', 'dump', '--pod-running-timeout=1s', ...options);
	const folder = temporaryFolder();
	await dump('-A', '--output-directory', folder);
	const printed = await dump('-A');
	t.regex(printed, /^==== START logs/mv);

	const sources = [
		['-', printed, 3],
		['-', await dump('-A', '-o', 'yaml'), 3],
		[folder, undefined, 3],
		['-', await dump(), 0],
	];
	for (const [from, input, pods] of sources) {
		async function run(...words) {
			const {stdout} = await kubedrill([...words, '--from', from, '-o', 'json'], {input});
			return JSON.parse(stdout);
		}

		const {objects, unread} = await run('snapshot', `${temporaryFolder()}/snapshot.json`);
		t.like(objects, {Node: 3, Pod: pods});
		t.is(
			unread.some(({kind}) => kind === 'Pod'),
			pods === 0,
		);
		t.like(await run('forecast', 'drain', spec.nodeName), {verdict: 'unknown'});
	}
});
