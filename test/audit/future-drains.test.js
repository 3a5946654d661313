import test from 'ava';
import {futureDrainsOf, withFutureFixes} from '../../source/audit/future-drains.ts';
import {forecastOn} from '../../source/forecast/forecast.ts';
import {baseOf} from '../../source/forecast/rehearse.ts';
import {apply, clusterOf, nodes} from '../forecast/_cluster.js';
import {antiAffinity, budget, deployment} from '../support/manifests.js';

async function futureOf(cluster, ...objects) {
	const [base, actions] = [await baseOf(cluster), [apply(objects)]];
	const change = {actions, base, ...(await forecastOn(base, actions))};
	return {applying: change.forecast.verdict, ...(await withFutureFixes(change, await futureDrainsOf(change), {}))};
}

const web = (options) => deployment('web', {replicas: 3, cpu: '1', ...options});
const cluster = await clusterOf(nodes('a b c'), [web(), budget('web', {minAvailable: 2})]);

for (const [what, object, verdict, cause] of [
	['a shut budget', budget('web', {maxUnavailable: 0}), 'blocked', 'closed-budget'],
	['a second budget', budget('other', {app: 'web', maxUnavailable: 1}), 'blocked', 'overlapping-budgets'],
	['scaling down to the budget', web({replicas: 2}), 'blocked', 'closed-budget'],
	['a node selector', web({nodeSelector: {'kubernetes.io/hostname': 'a'}}), 'blocked', 'placement-rules'],
	['a pod on every node', deployment('api', {replicas: 3, ...antiAffinity('api')}), 'degraded', 'placement-rules'],
]) {
	test(`${what} is safe to apply, and is told with a fix`, async (t) => {
		const future = await futureOf(cluster, object);
		t.like(future, {applying: 'safe', verdict, findings: [{cause}]});
		t.true(future.findings[0].fixes.length > 0);
	});
}

test('to open the budget of a single replica costs its only pod', async (t) => {
	const lone = await clusterOf(nodes('a b'), web({replicas: 1}));
	const {findings} = await futureOf(lone, budget('web', {maxUnavailable: 0}));
	t.true(findings[0].fixes.flatMap(({costs}) => costs).some(({code}) => code === 'cost-lone-pod-goes'));
});

test('taking the spare room strands another workload', async (t) => {
	const tight = await clusterOf(nodes('a b'), deployment('web', {replicas: 2, cpu: '2'}));
	const {findings} = await futureOf(tight, deployment('api', {replicas: 2, cpu: '1'}));
	t.true(findings.some(({cause, workload}) => cause === 'no-room' && workload === 'default/Deployment/web'));
});

test('a harmless change, and a drain that was blocked already, are not told', async (t) => {
	const quiet = {verdict: 'safe', warning: undefined};
	t.like(await futureOf(cluster, web({replicas: 4}), deployment('admin', {replicas: 1})), quiet);
	const shut = await clusterOf(nodes('a'), [web(), budget('web', {maxUnavailable: 0})], nodes('b c'));
	const rolled = await futureOf(shut, web({cpu: '500m'}));
	t.like(rolled, quiet);
	t.true(rolled.drains.some(({verdict}) => verdict === 'blocked'));
});
