import test from 'ava';
import {budgetStatusOf} from '../../source/placement/budgets.ts';
import {budget, daemonSet, statefulSet} from '../support/manifests.js';
import {ownedBy, running, stateWith, terminating} from '../support/placement.js';

const now = Date.parse('2025-01-01T00:10:00Z');
const member = (index, metadata, status) => running(`web-${index}`, 'a', {labels: {app: 'web'}, metadata, status});
const three = (metadata) => [0, 1, 2].map((index) => member(index, metadata));
const owned = ownedBy('StatefulSet', 'web');
const set = (replicas) => [statefulSet('web', {replicas}), ...three(owned)];
const custom = three(ownedBy('Cluster', 'web', 'example.com/v1'));
const evicted = (time) => ({disruptedPods: {'web-0': `2025-01-01T00:${time}Z`}});

// The expected, desired, healthy and allowed counts.
for (const [title, objects, spec, status, expected] of [
	['an integer minAvailable counts pods', three(), {minAvailable: 2}, {}, [3, 2, 3, 1]],
	['maxUnavailable counts replicas', set(4), {maxUnavailable: 1}, {}, [4, 3, 3, 0]],
	['a percentage of minAvailable rounds up', set(3), {minAvailable: '67%'}, {}, [3, 3, 3, 0]],
	['so does one of maxUnavailable', set(3), {maxUnavailable: '1%'}, {}, [3, 2, 3, 1]],
	['pods without a controller have no scale', three(), {maxUnavailable: 1}, {}, [0, 0, 3, 0]],
	[
		'terminating and unready pods are not healthy',
		[member(0), member(1, terminating), member(2, {}, {conditions: []})],
		{minAvailable: 1},
		{},
		[3, 1, 1, 0],
	],
	['a pod just evicted is not healthy', set(3), {maxUnavailable: 1}, evicted('09:00'), [3, 2, 2, 0]],
	['two minutes later it is again', set(3), {maxUnavailable: 1}, evicted('07:59'), [3, 2, 3, 1]],
	['an unseen controller has the scale last reported', custom, {maxUnavailable: 1}, {expectedPods: 4}, [4, 3, 3, 0]],
	['an empty selector covers the namespace', three(), {selector: {}, minAvailable: 1}, {}, [3, 1, 3, 2]],
	['a missing one covers nothing', three(), {selector: undefined, minAvailable: 1}, {}, [0, 1, 0, 0]],
]) {
	test(title, (t) => {
		const state = stateWith(objects, {...budget('web', spec), status});
		const result = budgetStatusOf(state, state.get('PodDisruptionBudget', 'default/web'), now);
		t.deepEqual(
			[result.expectedPods, result.desiredHealthy, result.currentHealthy, result.disruptionsAllowed],
			expected,
		);
	});
}

test('a controller without a scale closes the budget', (t) => {
	const state = stateWith(daemonSet('web'), three(ownedBy('DaemonSet', 'web')), budget('web', {maxUnavailable: 1}));
	const status = budgetStatusOf(state, state.get('PodDisruptionBudget', 'default/web'), now);
	t.like(status, {disruptionsAllowed: 0, conditions: [{reason: 'SyncFailed'}]});
});
