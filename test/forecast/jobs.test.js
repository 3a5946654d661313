import test from 'ava';
import {lostWorkIn} from '../../source/forecast/checks/jobs.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {baseOf} from '../../source/forecast/rehearse.ts';
import {say} from '../../source/words/say.ts';
import {job} from '../support/manifests.js';
import {act, clusterOf, drain, nodes, withPods} from './_cluster.js';

/** Two pods on a1 and a2, and room on b1. */
const running = async (spec) =>
	clusterOf([...nodes('a1 a2'), job('work', {cpu: 3, spec: {parallelism: 2, completions: 2, ...spec}})], nodes('b1'));

const policy = (...rules) => ({podFailurePolicy: {rules}});
const onCodes = (action, operator, ...values) => ({action, onExitCodes: {operator, values}});
const onDisruption = (action) => ({action, onPodConditions: [{type: 'DisruptionTarget'}]});
const perIndex = (backoffLimitPerIndex) => ({completionMode: 'Indexed', backoffLimitPerIndex});
const harmsOf = ({risks}) =>
	risks
		.filter(({cause}) => cause === 'job-fails')
		.map(({text}) => say(text, 'en'))
		.join('');

for (const [title, spec, verdict, harm = /^$/] of [
	['no retry left', {backoffLimit: 0}, 'degraded', /backoffLimit/],
	[
		'a rule on exit codes before Ignore',
		policy(onCodes('FailJob', 'NotIn', 42), onDisruption('Ignore')),
		'degraded',
		/FailJob/,
	],
	['Ignore before a rule on exit codes', policy(onDisruption('Ignore'), onCodes('FailJob', 'NotIn', 42)), 'safe'],
	['a rule on a code of its own', policy(onCodes('FailJob', 'In', 42)), 'safe'],
	['a rule on being killed', policy(onCodes('FailJob', 'In', 137)), 'unknown'],
	['a code that is ignored, and retries to spare', policy(onCodes('Ignore', 'In', 143)), 'safe'],
	['a code that is ignored, and no retry', {backoffLimit: 0, ...policy(onCodes('Ignore', 'In', 143))}, 'unknown'],
	['no retry for an index', perIndex(0), 'degraded', /index \d again/],
	['a retry for each index', perIndex(1), 'safe'],
	['no failed index allowed', {...perIndex(0), maxFailedIndexes: 0}, 'degraded', /maxFailedIndexes/],
	['a FailIndex rule', {...perIndex(3), ...policy(onDisruption('FailIndex'))}, 'degraded', /index \d again/],
]) {
	test(`draining a Job with ${title} is ${verdict}`, async (t) => {
		const result = await forecast(await running(spec), [drain('a1')]);
		t.is(result.verdict, verdict);
		t.regex(harmsOf(result), harm);
	});
}

test('an index fails once its own retries are spent, here or before', async (t) => {
	const cluster = await running(perIndex(1));
	const annotations = {'batch.kubernetes.io/job-index-failure-count': '1'};
	const retried = withPods(cluster, cluster.state.podsOn('a1'), {annotations});
	t.regex(harmsOf(await forecast(retried, [drain('a1')])), /index/);
	await act(cluster, drain('a1'), {type: 'uncordon', nodes: ['a1']});
	t.is(harmsOf(await forecast(cluster, [drain('a2')])), '');
	t.regex(harmsOf(await forecast(cluster, [drain('b1')])), /index/);
});

test('a pod on a dead node has no exit code, and holds up its replacement', async (t) => {
	const result = await forecast(await running(policy(onCodes('FailJob', 'NotIn', 42))), [
		{type: 'outage', nodes: ['a1']},
	]);
	t.is(harmsOf(result), '');
	t.like(result, {verdict: 'degraded', pods: [{fate: 'stuck'}]});
});

test('work that is done again is noted with how long it had run', async (t) => {
	const started = await running();
	const cluster = withPods(started, started.state.all('Pod'), {startedAt: started.now() - 7_200_000});
	const notes = lostWorkIn(await baseOf(cluster), await forecast(cluster, [drain('a1')]));
	t.deepEqual(
		notes.map((note) => say(note, 'en')),
		['default/Job/work loses the work of 1 pod, which had run for 2h.'],
	);
});

const outage = {type: 'outage', nodes: ['a1']};
for (const [title, left, action, expected] of [
	['passes before a dead node’s pod is replaced', 200, outage, ['degraded job-fails']],
	['passes before the node is missed', 20, outage, ['degraded job-fails']],
	['leaves less time than the work that is lost', 200, drain('a1'), ['unknown job-may-miss-deadline']],
	['is far away', 7200, outage, []],
	['has passed already', -1, drain('a1'), []],
	['is near, on other nodes', 20, {type: 'outage', nodes: ['b1']}, []],
]) {
	test(`a deadline that ${title}`, async (t) => {
		const cluster = await running({activeDeadlineSeconds: 3600 + left});
		const startedAt = cluster.now() - 3_600_000;
		const [record] = cluster.state.all('Job');
		cluster.state.put({...record, status: {...record.status, startTime: new Date(startedAt).toISOString()}});
		const {risks} = await forecast(withPods(cluster, cluster.state.all('Pod'), {startedAt}), [action]);
		t.deepEqual(
			risks.map(({verdict, text}) => `${verdict} ${text.code}`),
			expected,
		);
	});
}
