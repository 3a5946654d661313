import test from 'ava';
import {forecast} from '../../source/forecast/forecast.ts';
import {message} from '../../source/base/message.ts';
import {deployment} from '../support/manifests.js';
import {clusterOf, drain, nodes} from './_cluster.js';

async function warnings(terminationGracePeriodSeconds, options) {
	const cluster = await clusterOf(nodes('a'), deployment('web', {terminationGracePeriodSeconds}), nodes('b'));
	const {times} = await forecast(cluster, [drain('a', options)]);
	return times.filter(({code}) => code === 'stop-may-linger');
}

test('a forecast says how long a pod that ignores SIGTERM could hold a drain', async (t) => {
	t.deepEqual(await warnings(600), [message('stop-may-linger', 600_000)]);
	t.deepEqual(await warnings(600, {gracePeriodSeconds: 20}), [message('stop-may-linger', 20_000)]);
	t.deepEqual(await warnings(2), []);
});
