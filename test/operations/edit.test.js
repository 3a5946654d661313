import test from 'ava';
import {propose} from '../../source/guard/proposal.ts';
import {editablePartOf, setAt} from '../../source/operations/differences.ts';
import {journalOf} from '../../source/operations/journal.ts';
import {perform} from '../../source/operations/perform.ts';
import {newRun} from '../../source/operations/run.ts';
import {budget, deployment, pod} from '../support/manifests.js';
import {named, simulate} from '../support/simulated.js';

const web = named('Deployment', 'web');
const cpu = 'spec.template.spec.containers.main.resources.requests.cpu';
const actorOn = (cluster) => ({cluster, run: newRun('test', cluster.now())});
const undo = (actor) => perform({type: 'undo', runs: [actor.run.id]}, actor);
const essenceOf = async (cluster, target) => editablePartOf(await cluster.fetch(target));

async function editOf(cluster, target, values) {
	const original = await cluster.fetch(target);
	const object = editablePartOf(original);
	for (const [path, value] of Object.entries(values)) {
		setAt(object, path.split('.'), value);
	}

	return {type: 'apply', objects: [object], originals: [original]};
}

for (const order of [
	[0, 1],
	[1, 0],
]) {
	test(`two runs' edits and scales are undone in the order ${order}`, async (t) => {
		const cluster = await simulate([deployment('web', {replicas: 2, cpu: '100m'})]);
		const before = await essenceOf(cluster, web);
		const actors = [actorOn(cluster), actorOn(cluster)];
		await perform(await editOf(cluster, web, {[cpu]: '200m', 'spec.replicas': 3}), actors[0]);
		await perform(await editOf(cluster, web, {[cpu]: '250m', 'metadata.labels.tier': 'front'}), actors[0]);
		await perform({type: 'scale', workload: 'default/Deployment/web', replicas: 4}, actors[1]);
		await perform(await editOf(cluster, web, {[cpu]: '300m'}), actors[1]);
		await cluster.settle();
		await undo(actors[order[0]]);
		await undo(actors[order[1]]);
		t.deepEqual(await essenceOf(cluster, web), before);
		t.deepEqual(cluster.state.journalled(), []);
	});
}

test('an edit of an object that has changed since it was read is a conflict', async (t) => {
	const cluster = await simulate([deployment('web', {cpu: '100m'})]);
	const action = await editOf(cluster, web, {[cpu]: '200m'});
	await cluster.patch(web, {spec: {minReadySeconds: 3}});
	await t.throwsAsync(perform(action, actorOn(cluster)), {code: 'changed-meanwhile'});
});

test('an edit that can no longer be taken back is left, and said so', async (t) => {
	const cluster = await simulate([budget('web', {minAvailable: 2})]);
	const target = named('PodDisruptionBudget', 'web');
	const left = [];
	const actor = {...actorOn(cluster), report: ({type, text}) => type === 'left' && left.push(text.code)};
	await perform(await editOf(cluster, target, {'spec.minAvailable': undefined, 'spec.maxUnavailable': 1}), actor);
	await cluster.patch(target, {spec: {maxUnavailable: 2}});
	await undo(actor);
	t.deepEqual([left, journalOf(cluster.state)], [['edit-stays'], []]);
});

test('a NoExecute taint is a hazard when an edit adds it too', async (t) => {
	const cluster = await simulate([pod('bare', {nodeName: 'node-a'})]);
	const taints = [{key: 'drill', effect: 'NoExecute'}];
	const {hazards} = await propose(
		cluster,
		await editOf(cluster, {kind: 'Node', name: 'node-a'}, {'spec.taints': taints}),
	);
	t.like(hazards, [{cause: 'no-controller'}]);
});

test('a node that was cordoned and then removed comes back as it first was', async (t) => {
	const cluster = await simulate();
	const target = {kind: 'Node', name: 'node-a'};
	const before = await essenceOf(cluster, target);
	const actor = actorOn(cluster);
	await perform({type: 'cordon', nodes: ['node-a']}, actor);
	await perform({type: 'delete', target, isKept: true}, actor);
	await undo(actor);
	await cluster.settle();
	t.deepEqual(await essenceOf(cluster, target), before);
	t.deepEqual(cluster.state.journalled(), []);
});
