import test from 'ava';
import {parseTaintEdit} from '../../source/api/taints.ts';
import {perform} from '../../source/operations/perform.ts';
import {newRun} from '../../source/operations/run.ts';
import {Stepper} from '../../source/scenario/stepper.ts';
import {openDemo} from '../../source/simulator/demo.ts';
import {fingerprint, play} from './support.js';

const drain = (options) => () => ({type: 'drain', nodes: ['node-3'], options: {ignoreDaemonsets: true, ...options}});
const taint = (edit) => () => ({type: 'taint', nodes: ['node-2'], edit: parseTaintEdit(edit)});
const scale = (name, replicas) => (namespace) => ({
	type: 'scale',
	workload: `${namespace}/Deployment/${name}`,
	replicas,
});
const loosen = (namespace) => ({
	type: 'patch',
	target: {kind: 'PodDisruptionBudget', namespace, name: 'critique-pdb'},
	patch: {spec: {minAvailable: null, maxUnavailable: 1}},
});

/** Presents the lab from a step, and does these things at the first pause. They are undone at the end. */
async function improvise(startAt, deeds) {
	const cluster = await openDemo({pace: 'instant', variant: 'lab'});
	const before = fingerprint(cluster);
	const stepper = new Stepper(true);
	const actor = {cluster, run: newRun('console', cluster.now())};
	const byHand = async (namespace) => {
		try {
			for (const deed of deeds) {
				// As with kubectl: a run may patch only what it created.
				await perform(deed(namespace), {...actor, isRehearsal: deed === loosen});
				await cluster.settle();
			}
		} finally {
			stepper.isStepping = false;
		}
	};

	let doing;
	const onProgress = ({phase, namespace}) => {
		doing ??= phase === 'paused' ? byHand(namespace) : undefined;
	};

	const report = await play('lab-10.2', {cluster, startAt, stepper, onProgress});
	await doing;
	await perform({type: 'undo', runs: [actor.run.id]}, actor);
	return {...report, before};
}

for (const [title, startAt, deeds, number, remark, results] of [
	['a surge', '8.5', [drain({surge: true})], '8.7', 'emptied-by-hand', ['passed']],
	['a looser budget and a drain', '8.5', [loosen, drain()], '8.7', 'emptied-by-hand', ['passed']],
	['a spare replica', '8.5', [scale('critique', 4)], '8.7', undefined, ['passed']],
	['a drain that asks no budget', '8.5', [drain({disableEviction: true})], '8.7', 'emptied-by-hand', ['skipped']],
	['a drain before the refusal', '8.4', [drain({surge: true})], '8.4', 'emptied-by-hand', ['skipped', 'passed']],
	[
		'the taint',
		'7.4',
		[taint('urgence=oui:NoExecute')],
		'7.4',
		'done-by-hand',
		['passed', 'passed', 'passed', 'passed'],
	],
	[
		'new pods on the untainted node',
		'7.5',
		[taint('urgence:NoExecute-'), scale('evincables', 9)],
		'7.6',
		'done-by-hand',
		['passed', 'skipped'],
	],
]) {
	test(`the lab goes on after ${title}, by hand at ${startAt}`, async (t) => {
		const {result, steps, cluster, before} = await improvise(startAt, deeds);
		const {output, checkpoints} = steps.find((step) => step.number === number);
		t.deepEqual([result, output.at(-1)?.code], ['passed', remark]);
		t.deepEqual(
			checkpoints.map((each) => each.result),
			results,
		);
		t.deepEqual(fingerprint(cluster), before);
	});
}

test('with nobody at hand, a drain that moves no pod still fails its checkpoint', async (t) => {
	const {result} = await play([
		{pick: {as: 'target'}},
		{cordon: '$target'},
		{deploy: {name: 'web'}, expect: {pods: 'app=web', ready: 1}},
		{drain: '$target', expect: {pods: 'app=web', moved: {min: 1}}},
	]);
	t.is(result, 'failed');
});
