// What a large cluster is spared must not show in its answers.
import {rmSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {shapes, writeShape} from '../../scripts/benchmark/shapes.js';
import {auditOn, drainOf} from '../../source/audit/audit.ts';
import {openCluster} from '../../source/commands/source.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {baseOf} from '../../source/forecast/rehearse.ts';
import {plan} from '../../source/plan/plan.ts';
import {temporaryFolder} from '../support/environment.js';

const nodes = 102;

async function open(t, shape, count = nodes) {
	const folder = temporaryFolder();
	t.teardown(() => rmSync(folder, {recursive: true}));
	const file = path.join(folder, 'cluster.json');
	await writeShape(file, shape, {nodes: count});
	return openCluster({from: [file]});
}

test('where no pod fits, each is tried in one order only, and the first finding comes with the first node', async (t) => {
	const base = await baseOf(await open(t, shapes.full));
	const events = [];
	const result = await auditOn(base, {
		onNode: () => events.push('node'),
		onFindings: (findings) => events.push(findings[0].cause),
	});
	t.deepEqual(events.slice(0, 2), ['node', 'no-room']);
	t.true(result.nodes.every(({verdict}) => verdict === 'degraded'));
	// Each pod is replaced once for its node's drain, and once for its zone's loss.
	t.is(base.work.pods, 2 * nodes * 10);
});

test('a plan leaves out exactly the nodes under a shut budget', async (t) => {
	const cluster = await open(t, {workload: (_, index) => index === 3 && {limit: {maxUnavailable: 0}}});
	const {blocked, waves} = await plan(cluster);
	const hosts = cluster.state.podsOf('shop/Deployment/app-3').map(({node}) => node);
	t.deepEqual(
		blocked.map(({name}) => name),
		hosts,
	);
	t.is(waves.flat().length, nodes - hosts.length);
});

test('a long queue at a budget is served to its end, or until the room runs out', async (t) => {
	const drained = async (cpu) => {
		const cluster = await open(t, {workload: () => ({replicas: 60, cpu})}, 6);
		const {verdict, pods} = await forecast(cluster, [
			drainOf(['node-0001', 'node-0002', 'node-0003'], {isParallel: true}),
		]);
		const blocked = pods.filter(({fate}) => fate === 'blocked');
		return [verdict, pods.filter(({fate}) => fate === 'moved').length, blocked.length];
	};

	t.deepEqual(await drained(250), ['safe', 30, 0]);
	t.deepEqual(await drained(1400), ['blocked', 3, 26]);
});
