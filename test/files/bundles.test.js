import {Buffer} from 'node:buffer';
import {gzipSync} from 'node:zlib';
import test from 'ava';
import {omitBy} from 'es-toolkit';
import {toApiObject} from '../../source/api/read/index.ts';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {dumpCommand} from '../../source/files/dump.ts';
import {snapshotLines} from '../../source/files/snapshot.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {simulateFile} from '../../source/simulator/from-objects.ts';
import {say} from '../../source/words/say.ts';
import * as bundles from '../support/bundles.js';
import {contentsOf, saved} from '../support/files.js';
import {budget, deployment, namespace, node, pod, priorityClass} from '../support/manifests.js';

const {clusterInfo, clusterInfoFolder, folderOf, insights, mustGather, rancher, tarOf, troubleshoot, velero, zipOf} =
	bundles;

const stored = (object) => ({...object, metadata: {uid: `${object.kind}-${object.metadata.name}`, ...object.metadata}});
const named = (kind, namespace, name, fields) =>
	stored({apiVersion: 'v1', kind, metadata: {name, namespace}, ...fields});
const dumpOf = (...items) => saved(JSON.stringify({apiVersion: 'v1', kind: 'List', items}));
const read = (...files) => readClusterFiles(files);
const open = async (...files) => simulateFile(await read(...files), {pace: 'instant'});
const snapshotOf = (cluster) => saved([...snapshotLines(cluster, (text) => say(text, 'en'))].join(''));
const without = (files, pattern) => omitBy(files, (_, name) => pattern.test(name));

const labels = {'node-role.kubernetes.io/worker': ''};
const built = await open(
	dumpOf(node('a', {labels}), node('b'), node('c'), deployment('web', {namespace: 'shop', replicas: 2})),
);
const {name: podName, node: busy} = built.state.all('Pod')[0];
const idle = built.state.nodes().find(({name}) => built.state.podsOn(name).length === 0).name;
const cluster = [
	...['Node', 'Pod', 'Deployment', 'ReplicaSet'].flatMap((kind) =>
		built.state.all(kind).map((each) => toApiObject(each)),
	),
	...['default', 'kube-public', 'kube-system', 'shop'].map((name) => namespace(name)),
	priorityClass('system-node-critical', 2_000_001_000),
	named('Service', 'default', 'kubernetes'),
].map((object) => stored(object));
const budgetOf = (minAvailable) => stored(budget('web', {namespace: 'shop', minAvailable}));
const whole = [...cluster, budgetOf(1)];

const drain = async (files, name = busy) =>
	forecast(await open(...[files].flat()), [{type: 'drain', nodes: [name], options: {}}]);

async function verdictOf(...given) {
	const {verdict} = await drain(...given);
	return verdict;
}

async function gapsOf(files) {
	const {state} = await read(folderOf(files));
	return state.gaps;
}

const shown = ({state}) => omitBy(contentsOf(state), (_, key) => !/^(?:Node|Pod) /v.test(key));
const expected = shown(await read(dumpOf(...whole)));

const packings = {
	folder: folderOf,
	tar: async (files) => saved(await tarOf(files), 'bundle.tar'),
	'tar.gz': async (files) => saved(gzipSync(await tarOf(files)), 'bundle.tgz'),
	zip: (files) => saved(zipOf(files), 'bundle.zip'),
};

// The verdict with an open budget, then with a shut one.
const layouts = [
	[troubleshoot, 'safe', 'blocked'],
	[rancher, 'safe', 'blocked'],
	[velero, 'safe', 'blocked'],
	[mustGather, 'unknown', 'blocked'],
	[insights, 'unknown', 'blocked'],
	[clusterInfoFolder, 'unknown', 'unknown'],
];

for (const [layout, ...verdicts] of layouts) {
	for (const [name, packing] of Object.entries(packings)) {
		test(`${layout.name} as a ${name} has the cluster's nodes and pods`, async (t) => {
			const loaded = await read(await packing(layout(whole)));
			t.deepEqual(shown(loaded), expected);
			t.false([...loaded.state.gaps.values()].some(({code}) => code === 'dump-damaged'));
		});
	}

	test(`${layout.name} is ${verdicts.join(', then ')}`, async (t) => {
		t.is(await verdictOf(folderOf(layout(whole))), verdicts[0]);
		t.is(await verdictOf(folderOf(layout([...cluster, budgetOf(2)]))), verdicts[1]);
	});

	test(`${layout.name} without its budgets is unknown, in a snapshot too`, async (t) => {
		const folder = folderOf(without(layout(whole), /budgets|pdbs/v));
		const {verdict, unknown} = await drain(folder);
		t.is(verdict, 'unknown');
		t.true(unknown.some((text) => say(text).includes('PodDisruptionBudget') && say(text).includes(dumpCommand)));
		t.is(await verdictOf(snapshotOf(await open(folder))), 'unknown');
	});

	test(`${layout.name} of some namespaces cannot tell that a node is empty`, async (t) => {
		const some = whole.filter(({metadata: {name}}) => name !== 'kube-public');
		const hasList = [troubleshoot, rancher].includes(layout);
		const files = hasList ? without(layout(whole), /\/kube-public[.\/]/v) : layout(some);
		t.is(await verdictOf(folderOf(files), idle), 'unknown');
		t.is(await verdictOf(folderOf(layout(whole)), idle), layout === insights ? 'unknown' : 'safe');
	});
}

const ownBackup = (spec, phase = 'InProgress') => ({
	'resources/backups.velero.io/namespaces/velero/nightly.json': JSON.stringify({
		...named('Backup', 'velero', 'nightly', {spec, status: {phase}}),
		apiVersion: 'velero.io/v1',
	}),
});
const accounts = ['default', 'kube-public', 'kube-system', 'shop'].map((name) =>
	named('ServiceAccount', name, 'default'),
);
const metrics = {
	...named('APIService', undefined, 'v1beta1.metrics.k8s.io', {spec: {service: {namespace: 'watch', name: 'metrics'}}}),
	apiVersion: 'apiregistration.k8s.io/v1',
};
const definition = 'resources/customresourcedefinitions.apiextensions.k8s.io/cluster/backups.velero.io.json';

for (const [title, verdict, objects, files] of [
	['excludes a namespace', 'unknown', [], ownBackup({excludedNamespaces: ['db']})],
	['includes some namespaces', 'unknown', [], ownBackup({includedNamespaces: ['default', 'shop']})],
	['selects by label', 'unknown', [], ownBackup({labelSelector: {matchLabels: {app: 'web'}}})],
	['excludes quotas', 'unknown', [], ownBackup({excludedResources: ['resourcequotas']})],
	['lacks its own Backup', 'unknown', [], {[definition]: '{}'}],
	['has only an earlier Backup', 'unknown', [], ownBackup({}, 'Completed')],
	['has a Namespace with nothing in it', 'unknown', [...accounts, stored(namespace('db'))]],
	['points to a namespace that it lacks', 'unknown', [metrics]],
	['has a ServiceAccount in each namespace', 'safe', accounts],
	['has no filter', 'safe', [metrics], ownBackup({includedNamespaces: ['*'], excludedResources: ['volumesnapshots']})],
]) {
	test(`a Velero backup that ${title} is ${verdict}`, async (t) => {
		const archive = await packings['tar.gz']({...velero([...whole, ...objects]), ...files});
		t.is(await verdictOf(archive), verdict);
	});
}

test('nodes beside a Velero backup do not make it whole', async (t) => {
	const nodes = dumpOf(...whole.filter(({kind}) => kind === 'Node'));
	const files = without(velero(whole), /^resources\/nodes\//v);
	t.is(await verdictOf([folderOf(files), nodes], idle), 'unknown');
	t.is(await verdictOf([folderOf({...files, ...ownBackup({excludedResources: ['nodes']})}), nodes], idle), 'safe');
});

const resources = 'bundle/cluster-resources';

test('an empty list of budgets is an answer, and a namespace without a list is not', async (t) => {
	t.is(await verdictOf(folderOf(troubleshoot(cluster))), 'safe');
	const gaps = await gapsOf(without(troubleshoot(cluster), /budgets\/shop/v));
	t.like(gaps.get('PodDisruptionBudget'), {code: 'dump-lacks-namespaces', facts: {1: ['shop']}});
});

test('budgets given beside a bundle fill its gap', async (t) => {
	const folder = folderOf(without(troubleshoot(cluster), /budgets/v));
	t.is(await verdictOf([folder, dumpOf(budgetOf(1))]), 'safe');
	for (const name of ['budgets.json', 'nodes-budgets.json']) {
		t.is(await verdictOf(folderOf({...clusterInfoFolder(cluster), [name]: JSON.stringify(budgetOf(2))})), 'blocked');
	}
});

test('budgets of one namespace beside a bundle say nothing of the others', async (t) => {
	const folder = folderOf(without(troubleshoot(cluster), /budgets/v));
	const elsewhere = (name) => stored(budget(name, {namespace: name, minAvailable: 1}));
	t.is(await verdictOf([folder, dumpOf(elsewhere('default'))]), 'unknown');
	t.is(await verdictOf([folder, dumpOf(elsewhere('default'), elsewhere('kube-system'))]), 'safe');
});

test('nor do they beside a partial dump', async (t) => {
	const partial = dumpOf(...cluster.filter(({kind}) => kind !== 'Namespace'));
	const {state} = await read(partial, dumpOf(stored(budget('web', {namespace: 'default', minAvailable: 1}))));
	t.like(state.gaps.get('PodDisruptionBudget'), {code: 'dump-lacks-namespaces', facts: {1: ['shop']}});
});

test('a namespace without a list of budgets leaves the pods of the others known', async (t) => {
	const stray = stored({...pod('stray', {namespace: 'default'}), status: {phase: 'Running'}});
	const objects = [...cluster, {...stray, spec: {...stray.spec, nodeName: idle}}];
	const files = without(troubleshoot(objects), /budgets\/default/v);
	const gaps = await gapsOf(files);
	t.true(gaps.has('PodDisruptionBudget'));
	t.is(await verdictOf(folderOf(files)), 'safe');
});

test('bare arrays are lists, but such namespaces may have been picked', async (t) => {
	const asArrays = (objects) =>
		Object.fromEntries(
			Object.entries(troubleshoot(objects)).map(([name, text]) => [
				name,
				text.includes('"items"') ? JSON.stringify(JSON.parse(text).items) : text,
			]),
		);
	t.is(await verdictOf(folderOf(asArrays(whole))), 'safe');
	const gaps = await gapsOf(asArrays(whole.filter(({metadata}) => metadata.name !== 'kube-public')));
	t.is(gaps.get('Pod').code, 'dump-some-namespaces');
});

test('the folder of resources opens by itself', async (t) => {
	t.is(await verdictOf(`${folderOf(troubleshoot(whole))}/${resources}`), 'safe');
});

test('manifests in folders with such names are no bundle', async (t) => {
	const files = {'cluster-resources/nodes.yaml': node('a'), 'namespaces/shop/apps/deployments.yaml': deployment('web')};
	const texts = Object.entries(files).map(([name, object]) => [name, JSON.stringify(object)]);
	for (const packing of Object.values(packings)) {
		const {manifests, state} = await read(await packing(Object.fromEntries(texts)));
		t.deepEqual([manifests.length, state.gaps.size], [2, 0]);
	}
});

const budgets = `${resources}/pod-disruption-budgets/shop.json`;
const pods = `${resources}/pods/shop.json`;
const nodes = `${resources}/nodes.json`;
const changed = (file, change) => {
	const files = troubleshoot(whole);
	return {...files, [file]: change(files[file])};
};

const spoilt = {
	'cut short': [budgets, (text) => text.slice(0, -60), 'dump-damaged'],
	empty: [budgets, () => '', 'dump-damaged'],
	'not text': [budgets, () => Buffer.alloc(200_000, 255), 'dump-damaged'],
	'an error': [budgets, () => '{"kind": "Status", "metadata": {}}', 'dump-damaged'],
	'one page of several': [budgets, (text) => text.replace('{', '{"metadata": {"continue": "x"},'), 'dump-damaged'],
	'masked in a number': [budgets, (text) => text.replace(': 1', ': ***HIDDEN***'), 'dump-redacted'],
	'masked in a selector': [budgets, (text) => text.replace('"app": "web"', '"app": "***HIDDEN***"'), 'dump-redacted'],
	'masked in a name': [nodes, (text) => text.replace(`"name": "${idle}"`, '"name": "***HIDDEN***"'), 'dump-redacted'],
};

for (const [title, [file, change, code]] of Object.entries(spoilt)) {
	test(`a file that is ${title} is a named gap, and the rest is read`, async (t) => {
		const archive = await packings['tar.gz'](changed(file, change));
		const {state} = await read(archive);
		t.like(state.gaps.get(file === nodes ? 'Node' : 'PodDisruptionBudget'), {code, facts: [file]});
		t.is(state.count('Pod'), 2);
		t.is(await verdictOf(archive), 'unknown');
	});
}

test('masks that bear on nothing leave the answer definite', async (t) => {
	const extra = String.raw`"ports": [{"containerPort": ***HIDDEN***}], "args": ["{\"a\": ***HIDDEN***}"],`;
	const files = changed(pods, (text) =>
		text
			.replaceAll('"image": "', `${extra}\n"image": "***HIDDEN***/`)
			.replaceAll(/"creationTimestamp": ".*"/gv, '"creationTimestamp": "***HIDDEN***"'),
	);
	const {state} = await read(folderOf(files));
	t.regex(state.get('Pod', `shop/${podName}`).spec.containers[0].image, /HIDDEN/v);
	t.is(await verdictOf(folderOf(files)), 'safe');
});

test('a bundle whose nodes are damaged says so', async (t) => {
	await t.throwsAsync(read(folderOf(changed(nodes, () => '{"items": [{"a'))), {code: 'nodes-unreadable'});
});

test('Karpenter’s pools are read among the custom resources', async (t) => {
	const pool = stored({apiVersion: 'karpenter.sh/v1', kind: 'NodePool', metadata: {name: 'spot'}, spec: {}});
	const file = `${resources}/custom-resources/nodepools.karpenter.sh.json`;
	const {state} = await read(folderOf({...troubleshoot(whole), [file]: JSON.stringify([pool])}));
	t.is(state.count('NodePool'), 1);
});

test('of Secrets only names come out, even of damaged files', async (t) => {
	const objects = [...whole, named('Secret', 'shop', 'key', {data: {password: 'hunter2'}})];
	for (const layout of [velero, mustGather]) {
		const files = layout(objects);
		const broken = Object.entries(files).map(([name, text]) => [name, text.replace(/"?hunter2/v, '*hunter2')]);
		const {state} = await read(folderOf(files));
		t.truthy(state.get('Secret', 'shop/key'));
		for (const each of [files, Object.fromEntries(broken)]) {
			t.notRegex([...snapshotLines(await open(folderOf(each)), say)].join(''), /hunter2/v);
		}
	}

	const inYaml = ['*hunter2', '!hunter2', '!hunter2!x'].map((value) => `kind: Secret\ndata:\n  a: ${value}\n`);
	for (const content of ['{"kind": "Secret", "data": {"a": hunter2}}', ...inYaml]) {
		const {text} = await t.throwsAsync(read(saved(content)));
		t.notRegex(say(text), /hunter2/v);
	}
});

const lookalike = `${JSON.stringify(stored(node('ghost')))}\n---\n==== END logs for container other of pod a/b ====\n{"cut": `;
const joined = (parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

for (const output of ['json', 'yaml']) {
	const printed = (log) => clusterInfo(whole, {output, log});
	const forms = {
		'logs that look like objects': () => joined(printed(lookalike)),
		'logs that are long and not text': () => joined(printed(Buffer.alloc(3_000_000, 255))),
		'its old last line': () => joined([...printed(''), 'Cluster info dumped to standard output\n']),
		gzip: () => gzipSync(joined(printed(lookalike))),
		'UTF-16 and CRLF': () => Buffer.from(`\u{FEFF}${printed(lookalike).join('').replaceAll('\n', '\r\n')}`, 'utf16le'),
	};
	for (const [title, write] of Object.entries(forms)) {
		test(`a cluster-info dump in ${output} opens with ${title}`, async (t) => {
			const loaded = await read(saved(write()));
			t.deepEqual(shown(loaded), expected);
			t.is(loaded.state.gaps.get('PodDisruptionBudget').code, 'dump-lacks-kind');
			t.false(loaded.state.gaps.has('Pod'));
		});
	}
}

test('a cluster-info dump of two namespaces lacks pods, and one that stops in a log is refused', async (t) => {
	const two = [...whole, named('Service', 'kube-system', 'dns')].filter(
		({metadata: {name, namespace = name}}) => !['kube-public', 'shop'].includes(namespace),
	);
	const {state} = await read(saved(joined(clusterInfo(two))));
	t.is(state.gaps.get('Pod').code, 'dump-some-namespaces');
	await t.throwsAsync(read(saved(joined(clusterInfo(whole).slice(0, -1)))), {code: 'logs-cut-short'});
});
