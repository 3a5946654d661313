import {kubedrill} from '../support/cli.js';
import {passReal, restrictedFlags} from '../support/course.js';
import {pod} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

// A slice: `npm run test:course` runs them all.
const options = {flags: restrictedFlags()};

for (const name of ['node-selector', 'gpu-tenant']) {
	realTest(`${name} passes where restricted pods alone are admitted`, options, async (t, cluster) => {
		await t.throwsAsync(cluster.create(pod('plain')), {message: /violates PodSecurity "restricted/});
		await passReal(name, cluster);
	});
}

realTest('node-failure is skipped on a live cluster', options, async (t, cluster) => {
	const {code, stdout} = await kubedrill(['run', 'node-failure', '--yes', '-o', 'json'], {env: cluster.env});
	t.is(code, 1);
	t.like(JSON.parse(stdout).runs, [{result: 'skipped'}]);
});
