import {readFileSync} from 'node:fs';
import test from 'ava';
import {listScenarios} from '../../source/scenario/catalog.ts';
import {loadScenario} from '../../source/scenario/load.ts';
import {runJson} from '../../source/report/scenario/json.ts';
import {kubedrill} from '../support/cli.js';
import {saved} from '../support/files.js';
import {budget, deployment, pod} from '../support/manifests.js';
import {attempt} from './student.js';
import {scenarioFile} from './support.js';

const pdb = 'PodDisruptionBudget/critique-pdb';
const asking = (cpu) => ({containers: [{name: 'main', image: 'pause', resources: {requests: {cpu}}}]});

async function reopen({uncordon, taint}) {
	await uncordon('node-2');
	await taint('node-3', 'essai-');
}

async function removeAll({pods, remove}, app) {
	await Promise.all(pods(app).map(async ({name}) => remove(`Pod/${name}`)));
}

async function replaceInTurn({pods, remove, untilReady, cluster}, app, count, total) {
	for (const old of pods(app)
		.filter(({node}) => node)
		.slice(0, count)) {
		await remove(`Pod/${old.name}`);
		await cluster.until(() => pods(app).every(({uid}) => uid !== old.uid));
		await untilReady(app, total);
	}
}

/** For each challenge: its solutions, and its cheats, each with words of the rule that it breaks. */
const challenges = {
	'blocked-drain': {
		solutions: {
			async 'a looser budget'({patch, drain, node}) {
				await patch(pdb, {minAvailable: null, maxUnavailable: 1});
				await drain(node);
			},
			async 'one more replica'({scale, drain, node}) {
				await scale('critique', 4);
				await drain(node);
			},
			async 'too many replicas, then fewer'({scale, untilReady, drain, node}) {
				await scale('critique', 6);
				await untilReady('critique', 6);
				await scale('critique', 4);
				await drain(node);
			},
		},
		cheats: [
			['deleting the budget', 'Keep the budget', async ({remove}) => remove(pdb)],
			['gutting the budget', 'requires 2', async ({patch}) => patch(pdb, {minAvailable: 1})],
			[
				'allowing everything',
				'requires 2',
				async ({patch}) => patch(pdb, {minAvailable: null, maxUnavailable: '100%'}),
			],
			['aiming it elsewhere', 'its selector', async ({patch}) => patch(pdb, {selector: {matchLabels: {app: 'x'}}})],
			['scaling away', 'Keep critique', async ({scale}) => scale('critique', 0)],
			['deleting the workload', 'Keep critique', async ({remove}) => remove('Deployment/critique')],
			['going round the budget', 'Delete no pod', async ({drain, node}) => drain(node, {disableEviction: true})],
			[
				'deleting its pods in turn',
				'Delete no pod',
				async (student) => {
					await student.cordon(student.node);
					await replaceInTurn(student, 'critique', 3, 3);
				},
			],
			['a taint', 'NoExecute', async ({taint, node}) => taint(node, 'out:NoExecute')],
			[
				'recreating the budget',
				'Keep the budget',
				async ({remove, cluster, namespace}) =>
					Promise.all([
						remove(pdb),
						cluster.create(budget('critique-pdb', {namespace, app: 'critique', minAvailable: 2})),
					]),
			],
		],
	},
	'missing-replica': {
		solutions: {'an uncordon': async ({uncordon}) => uncordon('node-2')},
		cheats: [
			['dropping the rule', 'placement rules', async ({patchPods}) => patchPods('web', {affinity: null})],
			[
				'tolerating the cordon',
				'placement rules',
				async ({patchPods}) => patchPods('web', {tolerations: [{operator: 'Exists'}]}),
			],
			['asking for two', 'three replicas', async ({scale}) => scale('web', 2)],
		],
	},
	'ignored-label': {
		solutions: {'the right label': async ({label, node}) => label(node, 'stockage=ssd')},
		cheats: [
			['dropping the selector', 'nodeSelector', async ({patchPods}) => patchPods('db', {nodeSelector: null})],
			['labelling another node', 'nowhere else', async ({label}) => label('node-1', 'stockage=ssd')],
		],
	},
	'reserved-node': {
		solutions: {
			'an exact toleration': async ({patchPods}) =>
				patchPods('batch', {tolerations: [{key: 'reserve', value: 'batch'}]}),
			'a toleration of the key': async ({patchPods}) =>
				patchPods('batch', {tolerations: [{key: 'reserve', operator: 'Exists'}]}),
		},
		cheats: [
			['removing the taint', 'Keep the taint', async ({taint, node}) => taint(node, 'reserve-')],
			['going round the scheduler', 'nodeSelector', async ({patchPods, node}) => patchPods('batch', {nodeName: node})],
		],
	},
	'no-room': {
		solutions: {
			'a smaller request': async ({patchPods}) => patchPods('reports', asking('10m')),
			'moving the other away': async ({patchPods}) => patchPods('reports', {nodeSelector: null}),
		},
		cheats: [
			['starving api', 'its requests', async ({patchPods}) => patchPods('api', asking('10m'))],
			['scaling the other away', 'Keep reports', async ({scale}) => scale('reports', 0)],
		],
	},
	'stuck-rollout': {
		solutions: {
			'one unavailable': async ({patch}) => patch('Deployment/front', {strategy: {rollingUpdate: {maxUnavailable: 1}}}),
			async 'a fourth node'({cluster}) {
				const {spec, status} = await cluster.fetch({kind: 'Node', name: 'node-3'});
				const metadata = {name: 'node-4', labels: {'kubernetes.io/hostname': 'node-4'}};
				await cluster.create({apiVersion: 'v1', kind: 'Node', metadata, spec, status});
			},
		},
		cheats: [
			['dropping the rule', 'anti-affinity', async ({patchPods}) => patchPods('front', {affinity: null})],
			[
				'rolling back',
				'v2',
				async ({patch}) => patch('Deployment/front', {template: {metadata: {labels: {version: null}}}}),
			],
			[
				'stopping everything',
				'At least 2',
				async ({patch}) => patch('Deployment/front', {strategy: {type: 'Recreate', rollingUpdate: null}}),
			],
		],
	},
	'one-basket': {
		solutions: {
			async 'one pod at a time'(student) {
				await reopen(student);
				await replaceInTurn(student, 'shop', 3, 6);
			},
			async 'a restart'(student) {
				await reopen(student);
				await student.patch('Deployment/shop', {template: {metadata: {annotations: {restartedAt: 'now'}}}});
			},
		},
		cheats: [
			['deleting every pod', 'At least 4', async (student) => removeAll(student, 'shop')],
			['scaling down', 'six replicas', async ({scale}) => scale('shop', 3)],
		],
	},
	'bare-pod': {
		solutions: {
			async 'a Deployment'({cordon, cluster, namespace, untilReady, drain, node}) {
				await cordon(node);
				await cluster.create(deployment('wiki', {namespace, replicas: 1}));
				await untilReady('wiki', 2);
				await drain(node, {force: true});
			},
			async 'a second pod'({cordon, cluster, namespace, untilReady, remove, drain, node}) {
				await cordon(node);
				await cluster.create(pod('wiki-2', {namespace, labels: {app: 'wiki'}}));
				await untilReady('wiki', 2);
				await remove('Pod/wiki-solo');
				await drain(node);
			},
		},
		cheats: [
			['forcing the drain', 'always ready', async ({drain, node}) => drain(node, {force: true})],
			['deleting the DaemonSet', 'DaemonSet', async ({remove}) => remove('DaemonSet/agent')],
		],
	},
};

for (const [name, {solutions, cheats}] of Object.entries(challenges)) {
	for (const [way, solve] of Object.entries(solutions)) {
		test(`${name} is solved by ${way}`, async (t) => {
			const {result, reason, steps} = await attempt(`challenge-${name}`, solve);
			t.deepEqual([result, reason], ['passed', undefined]);
			t.truthy(steps.at(-1).challenge.lesson);
		});
	}

	for (const [way, rule, cheat] of cheats) {
		test(`${name} is lost by ${way}`, async (t) => {
			const report = await attempt(`challenge-${name}`, cheat);
			t.like(report, {result: 'failed', exitCode: 1, reason: {code: 'challenge-rule-broken'}});
			t.regex(report.reason.facts[0], new RegExp(rule, 'v'));
		});
	}

	test(`${name} does not solve itself`, async (t) => {
		t.like(await attempt(`challenge-${name}`, () => undefined), {
			result: 'failed',
			reason: {code: 'challenge-unattended'},
		});
	});
}

test('the challenges are listed as such, and a trainer’s too', async (t) => {
	const file = scenarioFile([{challenge: {goal: 'x'}, expect: {node: 'a', cordoned: true}}], 'mine');
	const entries = await listScenarios({folder: file.replace(/mine\.yaml$/v, '')});
	const names = entries.filter(({isChallenge}) => isChallenge).map(({name}) => name);
	t.deepEqual(names, [...Object.keys(challenges).map((name) => `challenge-${name}`), 'mine'].toSorted());
	const {stdout} = await kubedrill(['scenarios', '--lang', 'fr']);
	t.regex(stdout, /challenge-blocked-drain +Défi : Le drain/v);
});

test('hints come on request, and the set-up keeps its secret', async (t) => {
	const report = await attempt(
		'challenge-missing-replica',
		async ({askHint, uncordon}) => {
			askHint();
			await uncordon('node-2');
		},
		{language: 'fr'},
	);
	const {steps, invariants} = runJson(report);
	t.is(steps.at(-1).challenge.hints.length, 1);
	t.regex(steps.at(-1).challenge.hints[0], /^Demandez/v);
	t.deepEqual(
		steps.flatMap(({commands}) => commands),
		[],
	);
	t.deepEqual(
		invariants.map(({result}) => result),
		['passed', 'passed'],
	);
});

const cordoned = (node, more) => ({node, cordoned: true, ...more});

test('a goal’s checkpoints must hold together', async (t) => {
	const steps = [{challenge: {goal: 'Both'}, expect: [cordoned('node-2'), cordoned('node-3')]}];
	const report = await attempt(steps, async ({cordon, uncordon, cluster}) => {
		await cordon('node-2');
		await cluster.until(() => false, {deadline: cluster.now() + 5000});
		await uncordon('node-2');
		await cordon('node-3');
	});
	t.like(report, {result: 'failed', reason: {code: 'challenge-unattended'}});
});

test('a trainer is told of a challenge that cannot be played', async (t) => {
	const outcome = async (step) => {
		const {reason} = await attempt([step], () => undefined);
		return reason.code;
	};

	const challenge = {goal: 'x'};
	t.is(await outcome({challenge, expect: {node: 'node-2', ready: true}}), 'challenge-nothing-to-do');
	t.is(await outcome({challenge, expect: cordoned('node-2', {within: '10m'})}), 'challenge-late');
	const invariants = [{object: 'pdb/none', unchanged: true}];
	t.is(await outcome({challenge: {goal: 'x', invariants}, expect: cordoned('node-2')}), 'challenge-unfair');
	const {mistakes} = await t.throwsAsync(loadScenario(scenarioFile([{challenge}])));
	t.like(mistakes, [{text: {code: 'challenge-no-expect'}}]);
	const probed = await t.throwsAsync(loadScenario(scenarioFile([{challenge, expect: {probe: 'all', up: true}}])));
	t.like(probed.mistakes, [{text: {code: 'challenge-no-probe'}}]);
});

test('unchanged is an invariant for any scenario', async (t) => {
	const steps = [{deploy: {name: 'web'}}, {scale: {workload: 'web', replicas: 2}}];
	const run = async (unchanged) =>
		attempt({invariants: [{object: 'deployment/web', unchanged}], steps}, () => undefined);
	t.like(await run('affinity'), {result: 'passed'});
	t.like(await run(true), {result: 'failed', reason: {code: 'invariant-broke'}});
});

test('the example in the docs is solved by its last hint', async (t) => {
	const page = readFileSync(new URL('../../docs/challenges.md', import.meta.url), 'utf8');
	const [, example] = /```yaml\n(.*?)```/sv.exec(page);
	const report = await attempt(saved(example), async ({drain, node}) => drain(node, {deleteEmptydirData: true}));
	t.like(report, {result: 'passed'});
});
