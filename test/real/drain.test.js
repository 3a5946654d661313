import {exec} from 'node:child_process';
import path from 'node:path';
import {promisify} from 'node:util';
import {kubectlFor} from '../../source/operations/describe.ts';
import {drainCases} from '../operations/drain-cases.js';
import {findBinaries} from '../support/control-plane/binaries.js';
import {openLive} from '../support/live.js';
import {pod} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

for (const [title, check] of drainCases) {
	realTest(title, async (t, plane) => {
		const askKubectl = (action) => plane.kubectl(...kubectlFor(action)[0].split(' ').slice(1));
		await check(t, await openLive(t, plane), askKubectl);
	});
}

realTest('the command shown for an eviction evicts', async (t, plane) => {
	await plane.apply(pod('bare'));
	await plane.waitForPods(1);
	const [command] = kubectlFor({type: 'evict', pod: 'default/bare'}, ['--context', plane.context]);
	const env = {...plane.env, PATH: `${await findBinaries()}${path.delimiter}${plane.env.PATH}`};
	const {stdout} = await promisify(exec)(command, {env});
	t.like(JSON.parse(stdout), {status: 'Success'});
	await plane.waitForPods(0);
});
