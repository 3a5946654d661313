import test from 'ava';
import fc from 'fast-check';
import {readObject} from '../../source/model/read/index.ts';
import {parseSelector} from '../../source/model/selector.ts';
import {ClusterState} from '../../source/model/state.ts';
import {budget, pod} from '../support/manifests.js';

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
