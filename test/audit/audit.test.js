import test from 'ava';
import {audit} from '../../source/audit/audit.ts';
import {fixesForForecast, fixesForPod} from '../../source/audit/fixes/index.ts';
import {forecastOn} from '../../source/forecast/forecast.ts';
import {baseOf} from '../../source/forecast/rehearse.ts';
import {antiAffinity, budget, daemonSet, deployment, namespace, pod, spread} from '../support/manifests.js';
import {act, clusterOf, drain, nodes} from '../forecast/_cluster.js';

const web = (replicas, options) => deployment('web', {replicas, ...options});
const apart = antiAffinity('web');
const verdictsOf = (places) => places.map(({name, verdict}) => `${name} ${verdict}`).join(', ');

test('a healthy cluster has nothing to find', async (t) => {
	const result = await audit(await clusterOf(nodes('a b c'), [daemonSet('agent'), web(2, apart)]));
	t.like(result, {verdict: 'safe'});
	t.deepEqual(result.findings, []);
	t.is(verdictsOf(result.zones), 'a safe, b safe, c safe');
});

test('a cause is found once, with all its nodes, worst first', async (t) => {
	const objects = [
		deployment('lone'),
		web(2, apart),
		budget('web', {maxUnavailable: 0}),
		budget('typo', {minAvailable: 1}),
	];
	const {findings, nodes: places} = await audit(await clusterOf(nodes('a b'), objects, nodes('c')));
	t.is(verdictsOf(places), 'a blocked, b blocked, c safe');
	t.deepEqual(
		findings.map(({cause}) => cause),
		['closed-budget', 'single-replica', 'broken-budget', 'unmatched-budget'],
	);
	t.deepEqual(findings[0].nodes, ['a', 'b']);
});

test('a refused pod does not hide what else is on its node', async (t) => {
	const {findings} = await audit(await clusterOf(nodes('a'), [pod('bare'), web(1)], nodes('b')));
	t.deepEqual(
		findings.map(({cause, verdict}) => `${cause} ${verdict}`),
		['no-controller blocked', 'single-replica degraded'],
	);
});

test("a team is judged on its own workloads, even behind another's refused pod", async (t) => {
	const teams = [
		namespace('good'),
		namespace('bad'),
		pod('bare'),
		web(1, {namespace: 'bad'}),
		web(2, {namespace: 'good', ...apart}),
	];
	const cluster = await clusterOf(nodes('a'), teams, nodes('b c'));
	t.like(await audit(cluster, {namespaces: ['good']}), {verdict: 'safe'});
	t.like(await audit(cluster, {namespaces: ['bad']}), {
		verdict: 'degraded',
		findings: [{workload: 'bad/Deployment/web'}],
	});
});

test("waived emptyDir data does not count against a zone's loss either", async (t) => {
	const cluster = await clusterOf(nodes('a b c'), web(2, {...apart, volumes: [{name: 'tmp', emptyDir: {}}]}));
	t.like(await audit(cluster), {verdict: 'blocked'});
	t.like(await audit(cluster, {drain: {deleteEmptydirData: true}}), {verdict: 'safe'});
});

test('it reports progress, and can be cancelled', async (t) => {
	const controller = new AbortController();
	const seen = [];
	const onProgress = ({done}) => seen.push(done) === 2 && controller.abort(new Error('Enough.'));
	await t.throwsAsync(audit(await clusterOf(nodes('a b c d')), {signal: controller.signal, onProgress}), {
		message: 'Enough.',
	});
	t.deepEqual(seen, [0, 1]);
});

/** A fix's code and facts, without the prefix of the one or the namespaces and kinds of the others. */
const briefly = (fact) =>
	fact.code
		? [
				fact.code.replace('fix-', ''),
				...fact.facts
					.flat()
					.filter((each) => each !== undefined)
					.map((each) => briefly(each)),
			].join(' ')
		: String(fact).split('/').at(-1);

const ssd = {labels: {disk: 'ssd'}};

// Title, stages, the cause, and the fixes offered.
const cures = [
	[
		'a protected single replica',
		[nodes('a b c'), [web(1), budget('web', {minAvailable: 1})]],
		'closed-budget',
		['surge web', 'scale web 2'],
	],
	[
		'a single replica under maxUnavailable 0',
		[nodes('a b c'), [web(1), budget('web', {maxUnavailable: 0})]],
		'closed-budget',
		['pair loosen-budget web 1 scale web 2'],
	],
	[
		'a budget of maxUnavailable 0',
		[nodes('a b c'), [web(3), budget('web', {maxUnavailable: 0})]],
		'closed-budget',
		['loosen-budget web 1'],
	],
	[
		'two budgets, of which one is closed',
		[
			nodes('a b c'),
			[web(2, apart), budget('web', {maxUnavailable: 1}), budget('shut', {app: 'web', maxUnavailable: 0})],
		],
		'overlapping-budgets',
		['keep-budget web shut'],
	],
	[
		'replicas on one node',
		[nodes('a1'), web(2), nodes('b1 c1')],
		'one-node',
		['surge web', 'add-budget web', 'spread-nodes web', 'scale web 3'],
	],
	['replicas in one zone', [nodes('a1 a2 a3'), web(2, apart), nodes('b1 b2')], 'one-zone', ['spread-zones web']],
	[
		'a spread that counts cordoned nodes',
		[nodes('a b c'), web(3, spread('web'))],
		'placement-rules',
		['loosen-spread web nodeTaintsPolicy: Honor, matchLabelKeys: [pod-template-hash]'],
	],
	[
		'a label that too few nodes have',
		[[...nodes('a b', ssd), ...nodes('c')], web(2, {...apart, nodeSelector: ssd.labels})],
		'placement-rules',
		['label c disk=ssd', 'add-nodes 1 a a'],
	],
	[
		'pods that tolerate everything, and need one of the taints',
		[
			[...nodes('a b'), ...nodes('c', {taints: ['pool=spare:NoSchedule']})],
			web(2, {...apart, tolerations: [{operator: 'Exists'}]}),
		],
		'returns-to-node',
		['narrow-tolerations web'],
	],
	['a full cluster', [nodes('a b'), web(2, {cpu: 3})], 'no-room', ['add-nodes 1 a a']],
	[
		'room behind a taint',
		[[...nodes('a b'), ...nodes('c d', {taints: ['pool=spare:NoSchedule']})], web(2, {cpu: 3})],
		'no-room',
		['tolerate web pool=spare:NoSchedule', 'add-nodes 1 a a'],
	],
	['a single replica with no room for a second', [nodes('a'), web(1, {cpu: 3})], 'single-replica', []],
];

for (const [title, stages, cause, offered] of cures) {
	test(`fixes for ${title}`, async (t) => {
		const cluster = await clusterOf(...stages);
		cluster.identity = {...cluster.identity, flags: ['--kubeconfig', 'my file', '--context', 'prod']};
		const {findings} = await audit(cluster);
		const finding = findings.find((each) => each.cause === cause);
		t.deepEqual(
			finding.fixes.map((fix) => briefly(fix.title)),
			offered,
		);

		// A surge is the drain itself, and leaves the finding as it was.
		for (const {actions, commands} of finding.fixes.filter(({title}) => title.code !== 'fix-surge')) {
			const twin = cluster.fork({seed: 7});
			await act(twin, ...actions);
			const after = await audit(twin);
			t.false(
				after.findings.some((each) => each.cause === cause && each.nodes.length > 0 === finding.nodes.length > 0),
			);
			t.true(
				commands.length > 0 === (actions[0].objects?.[0].kind !== 'Node') &&
					commands.every((command) => command.includes("kubectl --kubeconfig 'my file' --context prod ")),
			);
		}
	});
}

test('a Pending pod is offered what would place it', async (t) => {
	const titlesFor = async (...stages) => {
		const cluster = await clusterOf(...stages);
		const fixes = await fixesForPod(cluster, cluster.state.unscheduledPods()[0]);
		return fixes.map(({title}) => briefly(title));
	};

	t.deepEqual(await titlesFor(nodes('a'), web(1, {nodeSelector: ssd.labels})), ['label a disk=ssd']);
	t.deepEqual(await titlesFor(nodes('a', {taints: ['gpu:NoSchedule']}), pod('job')), ['tolerate job gpu:NoSchedule']);
	t.deepEqual(await titlesFor(nodes('a'), web(1, {cpu: 64})), []);
});

test('the fixes for a forecast stop at the next workload once their proofs have moved many pods', async (t) => {
	const cluster = await clusterOf(nodes('a'), [deployment('one'), deployment('two')], nodes('b'));
	const base = await baseOf(cluster);
	const actions = [drain('a')];
	const {forecast} = await forecastOn(base, actions);
	const titlesWith = async (onProgress) => {
		const fixes = await fixesForForecast(base, actions, forecast, {onProgress});
		return fixes.map(({title}) => briefly(title).split(' ')[1]);
	};

	const spend = () => {
		base.work.pods += 20_000;
	};

	t.deepEqual([...new Set(await titlesWith())], ['one', 'two']);
	t.deepEqual([...new Set(await titlesWith(spend))], ['one']);
});
