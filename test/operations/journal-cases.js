import {parseLabelEdit} from '../../source/api/labels.ts';
import {cordonTaint, formatTaint, parseTaintEdit} from '../../source/api/taints.ts';
import {ApiError, RefusalError} from '../../source/base/errors.ts';
import {journalOf} from '../../source/operations/journal.ts';
import {say} from '../../source/words/say.ts';
import {startRun} from '../support/live-actor.js';
import {deployment, namespace, priorityClass} from '../support/manifests.js';
import {createAll, named, patchNode, setTaints} from '../support/simulated.js';

const nodes = ['node-a'];
export const cordon = {type: 'cordon', nodes};
const uncordon = {type: 'uncordon', nodes};
export const taint = (text) => ({type: 'taint', nodes, edit: parseTaintEdit(text)});
const label = (text) => ({type: 'label', nodes, edit: parseLabelEdit(text)});
const leftBy = (run) => run.progress.filter(({type}) => type === 'left').map(({text}) => text);

// The control plane adds and removes the cordon's own taint a moment later.
function marksOn(cluster, name = 'node-a') {
	const {labels, annotations, isCordoned, taints} = cluster.state.get('Node', name);
	const own = taints.filter(({key}) => key !== cordonTaint.key).map((each) => formatTaint(each));
	return {labels: {...labels}, annotations: {...annotations}, isCordoned, taints: own.toSorted()};
}

const deployments = (cluster) =>
	cluster.state
		.all('Deployment')
		.map(({name, spec}) => `${name} ${spec.replicas}`)
		.toSorted();

/** What holds of the journal and of undo on every `Cluster`, by title. */
export const journalCases = Object.entries({
	async 'undo restores what was set, replaced, removed, scaled and created'(t, cluster) {
		await setTaints(cluster, 'node-a', 'old=1:NoSchedule');
		await patchNode(cluster, 'node-a', {metadata: {labels: {disk: 'hdd', rack: '7'}}});
		await createAll(cluster, deployment('web', {replicas: 2}));
		const before = marksOn(cluster);
		const run = startRun(cluster);
		for (const action of [
			cordon,
			taint('new=1:NoSchedule'),
			taint('old-'),
			label('disk=ssd'),
			label('disk=nvme'),
			label('rack-'),
			{type: 'scale', workload: 'default/Deployment/web', replicas: 5},
			{type: 'apply', objects: [priorityClass('drill', -5), deployment('extra')]},
		]) {
			await run.act(action);
		}

		t.deepEqual(
			journalOf(cluster.state).map(({changes}) => changes.length),
			[8],
		);
		await run.undo();
		t.deepEqual(marksOn(cluster), before);
		t.deepEqual(deployments(cluster), ['web 2']);
		t.falsy(cluster.state.get('PriorityClass', 'drill'));
		t.deepEqual(journalOf(cluster.state), []);
	},

	async 'what was there before, and what others change meanwhile, stays'(t, cluster) {
		await patchNode(cluster, 'node-a', {spec: {unschedulable: true}});
		const run = startRun(cluster);
		for (const action of [cordon, label('disk=ssd'), taint('ours:NoSchedule')]) {
			await run.act(action);
		}

		await setTaints(cluster, 'node-a', 'ours:NoSchedule', 'theirs:NoSchedule');
		await patchNode(cluster, 'node-a', {metadata: {labels: {disk: 'nvme'}}});
		await run.undo();
		t.like(marksOn(cluster), {isCordoned: true, labels: {disk: 'nvme'}, taints: ['theirs:NoSchedule']});
		t.is(leftBy(run).length, 1);
		t.deepEqual(journalOf(cluster.state), []);
	},

	async 'runs that changed the same fields can be undone in any order'(t, cluster) {
		const before = marksOn(cluster);
		for (const order of ['012', '021', '102', '120', '201', '210']) {
			const runs = [startRun(cluster), startRun(cluster), startRun(cluster)];
			for (const [index, run] of runs.entries()) {
				await run.act(label(`turn=${index}`));
				await run.act(index === 1 ? uncordon : cordon);
			}

			await runs[0].act(label('turn=again'));
			for (const index of order) {
				await runs[index].undo();
			}

			t.deepEqual(marksOn(cluster), before, order);
		}
	},

	async "a run neither replaces nor deletes others' objects, even one with a copy of its mark"(t, cluster) {
		await createAll(cluster, deployment('theirs'));
		const run = startRun(cluster);
		const target = named('Deployment', 'theirs');
		for (const action of [
			{type: 'apply', objects: [deployment('theirs')]},
			{type: 'apply', objects: [deployment('theirs', {namespace: ''})]},
			{type: 'apply', objects: [namespace('default')]},
			{type: 'patch', target, patch: {}},
			{type: 'delete', target},
		]) {
			await t.throwsAsync(run.act(action), {instanceOf: RefusalError});
		}

		await run.act({type: 'apply', objects: [deployment('ours', {namespace: ''})]});
		const {annotations} = cluster.state.get('Deployment', 'default/ours');
		await cluster.create({...deployment('copy'), metadata: {name: 'copy', namespace: 'default', annotations}});
		await run.undo();
		t.deepEqual(deployments(cluster), ['copy 1', 'theirs 1']);
	},

	async 'an undo that fails half-way says what is left'(t, cluster) {
		const run = startRun(cluster);
		await run.act({type: 'cordon', nodes: ['node-a', 'node-b']});
		const patch = cluster.patch.bind(cluster);
		cluster.patch = async (target, fields) => {
			if (target.name === 'node-b') {
				throw new ApiError(500, 'etcd is away');
			}

			return patch(target, fields);
		};

		await t.throwsAsync(run.undo(), {instanceOf: ApiError});
		t.deepEqual(
			leftBy(run).map((text) => say(text)),
			['node/node-b cordoned, which is not undone yet'],
		);
		t.false(marksOn(cluster).isCordoned);
	},

	async 'a cleanup that a dead node holds names the pod and the node'(
		t,
		cluster,
		setPower = cluster.setPower.bind(cluster),
	) {
		const run = startRun(cluster);
		await run.act({
			type: 'apply',
			objects: [namespace('drill'), deployment('web', {namespace: 'drill', nodeName: 'node-a'})],
		});
		const pod = await cluster.until(() => cluster.state.podsOn('node-a').find(({isReady}) => isReady));
		await setPower('node-a', false);
		await cluster.until(() => cluster.state.get('Node', 'node-a').ready !== 'True');
		const until = cluster.until.bind(cluster);
		cluster.until = (predicate) => until(predicate, {deadline: cluster.now() + 1000});
		await run.undo();
		t.deepEqual(
			leftBy(run).map(({code, facts}) => [code, ...facts]),
			[['held-by-dead-node', 'namespace/drill', [pod.key], ['node-a']]],
		);
		await setPower('node-a', true);
	},
});
