import {finalDifferences} from '../../source/guard/compare.ts';
import {propose} from '../../source/guard/proposal.ts';
import {Timeline} from '../../source/state/timeline.ts';
import {crowdNodeA, drain} from '../operations/drain-cases.js';
import {openLive} from '../support/live.js';
import {budget, deployment} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';
import {eventually} from '../support/simulated.js';

const guarded = [deployment('web', {replicas: 2}), budget('web', {maxUnavailable: 1})];

for (const [title, objects, meddling, expected] of [
	['a drain that nothing disturbs goes as forecast', guarded, undefined, []],
	[
		'a drain whose replacements find no node does not go as forecast',
		guarded.slice(0, 1),
		{type: 'cordon', nodes: ['node-b', 'node-c']},
		['differs-pending', 'differs-pending', 'differs-final'],
	],
]) {
	realTest(title, async (t, plane) => {
		const cluster = await openLive(t, plane);
		const {actor, act} = await crowdNodeA(cluster, 2, ...objects);
		// The taint that goes with a cordon is lifted a moment after it.
		await eventually(cluster, () => cluster.state.nodes().every(({taints}) => taints.length === 0));
		const {forecast} = await propose(cluster, drain());
		t.like(forecast.pods, [{fate: 'moved'}, {fate: 'moved'}]);
		await (meddling && act(meddling));
		const timeline = new Timeline();
		t.teardown(cluster.subscribe((change) => timeline.apply(change, cluster.state)));
		const found = await finalDifferences(actor, forecast, timeline, await act(drain()));
		t.deepEqual(
			found.map(({code}) => code),
			expected,
		);
		t.is(cluster.state.all('Pod').filter(({isReady}) => isReady).length, meddling ? 0 : 2);
	});
}
