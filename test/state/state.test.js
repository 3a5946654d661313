import test from 'ava';
import fc from 'fast-check';
import {matches, parseSelector} from '../../source/api/selector.ts';
import {ClusterState} from '../../source/state/state.ts';
import {usageOf} from '../../source/state/usage.ts';
import {antiAffinity, budget, node, pod} from '../support/manifests.js';
import {readObject} from '../support/records.js';

const names = (records) => records.map((record) => record.name).toSorted();
const podRecord = (id, node, app) => readObject(pod(`p${id}`, {nodeName: node, labels: {app}}));

test('forks never see each other’s writes, in any table or index', (t) => {
	const step = fc.record({
		target: fc.nat(),
		verb: fc.constantFrom('put', 'put', 'remove', 'fork'),
		// Long runs push a table past the point where it merges its changes.
		first: fc.nat(300),
		count: fc.constantFrom(1, 3, 400),
		node: fc.constantFrom('a', 'b', undefined),
		app: fc.constantFrom('web', 'db'),
	});
	fc.assert(
		fc.property(fc.array(step, {minLength: 8, maxLength: 16}), (steps) => {
			const copies = [{state: new ClusterState(), pods: new Map()}];
			for (const {target, verb, first, count, node, app} of steps) {
				const {state, pods} = copies[target % copies.length];
				const records = Array.from({length: count}, (_, index) => podRecord(first + index, node, app));
				for (const record of verb === 'fork' ? [] : records) {
					if (verb === 'put') {
						state.put(record);
						pods.set(record.key, record);
					} else {
						state.remove('Pod', record.key);
						pods.delete(record.key);
					}
				}

				copies.push(...(verb === 'fork' ? [{state: state.fork(), pods: new Map(pods)}] : []));
			}

			for (const {state, pods} of copies) {
				const expected = (isWanted) => names([...pods.values()].filter((record) => isWanted(record))).join(',');
				t.is(state.count('Pod'), pods.size);
				t.true(state.all('Pod').every((record) => pods.get(record.key) === record));
				t.is(
					names(state.podsOn('a')).join(','),
					expected(({node}) => node === 'a'),
				);
				t.is(
					names(state.podsMatching('default', parseSelector('app=db'))).join(','),
					expected(({labels}) => labels.app === 'db'),
				);
			}
		}),
		{seed: 1, numRuns: 40},
	);
});

test('a list keeps its identity across forks until it changes', (t) => {
	const state = new ClusterState();
	state.put(podRecord(1, 'a', 'web'));
	state.put(podRecord(2, 'b', 'web'));
	const fork = state.fork();
	fork.put(podRecord(3, 'b', 'web'));
	t.is(fork.podsOn('a'), state.podsOn('a'));
	t.not(fork.podsOn('b'), state.podsOn('b'));
});

test('every form of selector finds the budgets of a pod', (t) => {
	const state = new ClusterState();
	for (const object of [
		budget('by-label', {app: 'web'}),
		budget('by-set', {selector: parseSelector('app in (db,web)')}),
		budget('by-presence', {selector: parseSelector('app')}),
		budget('empty', {selector: {}}),
		budget('null', {selector: null}),
		budget('other-app', {app: 'db'}),
		budget('other-namespace', {app: 'web', namespace: 'shop'}),
	]) {
		state.put(readObject(object));
	}

	t.deepEqual(names(state.budgetsCovering(podRecord(1, 'a', 'web'))), ['by-label', 'by-presence', 'by-set', 'empty']);
});

const apps = ['web', 'db', 'cache'];
// The state keeps its answers by these objects, as it does by a pod's labels.
const labelSets = apps.map((app) => ({app}));
const machines = ['a', 'b', 'c'];

const anyRecord = fc
	.record({
		kind: fc.constantFrom('Pod', 'Pod', 'Pod', 'Node', 'PodDisruptionBudget', 'Service'),
		id: fc.nat(5),
		app: fc.constantFrom(...apps),
		other: fc.constantFrom(undefined, ...apps),
		owner: fc.constantFrom(undefined, 'one', 'two'),
		machine: fc.constantFrom(undefined, ...machines),
		cpu: fc.constantFrom(1, 2),
		priority: fc.constantFrom(0, 1, 2),
		phase: fc.constantFrom('Running', 'Running', 'Succeeded'),
	})
	.map(({kind, id, app, other, owner, machine, cpu, priority, phase}) => {
		const others = {
			Node: {...node(machines[id % 3], {zone: app, cpu}), ...(phase !== 'Running' && {status: {}})},
			PodDisruptionBudget: budget(`b${id}`, {app}),
			Service: {apiVersion: 'v1', kind, metadata: {name: `s${id}`}, spec: {selector: other && {app: other}}},
		};
		if (kind !== 'Pod') {
			return readObject(others[kind]);
		}

		const object = pod(`p${id}`, {nodeName: machine, labels: {app}, cpu, priority, ...(other && antiAffinity(other))});
		const ownerReferences = owner && [{apiVersion: 'apps/v1', kind: 'ReplicaSet', name: owner, controller: true}];
		return readObject({...object, metadata: {...object.metadata, ownerReferences}, status: {phase}});
	});

/** Each pairs what the state answers with what a walk over all its records finds. */
const questions = [
	(state, labels) => [
		names(state.podsMatching('default', {matchLabels: labels})),
		names(state.all('Pod').filter((each) => each.labels.app === labels.app)),
	],
	(state, labels) => [
		names(state.budgetsCovering({namespace: 'default', labels})),
		names(state.all('PodDisruptionBudget').filter(({spec}) => matches(spec.selector, labels))),
	],
	(state, labels) => [
		names(state.servicesSelecting({namespace: 'default', labels})),
		names(state.all('Service').filter(({spec}) => spec.selector?.app === labels.app)),
	],
	(state) => [state.nodeReadiness(), state.nodes().map(({ready}) => ready === 'True')],
	(state, labels) => {
		const repelling = (pods) => pods.filter(({spec}) => JSON.stringify(spec.affinity)?.includes(`"${labels.app}"`));
		return [
			names(repelling(state.podsWithTermsAbout({namespace: 'default', labels}))),
			names(repelling(state.all('Pod'))),
		];
	},
	...['Pod', 'PodDisruptionBudget'].map((kind) => (state) => [
		names(state.inNamespace(kind, 'default')),
		names(state.all(kind)),
	]),
	(state) => {
		const summary = (machine, {cpu, lowestPriority, pods}) => [machine, cpu, lowestPriority, names(pods)];
		const podsOn = ({name}) => state.all('Pod').filter((each) => each.node === name);
		return [
			state.nodeInfos().map(({node, usage}) => summary(node, usage)),
			names(state.all('Node'))
				.map((name) => state.get('Node', name))
				.map((machine) => summary(machine, usageOf(podsOn(machine)))),
		];
	},
];

test('every lookup agrees with a walk over the records, whenever it is first asked', (t) => {
	const step = fc.record({
		target: fc.nat(),
		verb: fc.constantFrom('put', 'put', 'put', 'remove', 'fork', 'ask'),
		record: anyRecord,
		question: fc.constantFrom(...questions),
		labels: fc.constantFrom(...labelSets),
	});
	fc.assert(
		fc.property(fc.array(step, {minLength: 40, maxLength: 80}), (steps) => {
			const states = [new ClusterState()];
			for (const {target, verb, record, question, labels} of steps) {
				const state = states[target % states.length];
				const actions = {
					put: () => state.put(record),
					remove: () => state.remove(record.kind, record.key),
					fork: () => states.push(state.fork()),
					ask: () => question(state, labels),
				};
				actions[verb]();
			}

			for (const state of states) {
				for (const [given, expected] of labelSets.flatMap((labels) => questions.map((ask) => ask(state, labels)))) {
					t.deepEqual(given, expected);
				}
			}
		}),
		{seed: 1, numRuns: 200},
	);
});

test('pods that come and go do not pile up in the lookups', (t) => {
	const state = new ClusterState();
	state.put(podRecord(0, 'a', 'web'));
	t.deepEqual(state.namespacesWithPods(), ['default']);
	for (let id = 1; id < 20_000; id++) {
		const record = readObject(pod('passing', {namespace: `space-${id}`}));
		state.put(record);
		state.remove('Pod', record.key);
	}

	t.true(state.namespacesWithPods().length < 5000);
	t.deepEqual(names(state.inNamespace('Pod', 'default')), ['p0']);
});
