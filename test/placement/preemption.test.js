import test from 'ava';
import {schedule} from '../../source/placement/schedule.ts';
import {antiAffinity, budget, node, pod, spread} from '../support/manifests.js';
import {running, stateWith, terminating} from '../support/placement.js';

const nodes = [node('a'), node('b')];
const holder = (name, on, cpu, priority = 0) => running(name, on, {cpu, priority});
const since = (name, on, day) => running(name, on, {cpu: 4, status: {startTime: `2025-01-0${day}T00:00:00Z`}});

function place(objects, options, status) {
	const state = stateWith(objects, {...pod('web', {priority: 100, cpu: 2, ...options}), status});
	return schedule(state, state.get('Pod', 'default/web'));
}

for (const [title, objects, options, expected] of [
	[
		'it spares all it can, the most important first',
		[nodes[0], holder('x', 'a', 2, 1), holder('y', 'a', 2, 2)],
		{},
		'a: x',
	],
	[
		'it picks the node whose victims matter least',
		[...nodes, holder('x', 'a', 4, 2), holder('y', 'b', 4, 1)],
		{},
		'b: y',
	],
	[
		'then the one with fewer victims',
		[...nodes, holder('x', 'a', 2), holder('y', 'a', 2), holder('z', 'b', 4)],
		{cpu: 4},
		'b: z',
	],
	['then the one whose victim started last', [...nodes, since('x', 'a', 1), since('y', 'b', 2)], {}, 'b: y'],
	[
		'a budget outweighs priority',
		[...nodes, holder('x', 'a', 4, 1), holder('y', 'b', 4, 2), budget('x', {minAvailable: 1})],
		{},
		'b: y',
	],
	['but is only a preference', [nodes[0], holder('x', 'a', 4), budget('x', {minAvailable: 1})], {}, 'a: x'],
	[
		'it evicts a pod that merely repels',
		[nodes[0], running('x', 'a', antiAffinity('web')), holder('y', 'a', 1)],
		{},
		'a: x',
	],
]) {
	test(`preemption: ${title}`, (t) => {
		const {node, victims} = place(objects, options).preemption;
		t.is(`${node}: ${victims.map(({name}) => name).join(', ')}`, expected);
	});
}

test('an equal is no victim, and a taint cannot be preempted away', (t) => {
	const objects = [nodes[0], node('b', {taints: ['x:NoSchedule']}), holder('x', 'a', 4, 100), holder('y', 'b', 4)];
	const {noPreemption, fullMessage} = place(objects);
	t.is(noPreemption, 'useless');
	t.true(
		fullMessage.endsWith('1 No preemption victims found for incoming pod, 1 Preemption is not helpful for scheduling.'),
	);
});

const replica = (name, on, priority) => running(name, on, {labels: {app: 'web'}, priority});
const skewed = [
	node('a', {zone: 'x'}),
	node('b', {zone: 'x'}),
	node('c', {zone: 'y', unschedulable: true}),
	holder('other', 'a', 1),
];
const spreading = {labels: {app: 'web'}, ...spread('web')};

test('a spread is eased only where a lesser replica runs', (t) => {
	const {node, victims, candidates} = place([...skewed, replica('old', 'b', 0)], spreading).preemption;
	t.deepEqual([node, victims.map(({name}) => name), candidates], ['b', ['old'], 1]);
});

test('where no replica can be taken, a node with lesser pods still fails the spread', (t) => {
	t.regex(
		place([...skewed, replica('old', 'b', 100)], spreading).fullMessage,
		/preemption: .*: 1 No preemption victims found .*, 1 Preemption is not .*, 1 node\(s\) didn't match pod topology spread/v,
	);
});

test('a pod may decline to preempt', (t) => {
	t.like(place([nodes[0], holder('x', 'a', 4)], {preemptionPolicy: 'Never'}), {noPreemption: 'never'});
});

test('a pod waits for its victims rather than take more', (t) => {
	const conditions = [{type: 'DisruptionTarget', status: 'True', reason: 'PreemptionByScheduler'}];
	const victim = running('x', 'a', {cpu: 4, metadata: terminating, status: {conditions}});
	t.like(place([...nodes, victim, holder('y', 'b', 4)], {}, {nominatedNodeName: 'a'}), {noPreemption: 'waiting'});
});

test('the caller breaks a tie between victims that started in the same second', (t) => {
	const state = stateWith(nodes[0], holder('x', 'a', 2), holder('y', 'a', 2), pod('web', {priority: 100, cpu: 2}));
	const victimFor = (draws) =>
		schedule(state, state.get('Pod', 'default/web'), {tieBreak: () => draws.shift()}).preemption.victims[0].name;
	t.deepEqual([victimFor([0.1, 0.9]), victimFor([0.9, 0.1])], ['y', 'x']);
});
