// A quick slice of `npm run test:upgrades`.
import {tryUpgrade, upgradeOptions} from '../differential/upgrade-trials.js';
import {realTest} from '../support/real-test.js';

for (const [title, seed, verdict] of [
	['a surge that loses a bare pod', 6, 'degraded'],
	['reboots in place', 1, 'safe'],
	['a surge that meets a shut budget', 2, 'blocked'],
]) {
	realTest(`an upgrade ends as forecast, and when: ${title}`, upgradeOptions, async (t, cluster) => {
		const {model, real, agreements} = await tryUpgrade(cluster, seed);
		t.deepEqual([model.verdict, real.verdict], [verdict, verdict]);
		t.true(agreements.time, `Forecast ${model.seconds} s, and took ${real.seconds} s`);
	});
}
