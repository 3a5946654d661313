import process from 'node:process';
import {forecast} from '../../source/forecast/forecast.ts';
import {countHealthy} from '../../source/state/workloads.ts';
import {crowdNodeA, drain} from '../operations/drain-cases.js';
import {openLive} from '../support/live.js';
import {budget, deployment, statefulSet} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';
import {eventually} from '../support/simulated.js';

// Builder, replicas, and the seconds that a pod takes to start. The longer drains take three minutes in all.
const drains = process.env.KUBEDRILL_TEST_LONG_DRAINS
	? [
			[deployment, 6, 1],
			[deployment, 4, 2],
			[deployment, 4, 2.5],
			[deployment, 3, 4],
			[statefulSet, 3, 7],
			[deployment, 3, 12],
			[deployment, 2, 20],
		]
	: [[deployment, 2, 5]];

for (const [build, replicas, seconds] of drains) {
	realTest(`a drain of ${replicas} pods that start in ${seconds} s takes as long as forecast`, async (t, plane) => {
		t.timeout(180_000);
		const cluster = await openLive(t, plane);
		const annotations = {'kubelet.test/start-delay': String(seconds * 1000)};
		const objects = [build('web', {replicas, annotations}), budget('web', {maxUnavailable: 1})];
		const {act} = await crowdNodeA(cluster, replicas, ...objects);
		const expected = await forecast(cluster, [drain()]);
		const start = performance.now();
		await act(drain());
		await eventually(cluster, () => countHealthy(cluster.state.all('Pod')) === replicas);
		const took = (performance.now() - start) / 1000;
		t.log(`Forecast ${expected.seconds} s, took ${took.toFixed(1)} s`);
		t.is(expected.verdict, 'safe');
		// Timestamps have whole seconds, so each start may be learned up to a second wrong.
		t.true(Math.abs(expected.seconds - took) <= Math.max(took / 4, replicas));
	});
}
