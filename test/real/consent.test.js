// Every command that writes, against every way to consent. The console's are in console.test.js.
import {parseTaintEdit} from '../../source/api/taints.ts';
import {scenarioFile} from '../scenario/support.js';
import {kubedrill} from '../support/cli.js';
import {startRun} from '../support/live-actor.js';
import {openLive} from '../support/live.js';
import {pod} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';
import {openTerminal} from '../support/terminal.js';

async function landBarePod(plane) {
	await plane.apply(pod('bare', {nodeName: 'node-a'}));
	await plane.waitForPods(1);
}

const makeControlPlane = (plane) =>
	plane.kubectl('label', 'node', 'node-a', 'node-b', 'node-role.kubernetes.io/control-plane=');

/** Each prepares the cluster, and resolves with the command line. */
const frontEnds = {
	async drain(t, plane, isHazardous) {
		await (isHazardous && makeControlPlane(plane));
		return ['drain', 'node-a', 'node-b'];
	},
	async undo(t, plane, isHazardous) {
		await plane.kubectl('taint', 'node', 'node-a', 'quarantine:NoExecute');
		const run = startRun(await openLive(t, plane));
		await run.act({type: 'taint', nodes: ['node-a'], edit: parseTaintEdit('quarantine-')});
		await (isHazardous && landBarePod(plane));
		return ['undo', '--run', run.actor.run.id];
	},
	async run(t, plane, isHazardous) {
		await (isHazardous && landBarePod(plane));
		return ['run', scenarioFile([{taint: {node: 'node-a', with: 'drill:NoExecute'}}])];
	},
	async plan(t, plane, isHazardous) {
		await (isHazardous && makeControlPlane(plane));
		return ['plan', 'node-a', '--run'];
	},
};

for (const [name, prepare] of Object.entries(frontEnds)) {
	for (const [isHazardous, refused, accepted] of [
		[false, [[], ['--accept-hazards'], ['--yes', '--readonly']], ['--yes']],
		[
			true,
			[['--yes'], ['--accept-hazards'], ['--yes', '--accept-hazards', '--readonly']],
			['--yes', '--accept-hazards'],
		],
	]) {
		realTest(
			`without a terminal, ${isHazardous ? 'a hazardous' : 'a plain'} ${name} takes ${accepted.join(' ')}`,
			async (t, plane) => {
				const command = await prepare(t, plane, isHazardous);
				const before = await plane.fingerprint();
				for (const flags of refused) {
					const {code, stdout, stderr} = await kubedrill([...command, ...flags], {env: plane.env});
					t.is(code, 1, `${flags.join(' ')}: ${stdout}${stderr}`);
					t.deepEqual(await plane.fingerprint(), before);
				}

				const {code, stdout, stderr} = await kubedrill([...command, ...accepted], {env: plane.env});
				t.is(code, 0, stdout + stderr);
			},
		);
	}
}

for (const name of ['drain', 'undo']) {
	realTest(`on a terminal, a hazardous ${name} takes the name of the node`, async (t, plane) => {
		const command = await frontEnds[name](t, plane, true);
		const before = await plane.fingerprint();
		const answer = async (text) => {
			const terminal = openTerminal(command, {env: plane.env, columns: 200});
			t.teardown(() => terminal.close());
			t.regex(await terminal.waitFor('Type node-a to go ahead:'), /DEGRADED/v);
			await terminal.type(`${text}\r`);
			return terminal.exit;
		};

		t.is(await answer('y'), 1);
		t.deepEqual(await plane.fingerprint(), before);
		t.is(await answer('node-a'), 0);
		t.notDeepEqual(await plane.fingerprint(), before);
	});
}
