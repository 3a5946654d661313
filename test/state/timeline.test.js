import test from 'ava';
import {ClusterState} from '../../source/state/state.ts';
import {timeAtZero, timeToRecover} from '../../source/state/readiness.ts';
import {Timeline} from '../../source/state/timeline.ts';
import {deployment, pod} from '../support/manifests.js';
import {readObject} from '../support/records.js';

const workload = 'default/ReplicaSet/web';
const ownerReferences = [{apiVersion: 'apps/v1', kind: 'ReplicaSet', name: 'web', controller: true}];
const replicaSet = (replicas) => readObject({...deployment('web', {replicas}), kind: 'ReplicaSet'});
const evicted = {deletesAt: 1, disruption: {reason: 'EvictionByEvictionAPI', message: ''}};

function oneReplica() {
	const state = new ClusterState();
	const timeline = new Timeline();
	const create = (name) => readObject({...pod(name), metadata: {name, uid: name, ownerReferences}});
	state.put(replicaSet(1));
	state.put({...create('old'), node: 'a', isReady: true});
	const change = (at, name, fields) => {
		const after = {...(state.get('Pod', `default/${name}`) ?? create(name)), ...fields};
		timeline.apply({at, before: state.put(after), after}, state);
	};

	return {state, timeline, change};
}

test('an eviction is a move, to where its replacement got ready', (t) => {
	const {timeline, change} = oneReplica();
	change(1000, 'old', evicted);
	change(1100, 'new', {});
	change(1200, 'new', {node: 'b'});
	t.is(timeToRecover(timeline.readiness.get(workload)), undefined);
	change(4000, 'new', {isReady: true});

	t.like(timeline.moves, [{from: 'a', cause: 'eviction', at: 1000, replacement: {node: 'b'}, readyAt: 4000}]);
	const readiness = timeline.readiness.get(workload);
	t.like(readiness, {initial: 1, lowest: 0, current: 1, desired: 1});
	t.is(timeAtZero(readiness, 9000), 3000);
	t.is(timeToRecover(readiness), 3000);
});

test('a replacement that is removed before it is ready hands the move on', (t) => {
	const {timeline, change} = oneReplica();
	change(1, 'old', evicted);
	change(2, 'first', {});
	change(3, 'first', {deletesAt: 3});
	change(4, 'second', {node: 'c', isReady: true});
	t.like(timeline.moves, [{replacement: {name: 'second'}, readyAt: 4}]);
	t.is(timeline.moves.length, 1);
});

test('deleting a wanted pod is a move, and scaling down is not', (t) => {
	const wanted = oneReplica();
	wanted.change(1, 'old', {deletesAt: 1});
	t.like(wanted.timeline.moves, [{cause: 'deletion'}]);

	const spare = oneReplica();
	spare.state.put(replicaSet(0));
	spare.change(1, 'old', {deletesAt: 1});
	t.deepEqual(spare.timeline.moves, []);
});

test('the pods of a deleted workload are neither moves nor an outage', (t) => {
	const {state, timeline, change} = oneReplica();
	timeline.apply({at: 1, before: state.remove('ReplicaSet', 'default/web')}, state);
	change(2, 'old', {deletesAt: 2});
	t.deepEqual([timeline.moves, timeline.readiness.size], [[], 0]);
});
