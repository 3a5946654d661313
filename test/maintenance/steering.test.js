import test from 'ava';
import {steeringTaint} from '../../source/api/node-pools.ts';
import {ApiError} from '../../source/base/errors.ts';
import {prepare} from '../../source/maintenance/prepare.ts';
import {Brakes} from '../../source/maintenance/progress.ts';
import {runPlan} from '../../source/maintenance/runner.ts';
import {journalOf} from '../../source/operations/journal.ts';
import {perform} from '../../source/operations/perform.ts';
import {newRun} from '../../source/operations/run.ts';
import {isSteeredFrom} from '../../source/plan/steering.ts';
import {Timeline} from '../../source/state/timeline.ts';
import {act, clusterOf, nodes} from '../forecast/_cluster.js';
import {nodesOf} from '../support/maintenance.js';
import {budget, deployment, job, node} from '../support/manifests.js';
import {fleet, fleetSize, piledIn} from '../support/moves.js';

const shop = () =>
	clusterOf(nodes('a1 b1 c1 d1'), [deployment('web', {replicas: 8}), budget('web', {maxUnavailable: 1})]);
const tainted = ({state}) => state.nodes().flatMap((each) => (isSteeredFrom(each) ? each.name : []));
const roll = async (cluster, options) => runPlan(cluster, await prepare(cluster, options), options);
const inSecondWave = (what) => (event) => event.type === 'wave' && event.number === 2 && what();

async function movesIn(cluster, options) {
	const timeline = new Timeline();
	cluster.subscribe((change) => timeline.apply(change, cluster.state));
	const summary = await roll(cluster, options);
	return {summary, moves: timeline.moves.filter(({cause}) => cause === 'eviction').map(({pod}) => pod.workload)};
}

const eighteen = () => nodesOf(18).map(({name, ...options}) => node(name, options));

test('on 18 nodes pods move at most 1.1 times each, and no workload piles up', async (t) => {
	const cluster = await clusterOf(eighteen(), fleet());
	const piled = [];
	const look = () => piled.push(...piledIn(cluster.state.all('Pod').map((pod) => [pod.workload, pod.node])));
	const {summary, moves} = await movesIn(cluster, {onEvent: ({stage}) => stage === 'done' && look()});
	t.log(
		moves.length / fleetSize,
		summary.waves.map((wave) => wave.length),
	);
	t.is(summary.result, 'completed');
	t.true(moves.length >= fleetSize && moves.length <= fleetSize * 1.1);
	t.deepEqual(piled, []);
	t.true(summary.waves.length <= 5);
});

test('a Job or a single replica moves once', async (t) => {
	const singles = Array.from({length: 9}, (_, index) => deployment(`single${index}`, {cpu: 1}));
	const cluster = await clusterOf(eighteen(), [...singles, job('backfill', {cpu: 1}), ...fleet()]);
	const {summary, moves} = await movesIn(cluster, {accept: ['single-replica'], waitLimit: 1000});
	t.is(summary.result, 'completed');
	const delicate = moves.filter((workload) => !workload.includes('/app'));
	t.deepEqual([delicate.length, new Set(delicate).size], [10, 10]);
});

const endings = {
	finishes: () => ({}),
	'reaches its deadline': (cluster) => ({deadline: cluster.now() + 90_000, soak: 60_000}),
	'is stopped after a wave'() {
		const brakes = new Brakes();
		return {brakes, hook: () => Object.assign(brakes, {isLastWave: true})};
	},
	'is interrupted'() {
		const controller = new AbortController();
		return {signal: controller.signal, hook: () => controller.abort(new Error('Gone.'))};
	},
	fails: () => ({awaitOperator: async ([name]) => name === 'b1' && Promise.reject(new Error('Gone.'))}),
};

for (const [title, optionsFor] of Object.entries(endings)) {
	test(`the taint is on the nodes still to come, and gone when a roll ${title}`, async (t) => {
		const cluster = await shop();
		const {hook, ...options} = optionsFor(cluster);
		t.plan(3);
		const onEvent = inSecondWave(() => {
			t.deepEqual(tainted(cluster), ['c1', 'd1']);
			hook?.();
		});
		const {result = 'thrown'} = await roll(cluster, {...options, onEvent}).catch((error) => error);
		t.is(result === 'completed', title === 'finishes');
		t.deepEqual(tainted(cluster), []);
	});
}

/** The cluster as a roll that was killed in its second wave would leave it. */
async function killed() {
	const cluster = await shop();
	let copy;
	const onEvent = inSecondWave(() => {
		copy = cluster.fork();
	});
	await roll(cluster, {onEvent});
	return copy;
}

for (const [title, mend] of Object.entries({
	'an undo': (cluster) =>
		perform({type: 'undo', runs: journalOf(cluster.state).map(({id}) => id)}, {cluster, run: newRun('undo', 0)}),
	'a resume': (cluster) => roll(cluster),
	async 'a resume, once someone has lifted one by hand,'(cluster) {
		await act(cluster, {type: 'taint', nodes: ['c1'], edit: {remove: steeringTaint}});
		await roll(cluster);
	},
})) {
	test(`after a kill, ${title} leaves no taint and no record`, async (t) => {
		const cluster = await killed();
		t.deepEqual(tainted(cluster), ['c1', 'd1']);
		await mend(cluster);
		t.deepEqual([tainted(cluster), journalOf(cluster.state)], [[], []]);
	});
}

test('a plan for other nodes takes away the taints that a killed one left', async (t) => {
	const cluster = await killed();
	await roll(cluster, {nodes: ['d1']});
	t.deepEqual(tainted(cluster), []);
});

/** Refuses the writes to taints that `isRefused` picks. Returns the codes of what the roll logs. */
function refusing(cluster, isRefused) {
	const patch = cluster.patch.bind(cluster);
	cluster.patch = async (target, fields) =>
		fields.spec?.taints && isRefused(fields.spec.taints)
			? Promise.reject(new ApiError(403, 'Forbidden', 'No.'))
			: patch(target, fields);
	const codes = [];
	return {codes, onEvent: ({text}) => codes.push(text?.code)};
}

test('a roll that may not taint says so once, and goes on', async (t) => {
	const cluster = await shop();
	const {codes, onEvent} = refusing(cluster, () => true);
	t.like(await roll(cluster, {onEvent}), {result: 'completed'});
	t.is(codes.filter((code) => code === 'not-steering').length, 1);
});

test('a roll that cannot lift its taints has not completed, and says how to', async (t) => {
	const cluster = await shop();
	const {codes, onEvent} = refusing(cluster, (taints) => taints.every(({key}) => key !== steeringTaint.key));
	t.like(await roll(cluster, {onEvent}), {result: 'stopped'});
	t.true(codes.includes('steering-left'));
});

test('the summary names a zone that lost a workload, and its evictions bring it back', async (t) => {
	const ingress = [deployment('ingress', {replicas: 3}), budget('ingress', {maxUnavailable: 1})];
	const cluster = await clusterOf(nodes('a1 a2 b1 b2 c1 c2'), ingress);
	const zones = () => new Set(cluster.state.podsOf('default/Deployment/ingress').map((pod) => pod.node[0])).size;
	const {lopsided} = await roll(cluster);
	t.is(zones(), 2);
	t.like(lopsided, {length: 1, 0: {text: {code: 'left-zones', facts: ['default/Deployment/ingress', ['c']]}}});
	await act(cluster, ...lopsided[0].evictions.map((pod) => ({type: 'evict', pod})));
	t.is(zones(), 3);
});
