// In a large cluster one node speaks for others, and replicas are counted as they change. No answer may differ for that.
import test from 'ava';
import fc from 'fast-check';
import {explain} from '../../source/placement/explain.ts';
import {schedule} from '../../source/placement/schedule.ts';
import {antiAffinity, node, pod, spread, zoneLabel} from '../support/manifests.js';
import {boundClaim, mounting, running, stateWith} from '../support/placement.js';
import {readObject} from '../support/records.js';

const size = 120;
const inZoneA = {
	required: {nodeSelectorTerms: [{matchExpressions: [{key: zoneLabel, operator: 'In', values: ['a']}]}]},
};
const rules = [{}, spread('web'), antiAffinity('web'), mounting('data'), {nodeSelector: {[zoneLabel]: 'b'}}];

const nodeAt = (index, isShut) =>
	node(`n${index}`, {zone: 'abc'[index % 3], cpu: index % 7 === 0 ? 2 : 4, taints: isShut ? ['shut:NoSchedule'] : []});
const tenantAt = (index, {cpu = 2, priority = 5, app = 'web'} = {}) =>
	running(`p${index}`, `n${index}`, {
		cpu,
		priority,
		labels: {app},
		metadata: {ownerReferences: [{apiVersion: 'apps/v1', kind: 'ReplicaSet', name: app, uid: '', controller: true}]},
	});

const change = fc.record({
	verb: fc.constantFrom('tenant', 'tenant', 'vacate', 'shut', 'open', 'drop', 'promise', 'promise', 'withdraw'),
	index: fc.nat(size + 5),
	tenant: fc.record({cpu: fc.constantFrom(1, 4), priority: fc.constantFrom(0, 5), app: fc.constantFrom('web', 'db')}),
	wanted: fc.record({cpu: fc.constantFrom(1, 3, 3, 5), priority: fc.constantFrom(0, 5, 9)}),
	rule: fc.constantFrom(...rules),
	isNominee: fc.boolean(),
});

const nominee = (name, index, options) =>
	readObject({...pod(name, options), status: {phase: 'Pending', nominatedNodeName: `n${index}`}});

function make(state, {verb, index, tenant}) {
	switch (verb) {
		case 'promise': {
			state.put(
				nominee(`q${index % 3}`, index, {cpu: tenant.cpu, priority: tenant.priority, labels: {app: tenant.app}}),
			);

			break;
		}

		case 'withdraw': {
			state.remove('Pod', `default/q${index % 3}`);

			break;
		}

		case 'vacate':
		case 'drop': {
			state.remove(...(verb === 'drop' ? ['Node', `n${index}`] : ['Pod', `default/p${index}`]));

			break;
		}

		default: {
			state.put(readObject(verb === 'tenant' ? tenantAt(index, tenant) : nodeAt(index, verb === 'shut')));
		}
	}
}

/** The same records with nothing remembered. No survey is made of a copy of the nodes' list, so each is judged by itself. */
function judgedSingly(state) {
	const fresh = stateWith();
	for (const record of ['Node', 'Pod', 'PersistentVolume', 'PersistentVolumeClaim'].flatMap((kind) =>
		state.all(kind),
	)) {
		fresh.put(record);
	}

	const infos = fresh.nodeInfos();
	fresh.nodeInfos = () => [...infos];
	return fresh;
}

test('a large cluster that has changed gives the answers of one that is read afresh, node by node', (t) => {
	const places = Array.from({length: size}, (_, index) => index);
	const base = stateWith(
		places.flatMap((index) => [nodeAt(index, index % 3 === 2), tenantAt(index)]),
		boundClaim('data', {nodeAffinity: inZoneA}),
	);
	const outcomes = new Set();
	fc.assert(
		fc.property(fc.array(change, {minLength: 4, maxLength: 10}), (changes) => {
			const state = base.fork();
			for (const each of changes) {
				make(state, each);
				const [waiting] = each.isNominee ? state.nominees() : [];
				const subject = waiting ?? readObject(pod('web', {...each.wanted, ...each.rule}));
				const fresh = judgedSingly(state);
				const placement = schedule(state, subject);
				t.deepEqual(placement, schedule(fresh, subject));
				t.deepEqual(explain(state, subject).fits, explain(fresh, subject).fits);
				outcomes.add(placement.noPreemption ?? (placement.node ? 'placed' : 'preempts'));
			}
		}),
		{numRuns: 40, seed: 1},
	);
	t.deepEqual([...outcomes].toSorted(), ['placed', 'preempts', 'useless']);
});

test('of two free nodes, each is closed to lesser pods for just as long as it is promised', (t) => {
	const places = Array.from({length: size}, (_, index) => index);
	const state = stateWith(
		places.flatMap((index) => [
			node(`n${index}`, {cpu: 4}),
			...(index === 98 || index === 99 ? [] : [tenantAt(index)]),
		]),
	);
	const [plain, urgent] = [0, 5].map((priority) => readObject(pod('web', {cpu: 3, priority})));
	const [first, second] = [98, 99].map((index) => nominee(`q${index}`, index, {cpu: 3, priority: 3}));
	const steps = [[], [first], [first, second], [second], []];
	const answers = steps.map((promised) => {
		const fork = state.fork();
		for (const each of promised) {
			fork.put(each);
		}

		for (const subject of [plain, urgent, ...promised]) {
			t.deepEqual(schedule(fork, subject), schedule(judgedSingly(fork), subject));
		}

		const {node, ties = 0} = schedule(fork, plain);
		return ties === 1 ? node : ties;
	});
	t.deepEqual(answers, [2, 'n99', 0, 'n98', 2]);
});

test('a long list of replicas keeps a pod off each of their nodes, and no other', (t) => {
	const places = Array.from({length: 40}, (_, index) => index);
	const state = stateWith(
		places.flatMap((index) => [nodeAt(index), ...(index === 17 ? [] : [tenantAt(index, {cpu: 1})])]),
	);
	t.deepEqual(explain(state, readObject(pod('web', antiAffinity('web')))).fits, ['n17']);
});
