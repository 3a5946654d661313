import {kubedrill} from '../support/cli.js';
import {saved} from '../support/files.js';
import {realTest} from '../support/real-test.js';
import {waitFor} from '../support/wait-for.js';
import {applied, cases, created, fileOf, forecastApply, listOf, opened} from '../forecast/_refusals.js';

realTest('a forecast is blocked by just the manifests that the server refuses', async (t, cluster) => {
	await cluster.kubectl('create', '-f', fileOf(listOf(created)));
	await cluster.kubectl('apply', '-f', fileOf(listOf(applied)));
	await waitFor(async () => {
		const used = await cluster.kubectl('get', 'quota', 'limits', '-n', 'tight', '-o', 'jsonpath={.status.used}');
		return used.includes('"count/deployments.apps":"1"');
	});
	const snapshot = saved('');
	await kubedrill(['snapshot', snapshot], {env: cluster.env});
	const copy = await opened(snapshot);
	const disagreements = [];
	for (const {manifest, isRefused} of cases) {
		const {verdict} = await forecastApply(copy, manifest);
		const refusal = await cluster.kubectl('apply', '--dry-run=server', '-f', fileOf(manifest)).then(
			() => undefined,
			(error) => error.message,
		);
		if ((refusal !== undefined) !== isRefused || (verdict === 'blocked') !== isRefused) {
			disagreements.push(JSON.stringify({verdict, refusal, manifest}));
		}
	}

	t.deepEqual(disagreements, []);
});
