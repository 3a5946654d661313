import test from 'ava';
import {PlanRun} from '../../source/maintenance/plan-run.ts';
import {prepare} from '../../source/maintenance/prepare.ts';
import {awaitReady} from '../../source/maintenance/recovery.ts';
import {runPlan} from '../../source/maintenance/runner.ts';
import {journalOf} from '../../source/operations/journal.ts';
import {plan} from '../../source/plan/plan.ts';
import {say} from '../../source/words/say.ts';
import {act, clusterOf, drain, nodes} from '../forecast/_cluster.js';
import {budget, deployment} from '../support/manifests.js';

const shop = () => clusterOf(nodes('a1 a2 a3'), [deployment('web', {replicas: 3}), budget('web', {maxUnavailable: 1})]);

test('a recovery that runs out of time is followed to its root', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2'), [deployment('big', {replicas: 3, cpu: 3})]);
	const roll = new PlanRun(cluster, await prepare(cluster), {timeout: 60_000});
	const reason = say(await awaitReady(roll, [['default/Deployment/big', 3]]));
	t.regex(
		reason,
		/^After 1m, default\/Deployment\/big has 2 of 3 ready\. No node can take default\/big-.* cpu is 2 short/,
	);
});

test('a gate that is owed is asked by the resume, which cannot drop it unawares', async (t) => {
	const cluster = await shop();
	const stopper = new AbortController();
	const stopWhenDone = ({stage}) => stage === 'done' && stopper.abort();
	const first = runPlan(cluster, await prepare(cluster), {gate: 'true', onEvent: stopWhenDone, signal: stopper.signal});
	await t.throwsAsync(first, {name: 'AbortError', any: true});
	await t.throwsAsync(prepare(cluster), {code: 'plan-owes-gate'});

	const seen = [];
	const onEvent = ({type, text}) => (type === 'wave' || text?.facts?.[0] === 'gate') && seen.push(text ? 'gate' : type);
	await runPlan(cluster, await prepare(cluster, {gate: 'true', maxParallel: 1}), {gate: 'true', onEvent});
	t.deepEqual(seen, ['gate', 'wave', 'gate', 'wave', 'gate']);
	t.deepEqual(journalOf(cluster.state), []);
});

test('a resume counts on the node that the roll had cordoned coming back', async (t) => {
	const cluster = await clusterOf(nodes('a1 b1 c1'), [deployment('web', {replicas: 3})]);
	await act(cluster, drain('a1'));
	const {blocked} = await plan(cluster, {underWay: ['a1']});
	t.deepEqual(blocked, []);
});
