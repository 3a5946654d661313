import {readFileSync} from 'node:fs';
import path from 'node:path';
import {split} from 'shlex';
import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {latch, startGate} from '../support/command-gate.js';
import {temporaryFolder} from '../support/environment.js';
import {cordoned, nodesOf, populate} from '../support/maintenance.js';
import {budget, deployment} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const small = {nodes: nodesOf(3), startDelay: 100, stopDelay: 50, nodeGracePeriod: 15_000};

/** Starts a roll, and interrupts it while its second node is being worked on. */
async function interrupted(t, cluster) {
	const web = deployment('web', {replicas: 3, labels: {team: 'storefront'}});
	await populate(cluster, [web, budget('web', {maxUnavailable: 1})]);
	const jobTemplate = {spec: {template: {spec: {...web.spec.template.spec, restartPolicy: 'Never'}}}};
	const spec = {schedule: '0 0 1 1 *', jobTemplate};
	await cluster.apply({
		apiVersion: 'batch/v1',
		kind: 'CronJob',
		metadata: {name: 'yearly', namespace: 'default'},
		spec,
	});

	const second = latch();
	const gate = await startGate(t, () => gate.started.length > 1 && second.opened);
	const report = path.join(temporaryFolder(), 'ticket.md');
	const flags = [
		'--report',
		report,
		'--owner-label',
		'team',
		'--node-time',
		'1h',
		'--window-start',
		'2040-12-31T23:30Z',
	];
	const words = ['plan', '--run', '--yes', '--exec', `echo top-$((1+1)); ${gate.command}`, ...flags];
	const run = spawnKubedrill(words, {env: cluster.env});
	await cluster.waitFor(() => gate.started.length > 1);
	run.kill('SIGINT');
	await run.waitFor(/Stopping once/);
	second.open();
	t.like(await run.exit, {code: 130});
	return {words, nodes: gate.started, read: () => readFileSync(report, 'utf8')};
}

realTest(
	'an interrupted roll writes its ticket, and a resumed one has the nodes done before',
	small,
	async (t, cluster) => {
		const {words, nodes, read} = await interrupted(t, cluster);
		t.regex(
			read(),
			new RegExp(String.raw`^## NO-GO\n\nThe run was interrupted: 1 of 3[^]*Still cordoned: ${nodes[1]}`, 'm'),
		);
		t.regex(read(), /\| not finished \|[^]*\| not begun \|[^]*\| storefront \|[^]*\| default\/yearly \|/);
		t.notRegex(read(), /top-2/);

		t.like(await kubedrill(words, {env: cluster.env}), {code: 0});
		t.regex(read(), /^## GO\n\nThe run completed: 3 of 3/m);
		t.regex(read(), new RegExp(String.raw`\| ${nodes[0]} \| \d[^|]+ \| 1h[^|]* \| \d+s \|.* done before \|`));
		t.regex(read(), /\| default\/Deployment\/web(?: \| \d){2}(?: \| 2 of 3){2}(?: \| 0s){2} \|/);
	},
);

realTest("the ticket's commands back an interrupted roll out", small, async (t, cluster) => {
	const before = await cluster.fingerprint();
	const {read} = await interrupted(t, cluster);
	const commandLike = (pattern) => split(pattern.exec(read())[0]).slice(1);
	const uncordon = commandLike(/kubectl uncordon .*/);
	t.true(uncordon.join(' ').includes(`--context ${cluster.context}`));
	await cluster.kubectl(...uncordon);
	t.deepEqual(await cordoned(cluster), []);

	// As a roll that was killed would have left it, on the last node alone.
	await cluster.kubectl('taint', 'node', 'node-03', 'kubedrill.dev/drains-later:PreferNoSchedule');
	await t.throwsAsync(cluster.kubectl(...commandLike(/kubectl taint .*/)), {message: /not found/});
	t.like(await kubedrill([...commandLike(/kubedrill undo --run .*/), '--yes'], {env: cluster.env}), {code: 0});
	await cluster.waitFor(async () => JSON.stringify(await cluster.fingerprint()) === JSON.stringify(before));
});
