import test from 'ava';
import {forecast} from '../../source/forecast/forecast.ts';
import {plan} from '../../source/plan/plan.ts';
import {namespace, pod} from '../support/manifests.js';
import {clusterOf, drain, nodes, withPods} from './_cluster.js';

const outage = (...names) => ({type: 'outage', nodes: names});

function etcdOn(nodeName) {
	const made = pod(`etcd-${nodeName}`, {namespace: 'kube-system', nodeName});
	made.metadata.annotations = {'kubernetes.io/config.mirror': 'hash'};
	return made;
}

const crashing = {isReady: false, waitingReason: 'CrashLoopBackOff'};

async function controlPlaneOf(names, sick, ailment = crashing) {
	const members = nodes(names, {labels: {'node-role.kubernetes.io/control-plane': ''}});
	const mirrors = names.split(' ').map((name) => etcdOn(name));
	const cluster = await clusterOf([...members, ...nodes('a9'), namespace('kube-system')], mirrors);
	return withPods(cluster, sick ? cluster.state.podsOn(sick) : [], ailment);
}

const cases = [
	['the only member stops', ['a1'], outage('a1'), 'quorum-lost'],
	['the only member is drained', ['a1'], drain('a1')],
	['one of two stops', ['a1 a2'], outage('a1'), 'quorum-lost'],
	['one of three stops', ['a1 a2 a3'], outage('a1', 'a9')],
	['two of three stop', ['a1 a2 a3'], outage('a1', 'a2'), 'quorum-lost'],
	['one stops while another is down', ['a1 a2 a3', 'a2'], outage('a1'), 'quorum-lost'],
	['one of three is drained', ['a1 a2 a3'], drain(['a1', 'a9'])],
	['two of five are drained', ['a1 a2 a3 a4 a5'], drain(['a1', 'a2']), 'members-together'],
	['one is drained while another is down', ['a1 a2 a3', 'a2'], drain('a1'), 'member-down'],
	['the one that is down is drained', ['a1 a2 a3', 'a2'], drain('a2')],
	['a worker is drained while a member is down', ['a1 a2 a3', 'a2'], drain('a9')],
];

for (const [title, shape, action, code] of cases) {
	test(`${title}: ${code ?? 'safe'}`, async (t) => {
		const {risks} = await forecast(await controlPlaneOf(...shape), [action]);
		t.deepEqual(
			risks.map(({verdict, cause, text}) => [verdict, cause, text.code]),
			code ? [['degraded', 'control-plane', code]] : [],
		);
	});
}

test('a plan takes no member while another is down, whatever is accepted', async (t) => {
	for (const ailment of [crashing, {isReady: false}, {isReady: false, phase: 'Pending'}]) {
		const cluster = await controlPlaneOf('a1 a2 a3', 'a2', ailment);
		const {waves, blocked} = await plan(cluster, {accept: ['etcd-a1', 'etcd-a2']});
		t.deepEqual(
			[waves, blocked.map(({name}) => name)],
			[
				[['a2'], ['a9']],
				['a1', 'a3'],
			],
		);
		await t.throwsAsync(plan(cluster, {accept: ['control-plane']}), {code: 'never-accepted'});
	}
});

test('a plan leaves out a member that the API cannot spare, unless that is accepted', async (t) => {
	for (const [names, left] of [
		['a1', ['a1']],
		['a1 a2', ['a1', 'a2']],
		['a1 a2 a3', []],
	]) {
		const cluster = await controlPlaneOf(names);
		const {blocked} = await plan(cluster);
		t.deepEqual(
			blocked.map(({name, verdict}) => [name, verdict]),
			left.map((name) => [name, 'degraded']),
		);
		const accepting = await plan(cluster, {accept: ['api-downtime']});
		t.deepEqual(accepting.blocked, []);
		t.is(accepting.accepted.length > 0, left.length > 0);
	}
});
