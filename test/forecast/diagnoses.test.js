import test from 'ava';
import {message} from '../../source/base/message.ts';
import {ApiError} from '../../source/base/errors.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {SimulatedCluster} from '../../source/simulator/index.ts';
import {defaultSettings} from '../../source/simulator/settings.ts';
import {hindrances} from '../../source/simulator/world.ts';
import {say} from '../../source/words/say.ts';
import {antiAffinity, budget, deployment, hostLabel, job, pod, statefulSet, zoneLabel} from '../support/manifests.js';
import {clusterOf, drain, nodes, volumeOn, withPods} from './_cluster.js';

const web = (replicas, options) => deployment('web', {replicas, ...options});
const filler = (nodeName) => pod(`filler-${nodeName}`, {nodeName, cpu: 3});
const causesOf = ({risks}) => risks.map(({cause}) => cause);
const onDisk = {cpu: 1, volumes: [{name: 'data', persistentVolumeClaim: {claimName: 'data'}}]};

test('a full node that a rule bars anyway is not a lack of room', async (t) => {
	const cluster = await clusterOf(nodes('a b c'), web(3, {cpu: 1, ...antiAffinity('web')}), filler('c'));
	t.deepEqual(causesOf(await forecast(cluster, [drain('a')])), ['placement-rules']);
});

test('a volume is to blame unless a node within its reach lacks only room', async (t) => {
	const causesWith = async (key, value) => {
		const stages = [nodes('a1'), [...volumeOn('data', key, value), web(1, onDisk)], nodes('a2 b', {cpu: 0.5})];
		return causesOf(await forecast(await clusterOf(...stages), [drain('a1')]));
	};

	t.deepEqual(await causesWith(hostLabel, 'a1'), ['single-replica', 'pinned-volume']);
	t.deepEqual(await causesWith(zoneLabel, 'a'), ['single-replica', 'no-room']);
});

test('a Job that runs again is not a single replica', async (t) => {
	const result = await forecast(await clusterOf(nodes('a'), job('backup'), nodes('b')), [drain('a')]);
	t.like(result.pods, [{fate: 'moved'}]);
	t.false(causesOf(result).includes('single-replica'));
});

test('an ordered StatefulSet names the pod that it waits for', async (t) => {
	const healthy = await clusterOf(nodes('a b c d'), statefulSet('db', {replicas: 3, ...antiAffinity('db')}));
	const podAt = (ordinal) => healthy.state.get('Pod', `default/db-${ordinal}`);
	const cluster = withPods(healthy, [podAt(0)], {isReady: false, waitingReason: 'CrashLoopBackOff', restarts: 9});
	const result = await forecast(cluster, [drain(podAt(2).node)]);
	t.deepEqual(causesOf(result), ['not-replaced']);
	t.regex(say(result.risks[0].text), /only once default\/db-0 is ready/);
});

/** A copy in which every new pod is refused, for a reason that is noted. */
function refusing(cluster) {
	const refuser = {
		admit(world, {record, subresource}) {
			if (record.kind === 'Pod' && !subresource) {
				hindrances.in(world).write('default/Deployment/web', {cause: 'webhook', text: message('never-scheduled')});
				throw new ApiError(500, 'refused');
			}
		},
	};
	const settings = {controllers: [...defaultSettings.controllers, refuser]};
	return SimulatedCluster.copyOf(cluster, {pace: 'instant', settings});
}

test('what hinders a workload explains its shortfall, its fates and a budget that stays shut', async (t) => {
	const cluster = await clusterOf(nodes('a'), [web(2), budget('web', {minAvailable: 1})], nodes('b'));
	const {risks, pods} = await forecast(refusing(cluster), [drain('a')]);
	t.deepEqual(
		risks.map(({cause, text}) => `${cause}: ${say(text)}`),
		[
			'webhook: Budget default/web stays shut: it is never scheduled.',
			'webhook: default/Deployment/web ends with 1 of 2 ready: it is never scheduled.',
		],
	);
	t.is(say(pods.find(({fate}) => fate === 'pending').reason), 'evicted; it is never scheduled');
});
