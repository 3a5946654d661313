import test from 'ava';
import {freeNamesAfter} from '../../source/operations/new-node.ts';
import {ClusterState} from '../../source/state/state.ts';

test('a new node keeps its model’s domain, where its name still fits in a label', (t) => {
	const nameAfter = (model) => freeNamesAfter(new ClusterState(), model, 'new', 1)[0];
	t.is(nameAfter('worker-2'), 'worker-2-new-1');
	t.is(nameAfter('10.0.0.5'), '10.0.0.5-new-1');
	t.is(nameAfter('ip-10-0-1-7.eu-west-1.compute.internal'), 'ip-10-0-1-7-new-1.eu-west-1.compute.internal');
	t.is(nameAfter(`a.${'b'.repeat(60)}`), 'a-new-1');
});
