import {text} from 'node:stream/consumers';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {connect} from '../../source/live/index.ts';
import {kubedrill} from '../support/cli.js';
import {saved} from '../support/files.js';
import {openLive} from '../support/live.js';
import {namespace, pod} from '../support/manifests.js';
import {startProxy} from '../support/proxy.js';
import {realTest} from '../support/real-test.js';

const contents = /hunter2|aHVudGVyMg/v;
const always = Number.POSITIVE_INFINITY;
const nameOnly = /\/(secrets|configmaps)(?!\/cluster-autoscaler-status)/v;

/** As `kubectl apply` leaves it, with a copy of its contents in its metadata. */
const applied = (kind, name) => ({
	apiVersion: 'v1',
	kind,
	metadata: {name, namespace: 'shop', annotations: {'kubectl.kubernetes.io/last-applied-configuration': 'hunter2'}},
	[kind === 'Secret' ? 'stringData' : 'data']: {password: 'hunter2'},
});

function needing(name, references) {
	const envFrom = references.flatMap((each) => [{secretRef: {name: each}}, {configMapRef: {name: each}}]);
	return pod(name, {namespace: 'shop', containers: [{name: 'main', image: 'pause', envFrom}]});
}

async function populate(cluster) {
	const many = Array.from({length: 60}, (_, index) => `gone-${index}`);
	await cluster.apply(namespace('shop'));
	const objects = ['Secret', 'ConfigMap'].flatMap((kind) =>
		['one', 'two', 'unused'].map((name) => applied(kind, name)),
	);
	await cluster.apply(...objects, needing('few', ['one', 'gone']), needing('many', ['two', ...many]));
}

realTest('only the names that pods need are asked for, and no reply holds their contents', async (t, cluster) => {
	await populate(cluster);
	const proxy = await startProxy(t, cluster);
	const replies = [];
	const relay = async (exchange) => {
		const reply = await exchange.send();
		const body = await text(reply);
		replies.push(body);
		exchange.response.writeHead(reply.statusCode, {'content-type': 'application/json'}).end(body);
	};

	proxy.intercept(nameOnly, relay, always);
	const live = await openLive(t, proxy);
	const {state} = live;
	const lookUp = (name) => live.lookUpReferences([state.get('Pod', `shop/${name}`)]);
	t.is(replies.length, 0);
	t.false(state.lacks('Secret', 'shop/gone'));
	t.true(state.lacks('ServiceAccount', 'shop/gone'));

	await Promise.all([lookUp('few'), lookUp('few')]);
	t.is(replies.length, 4);
	t.false(state.lacks('Secret', 'shop/gone-7'));
	await lookUp('many');
	t.is(replies.length, 6);

	const {stdout} = await kubedrill(['snapshot', '-'], {env: proxy.env});
	const snapshot = await readClusterFiles([saved(stdout)]);
	for (const each of [state, snapshot.state]) {
		for (const kind of ['Secret', 'ConfigMap']) {
			t.deepEqual(
				each
					.all(kind)
					.map(({name}) => name)
					.toSorted(),
				['one', 'two'],
			);
			const lacking = ['one', 'two', 'unused', 'gone', 'gone-7'].filter((name) => each.lacks(kind, `shop/${name}`));
			t.deepEqual(lacking, ['gone', 'gone-7']);
		}
	}

	t.notRegex(replies.join('') + stdout, contents);
});

realTest('a name is asked about again after a while, and the autoscaler’s status with it', async (t, cluster) => {
	await populate(cluster);
	const live = await openLive(t, cluster, {timing: {names: 0}});
	const pods = [live.state.get('Pod', 'shop/few')];
	await live.lookUpReferences(pods);
	const metadata = {namespace: 'kube-system', name: 'cluster-autoscaler-status'};
	const data = {status: 'nodeGroups: [{name: general, health: {status: Healthy, maxSize: 5}}]'};
	await cluster.apply(applied('Secret', 'gone'), {apiVersion: 'v1', kind: 'ConfigMap', metadata, data});
	await cluster.remove('Secret', 'shop/one');
	await live.lookUpReferences(pods);
	await cluster.remove('ConfigMap', 'kube-system/cluster-autoscaler-status');
	t.deepEqual(
		['one', 'gone'].map((name) => live.state.lacks('Secret', `shop/${name}`)),
		[true, false],
	);
	t.like(live.state.get('ConfigMap', 'kube-system/cluster-autoscaler-status').nodeGroups, [
		{name: 'general', maxSize: 5},
	]);
});

realTest('an account with the first role gets its answer, and one line on what was not checked', async (t, cluster) => {
	await populate(cluster);
	const resources = [
		'pods',
		'nodes',
		'namespaces',
		'services',
		'replicationcontrollers',
		'limitranges',
		'resourcequotas',
		'persistentvolumeclaims',
		'persistentvolumes',
		'csinodes',
	];
	const verbs = ['get', 'list', 'watch'];
	const user = await cluster.addUser('veteran', {
		rules: [
			{apiGroups: ['', 'storage.k8s.io'], resources, verbs},
			{apiGroups: ['apps', 'batch', 'policy', 'scheduling.k8s.io'], resources: ['*'], verbs},
		],
	});
	const live = await openLive(t, user);
	await live.lookUpReferences(live.state.all('Pod'));
	t.like(live.state.gaps.get('Secret'), {code: 'gap-may-not-list'});
	t.false(live.state.gaps.has('NodePool'));
	t.false(live.state.lacks('Secret', 'shop/gone') || live.state.lacks('ServiceAccount', 'shop/gone'));

	const {stdout, stderr} = await kubedrill(['forecast', 'taint', 'node-a', 'a=b:NoSchedule', '-o', 'json'], {
		env: user.env,
	});
	t.like(JSON.parse(stdout), {verdict: 'safe'});
	t.regex(stderr, /^Not checked .{1,100}\n$/v);
});

realTest(
	'the newer kinds load last, and one that is not served or fails costs no more than itself',
	async (t, cluster) => {
		const proxy = await startProxy(t, cluster);
		proxy.intercept(/runtimeclasses/v, (exchange) => exchange.answer(500, 'Broken'), always);
		const live = await connect({kubeconfig: proxy.kubeconfig});
		t.teardown(() => live.close());
		await live.loaded('brief');
		t.is(live.link.status, 'current');
		t.deepEqual(proxy.requests(/serviceaccounts|nodepools|configmaps/v), []);
		await live.loaded();
		t.deepEqual(live.link, {status: 'current'});
		t.deepEqual([...live.state.gaps], [['RuntimeClass', 'Broken']]);
		t.is(proxy.requests(/nodepools/v).length, 1);
	},
);
