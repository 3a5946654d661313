import test from 'ava';
import fc from 'fast-check';
import {isActive} from '../../source/api/pods.ts';
import {schedule} from '../../source/placement/schedule.ts';
import {antiAffinity, deployment, node, pod, spread, zoneLabel} from '../support/manifests.js';
import {cordon, createAll, named, pendingOf, readyOf, simulate} from '../support/simulated.js';

const zones = ['a', 'b', 'c'];
const machines = (count) => Array.from({length: count}, (_, index) => node(`n${index}`, {zone: zones[index % 3]}));

const [constraint] = spread('honouring').topologySpreadConstraints;
const rules = {
	plain: {},
	spread: spread('spread'),
	honouring: {topologySpreadConstraints: [{...constraint, nodeTaintsPolicy: 'Honor'}]},
	apart: antiAffinity('apart', zoneLabel),
	large: {cpu: 3},
};

/** Each takes a zone's nodes, all of them or all but one, and a workload. */
const disturbances = {
	fail: (cluster, nodes) => Promise.all(nodes.map((name) => cluster.setPower(name, false))),
	recover: (cluster, nodes) => Promise.all(nodes.map((name) => cluster.setPower(name, true))),
	cordon: (cluster, nodes) => Promise.all(nodes.map((name) => cordon(cluster, name))),
	uncordon: (cluster, nodes) => Promise.all(nodes.map((name) => cordon(cluster, name, false))),
	scale: (cluster, nodes, {app, replicas}) => cluster.patch(named('Deployment', app), {spec: {replicas}}),
};

const step = fc.record({
	verb: fc.constantFrom('fail', 'scale', ...Object.keys(disturbances)),
	zone: fc.constantFrom(...zones),
	spared: fc.nat(1),
	app: fc.constantFrom(...Object.keys(rules)),
	replicas: fc.integer({min: 1, max: 12}),
});

// Beyond 100 nodes, a new replica joins those that wait without being tried itself.
for (const size of [6, 105]) {
	test(`on ${size} nodes, no pod is left waiting that has a place`, async (t) => {
		const workloads = Object.entries(rules).map(([app, options]) => deployment(app, {replicas: 6, ...options}));
		const base = await simulate([...machines(size), ...workloads]);
		const property = fc.asyncProperty(fc.array(step, {minLength: 3, maxLength: 8}), async (steps) => {
			const cluster = base.fork();
			const {state} = cluster;
			for (const each of steps) {
				const nodes = state.nodes().filter(({labels}) => labels[zoneLabel] === each.zone);
				await disturbances[each.verb](cluster, nodes.map(({name}) => name).slice(each.spared), each);
				await cluster.settle();
				const overlooked = state
					.unscheduledPods()
					.filter((waiting) => isActive(waiting) && schedule(state, waiting).node);
				t.deepEqual(overlooked, []);
			}
		});
		await fc.assert(property, {seed: 1, numRuns: 150});
	});
}

test('a pod that is stuck on a dead node makes room in a spread, if its zone has another node', async (t) => {
	const cluster = await simulate([node('a1', {zone: 'a'}), node('a2', {zone: 'a'}), node('b1', {zone: 'b'})]);
	await cordon(cluster, 'b1');
	await createAll(cluster, pod('old', {labels: {app: 'web'}, nodeName: 'a1'}), deployment('web', spread('web')));
	await cluster.settle();
	t.is(pendingOf(cluster, 'web').length, 1);

	await cluster.setPower('a1', false);
	await cluster.settle();
	t.like(readyOf(cluster, 'web'), [{node: 'a2'}]);
});

test('a spread that honours taints is tried again when the zone that held it back is cordoned', async (t) => {
	const tiny = node('b1', {zone: 'b', cpu: 1});
	const workload = deployment('honouring', {replicas: 2, cpu: 2, ...rules.honouring});
	const cluster = await simulate([node('a1', {zone: 'a'}), tiny, workload]);
	t.is(pendingOf(cluster, 'honouring').length, 1);

	await cordon(cluster, 'b1');
	await cluster.settle();
	t.is(readyOf(cluster, 'honouring').length, 2);
});
