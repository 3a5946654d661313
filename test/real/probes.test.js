import {readFile, writeFile} from 'node:fs/promises';
import path from 'node:path';
import {answering, startServer} from '../probes/server.js';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {deployment} from '../support/manifests.js';
import {isReady, realTest} from '../support/real-test.js';
import {openTerminal} from '../support/terminal.js';

/** One replica, and a server that answers as its Service would. */
async function startWeb(t, cluster, startDelay) {
	await cluster.apply(deployment('web', {replicas: 1}));
	const [pod] = await cluster.waitForPods(1);
	await cluster.setDelays({startDelay});
	const site = await startServer(t, async (request, response) => {
		const pods = await cluster.list('Pod').catch(() => []);
		answering(pods.some((each) => isReady(each) && !each.metadata.deletionTimestamp) ? 200 : 503)(request, response);
	});
	return {site, node: pod.spec.nodeName};
}

async function run(cluster, ...words) {
	const result = await kubedrill([...words, '--yes', '-o', 'json'], {env: cluster.env});
	return {...result, json: JSON.parse(result.stdout || '{}')};
}

realTest('a drain waits for the replacement, and counts the gap', async (t, cluster) => {
	const {site, node} = await startWeb(t, cluster, 1500);
	const {code, json, stdout, stderr} = await run(cluster, 'drain', node, '--probe', `${site.url}/?key=hush`);
	t.is(code, 0, stderr);
	const [{url, requests, failures, secondsDown}] = json.probes;
	t.is(url, `${site.url}/?key=***`);
	t.true(secondsDown >= 1 && failures >= 4 && requests > failures + 4, stdout);
	t.regex(stderr, /status 503/v);
	t.notRegex(stdout + stderr, /hush/v);
	t.like(site.requests[0], {url: '/?key=hush', headers: {authorization: undefined}});
});

realTest('a probe that fails before the start refuses a drain, a roll and a scenario', async (t, cluster) => {
	const site = await startServer(t, answering(500));
	const before = await cluster.fingerprint();
	for (const words of ['drain node-a', 'plan --run', 'run node-selector']) {
		const {code, stderr} = await run(cluster, ...words.split(' '), '--probe', site.url);
		t.is(code, 1);
		t.regex(stderr, /fails before the start \(status 500\)/v);
	}

	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('too much downtime stops a drain, and lifts its cordon', async (t, cluster) => {
	const {site, node} = await startWeb(t, cluster, 60_000);
	const before = await cluster.fingerprint();
	const {code, json} = await run(cluster, 'drain', node, '--probe', site.url, '--max-downtime', '500ms');
	t.like({code, json}, {code: 1, json: {result: 'stopped', run: null}});
	await cluster.waitFor(async () => JSON.stringify(await cluster.fingerprint()) === JSON.stringify(before));
});

realTest('too much downtime stops a roll before a machine goes down, and gives it back', async (t, cluster) => {
	const {site, node} = await startWeb(t, cluster, 60_000);
	const flags = ['--accept', 'default/Deployment/web', '--exec', 'echo rebooting-now', '--max-downtime', '500ms'];
	const {code, json, stderr} = await run(cluster, 'plan', node, '--run', '--probe', site.url, ...flags);
	t.like({code, json}, {code: 1, json: {result: 'stopped', nodes: [{stage: 'waiting', isCordoned: false}]}}, stderr);
	t.true(json.probes[0].secondsDown >= 0.5);
	t.false(stderr.includes(`${node}  rebooting-now`));
});

realTest('a roll lets a node in mid-reboot finish, and begins no other', async (t, cluster) => {
	const site = await startServer(t, async (request, response) => {
		const nodes = await cluster.list('Node').catch(() => []);
		const isRebooting = nodes.some(({metadata}) => JSON.stringify(metadata.annotations ?? {}).includes('command'));
		answering(isRebooting ? 503 : 200)(request, response);
	});
	const flags = ['--exec', 'sleep 1.5', '--probe', site.url, '--max-downtime', '300ms'];
	const {code, json, stderr} = await run(cluster, 'plan', '--run', ...flags);
	t.like({code, json}, {code: 1, json: {result: 'stopped'}}, stderr);
	t.deepEqual(json.nodes.map(({stage}) => stage).toSorted(), ['done', 'waiting', 'waiting']);
});

realTest('a scenario’s probe waits for the yes, is judged, and is in every report', async (t, cluster) => {
	const {site} = await startWeb(t, cluster, 1500);
	const folder = await temporaryFolder();
	const [file, junit, report, recording] = ['a.yaml', 'a.xml', 'a.md', 'a.jsonl'].map((name) =>
		path.join(folder, name),
	);
	const expect = [
		{probe: 'all', maxDowntime: '$limit'},
		{workload: 'default/web', ready: 1},
	];
	const steps = [
		{pick: {as: 'victim', pods: 'app=web', namespace: 'default'}, expect: {probe: 'web', up: true}},
		{evict: '$victim', expect},
	];
	const scenario = {name: 'probed', parameters: {url: null, limit: '20s'}, probes: {web: '$url'}, steps};
	await writeFile(file, JSON.stringify(scenario));
	const words = ['run', file, '--accept-hazards', '--set', `url=${site.url.replace('//', '//me:hush@')}`];

	const unconfirmed = await kubedrill(words, {env: cluster.env});
	t.regex(unconfirmed.stderr, /will request http:\/\/\*{3}@127/v);
	t.is(site.connections, 0);

	const {code, json, stderr} = await run(
		cluster,
		...words,
		'--junit',
		junit,
		'--report',
		report,
		'--record',
		recording,
	);
	t.is(code, 0, stderr);
	t.true(json.runs[0].probes[0].secondsDown >= 1);
	const replayed = await kubedrill(['replay', recording, '-o', 'json']);
	t.deepEqual(JSON.parse(replayed.stdout).probes, json.runs[0].probes);
	for (const text of await Promise.all([junit, report, recording].map(async (name) => readFile(name, 'utf8')))) {
		t.regex(text, /503/v);
		t.notRegex(text, /hush/v);
	}

	await writeFile(file, JSON.stringify({...scenario, invariants: [{probe: 'web', maxDowntime: '300ms'}]}));
	const broken = await run(cluster, ...words);
	t.like(broken.json.runs[0], {result: 'failed', invariants: [{result: 'failed'}], leftovers: []});
});

realTest('the console draws a gap, stops a drain for it, and so draws a replay', async (t, cluster) => {
	const {site, node} = await startWeb(t, cluster, 2000);
	const recording = path.join(await temporaryFolder(), 'a.jsonl');
	const flags = ['--probe', site.url, '--max-downtime', '500ms', '--record', recording];
	const terminal = openTerminal(flags, {env: cluster.env, columns: 80, rows: 24});
	t.teardown(() => terminal.close());
	await terminal.waitFor('━');
	await terminal.type(`/${node}`);
	await terminal.press('enter', 'r');
	await terminal.waitFor('yes, do it');
	await terminal.press('y');
	await terminal.waitFor('--max-downtime.');
	await terminal.waitFor(/━✕+━/v);
	t.falsy(await cluster.get('Node', node).then(({spec}) => spec.unschedulable));
	await terminal.press('ctrl+c');
	await terminal.exit;

	const replay = openTerminal(['replay', recording, '--speed', '100']);
	t.teardown(() => replay.close());
	await replay.waitFor(/▼.*━✕+━/sv);
});
