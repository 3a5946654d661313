import test from 'ava';
import {forecast} from '../../source/forecast/forecast.ts';
import {deployment} from '../support/manifests.js';
import {clusterOf, drain, nodes, withPods} from './_cluster.js';

for (const [minutes, causes] of [
	[1, []],
	[60, ['never-terminates']],
]) {
	test(`a pod whose grace period ended ${minutes} minutes ago: ${causes[0] ?? 'safe'}`, async (t) => {
		const cluster = await clusterOf(nodes('a1 b1 c1'), deployment('web', {replicas: 3}));
		const deletesAt = cluster.now() - minutes * 60_000;
		const late = withPods(cluster, cluster.state.podsOn('a1'), {deletesAt, isReady: false});
		const {risks} = await forecast(late, [drain('a1')]);
		t.deepEqual(
			risks.map(({cause}) => cause),
			causes,
		);
		t.like(await forecast(late, [drain('b1')]), {verdict: 'safe'});
	});
}
