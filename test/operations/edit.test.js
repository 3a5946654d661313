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

/** What the Deployment controller does, and then `kubectl rollout undo`. */
async function copyAnnotations(cluster, from, to) {
	const [source, target] = [await cluster.fetch(from), await cluster.fetch(to)];
	const gone = Object.fromEntries(Object.keys(target.metadata.annotations ?? {}).map((key) => [key, null]));
	await cluster.patch(to, {metadata: {annotations: {...gone, ...source.metadata.annotations}}});
}

for (const values of [{'spec.minReadySeconds': 5}, {'metadata.labels.tier': 'front'}]) {
	test(`a copy of an edit of ${Object.keys(values)} undoes nothing, wherever it turns up`, async (t) => {
		const cluster = await simulate([deployment('web')]);
		const actor = actorOn(cluster);
		await perform(await editOf(cluster, web, values), actor);
		const {metadata} = await cluster.fetch(web);
		const [set] = cluster.state.all('ReplicaSet');
		const {changes} = journalOf(cluster.state)[0];
		await copyAnnotations(cluster, web, set);
		t.deepEqual(journalOf(cluster.state)[0].changes, changes);
		await undo(actor);
		t.deepEqual(cluster.state.journalled(), []);

		// The owner makes the same change on purpose, and a rollback brings the old record back.
		const {objects} = await editOf(cluster, web, values);
		await cluster.replace(objects[0]);
		await cluster.patch(web, {metadata: {annotations: metadata.annotations}});
		const before = await essenceOf(cluster, web);
		t.deepEqual(journalOf(cluster.state), []);
		await undo(actor);
		t.deepEqual(await essenceOf(cluster, web), before);
	});
}

test('after a rollback has taken the record of an edit, undo says so and clears its copies', async (t) => {
	const cluster = await simulate([deployment('web', {cpu: '100m'})]);
	const left = [];
	const actor = {...actorOn(cluster), report: ({type, text}) => type === 'left' && left.push(text.code)};
	const [old] = cluster.state.all('ReplicaSet');
	await perform(await editOf(cluster, web, {[cpu]: '200m'}), actor);
	await cluster.settle();
	await copyAnnotations(
		cluster,
		web,
		cluster.state.all('ReplicaSet').find(({uid}) => uid !== old.uid),
	);
	await copyAnnotations(cluster, old, web);
	await undo(actor);
	t.deepEqual([left, cluster.state.journalled()], [['edit-overtaken'], []]);
});
