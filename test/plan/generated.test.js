import test from 'ava';
import fc from 'fast-check';
import {isDaemon} from '../../source/api/pods.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {plan} from '../../source/plan/plan.ts';
import {act, clusterOf, drain} from '../forecast/_cluster.js';
import {antiAffinity, budget, daemonSet, deployment, node, spread, statefulSet} from '../support/manifests.js';

const machine = fc.record({
	zone: fc.constantFrom('a', 'b'),
	cpu: fc.constantFrom(4, 8),
	labels: fc.constantFrom({}, {}, {'node-role.kubernetes.io/control-plane': ''}),
});

const workload = fc.record({
	make: fc.constantFrom(deployment, statefulSet),
	replicas: fc.integer({min: 1, max: 4}),
	cpu: fc.constantFrom('100m', 1, 2),
	rule: fc.constantFrom(
		antiAffinity,
		spread,
		() => ({}),
		() => ({tolerations: [{operator: 'Exists'}]}),
	),
	limit: fc.constantFrom(undefined, {maxUnavailable: 1}, {minAvailable: 1}),
});

const objectsOf = ({make, rule, limit, ...options}, name) => [
	make(name, {...options, ...rule(name)}),
	...(limit ? [budget(name, limit)] : []),
];

const shapes = fc.tuple(
	fc.array(machine, {minLength: 3, maxLength: 8}),
	fc.array(workload, {minLength: 1, maxLength: 4}),
	fc.record({maxParallel: fc.constantFrom(2, Infinity), isAcrossZones: fc.boolean()}),
);

test('in any cluster every wave is safe and leaves its nodes empty, and each node is planned or blocked, once', async (t) => {
	const seen = {wide: 0, blocked: 0};
	for (const [index, [machines, workloads, options]] of fc.sample(shapes, {seed: 1, numRuns: 40}).entries()) {
		const names = machines.map((_, number) => `n${number}`);
		const cluster = await clusterOf(
			machines.map((each, number) => node(names[number], each)),
			[daemonSet('agent'), ...workloads.flatMap((each, number) => objectsOf(each, `app${number}`))],
		);
		const {waves, blocked} = await plan(cluster, options);
		const where = `cluster ${index}`;
		t.deepEqual([...waves.flat(), ...blocked.map(({name}) => name)].toSorted(), names, where);
		for (const wave of waves) {
			const own = wave.map((name) => machines[names.indexOf(name)]);
			t.true(wave.length <= options.maxParallel, where);
			t.true(options.isAcrossZones || own.every(({zone}) => zone === own[0].zone), where);
			t.true(own.filter(({labels}) => Object.keys(labels).length > 0).length <= 1, where);
			const action = drain(wave, {ignoreDaemonsets: true, isParallel: true});
			t.like(await forecast(cluster, [action]), {verdict: 'safe'}, where);
			await act(cluster, action);
			t.true(
				wave.every((name) => cluster.state.podsOn(name).every((pod) => isDaemon(pod))),
				where,
			);
			await act(cluster, {type: 'uncordon', nodes: wave});
		}

		seen.wide += waves.filter((wave) => wave.length > 1).length;
		seen.blocked += blocked.length;
	}

	t.true(seen.wide > 10 && seen.blocked > 10);
});
