import path from 'node:path';
import {AccessError, ApiError, InputError, RefusalError} from '../../source/base/errors.ts';
import {linkBecomes, openLive} from '../support/live.js';
import {budget, deployment, namespace, pod} from '../support/manifests.js';
import {startProxy} from '../support/proxy.js';
import {realTest} from '../support/real-test.js';
import {waitFor} from '../support/wait-for.js';

const nodeA = {kind: 'Node', name: 'node-a'};
const cordon = {spec: {unschedulable: true}};
const writes = /^(?!GET)/v;
const always = Number.POSITIVE_INFINITY;
const configMap = (metadata) => ({apiVersion: 'v1', kind: 'ConfigMap', metadata, data: {a: 'b'}});
const versioned = (live, patch) => ({
	...patch,
	metadata: {resourceVersion: live.state.get('Node', 'node-a').resourceVersion},
});

async function prepare(t, cluster, options) {
	await cluster.apply(pod('solo'));
	await cluster.waitForPods(1);
	const proxy = await startProxy(t, cluster);
	const live = await openLive(t, proxy, options);
	return {proxy, live, solo: live.state.get('Pod', 'default/solo')};
}

realTest('the state shows each write by the time it resolves', {stopDelay: 30_000}, async (t, cluster) => {
	const {live, solo} = await prepare(t, cluster);
	await live.patch(nodeA, cordon);
	t.true(live.state.get('Node', 'node-a').isCordoned);
	await live.patch(nodeA, cordon);
	const {metadata} = await live.fetch(nodeA);
	t.true(metadata.managedFields.some(({manager}) => manager === 'kubedrill'));

	await live.create(namespace('drill'));
	t.truthy(live.state.get('Namespace', 'drill'));
	const web = {kind: 'Deployment', namespace: 'default', name: 'web'};
	await live.create(deployment('web', {replicas: 1}));
	await live.replace(deployment('web', {replicas: 2}));
	t.is(live.state.get('Deployment', 'default/web').spec.replicas, 2);
	await live.delete(web);
	t.is(live.state.get('Deployment', 'default/web'), undefined);
	await live.evict(solo);
	t.is(live.state.get('Pod', solo.key).disruption.reason, 'EvictionByEvictionAPI');
	t.truthy(live.state.get('Pod', solo.key).deletesAt);
	t.false(live.links.some(({status}) => status === 'stale'));
});

realTest('a dry run changes nothing', async (t, cluster) => {
	const {live, solo} = await prepare(t, cluster);
	const isDryRun = true;
	await live.patch(nodeA, cordon, {isDryRun});
	await live.create(pod('other'), {isDryRun});
	await live.evict(solo, {isDryRun});
	await live.delete(solo, {isDryRun});
	const [pods, node] = [await cluster.list('Pod'), await cluster.get('Node', 'node-a')];
	t.deepEqual(
		pods.map(({metadata}) => [metadata.name, metadata.deletionTimestamp]),
		[['solo', undefined]],
	);
	t.falsy(node.spec.unschedulable);
});

realTest('refusals carry the status, and a budget is asked only once', async (t, cluster) => {
	const {proxy, live, solo} = await prepare(t, cluster);
	const statusOf = async (write) => {
		const error = await t.throwsAsync(write, {instanceOf: ApiError});
		return error.status;
	};

	t.is(await statusOf(live.patch(nodeA, {...cordon, metadata: {resourceVersion: '1'}})), 409);
	t.is(await statusOf(live.patch({kind: 'Node', name: 'gone'}, cordon)), 404);
	t.is(await statusOf(live.create(pod('solo'))), 409);
	t.is(await statusOf(live.delete({...solo, uid: 'another'})), 409);

	await live.create(budget('solo', {minAvailable: 1}));
	await live.until(() => live.state.all('PodDisruptionBudget')[0].status.currentHealthy === 1);
	const {status, details} = await t.throwsAsync(live.evict(solo));
	t.is(status, 429);
	t.is(details.causes[0].reason, 'DisruptionBudget');
	t.is(proxy.requests(/eviction/v).length, 1);
});

realTest('any namespaced kind can be created, but no unknown or cluster-wide one', async (t, cluster) => {
	const live = await openLive(t, cluster);
	await live.create(configMap({name: 'settings'}));
	t.like(await cluster.get('ConfigMap', 'settings'), {data: {a: 'b'}});
	const create = (apiVersion, kind) => live.create({apiVersion, kind, metadata: {name: 'x'}});
	await t.throwsAsync(create('rbac.authorization.k8s.io/v1', 'ClusterRole'), {
		instanceOf: InputError,
		code: 'kind-not-namespaced',
	});
	await t.throwsAsync(create('example.com/v1', 'Service'), {instanceOf: InputError, code: 'kind-not-served'});
});

realTest('events come oldest first, and usage needs the metrics API', async (t, cluster) => {
	const {proxy, live, solo} = await prepare(t, cluster);
	const involvedObject = {kind: 'Pod', namespace: 'default', name: 'solo'};
	const old = {reason: 'Old', lastTimestamp: '2020-01-01T00:00:00Z'};
	await cluster.create({apiVersion: 'v1', kind: 'Event', metadata: {name: 'z'}, involvedObject, ...old});
	await waitFor(async () => {
		const events = await live.events(solo);
		return events.at(-1).reason === 'Scheduled';
	});
	t.like(await live.events(solo), [{reason: 'Old', at: Date.parse(old.lastTimestamp)}]);

	t.is(await live.usage(solo), undefined);
	const containers = [{usage: {cpu: '1500000n', memory: '2Ki'}}, {usage: {cpu: '3m', memory: '1Ki'}}];
	proxy.intercept(/metrics.k8s.io\/v1beta1\/namespaces\/default\/pods\/solo$/v, ({response}) =>
		response.end(JSON.stringify({containers})),
	);
	t.deepEqual(await live.usage(solo), {cpu: 5, memory: 3072});
});

realTest('read-only sends nothing but GET', async (t, cluster) => {
	const {proxy, live, solo} = await prepare(t, cluster, {isReadonly: true});
	const attempts = [
		() => live.patch(nodeA, cordon),
		() => live.create(pod('other'), {isDryRun: true}),
		() => live.replace(pod('solo')),
		() => live.delete(solo),
		() => live.evict(solo),
		() => live.setPower('node-a', false),
	];
	for (const attempt of attempts) {
		await t.throwsAsync(attempt, {instanceOf: RefusalError});
	}

	const rights = [{verb: 'patch', kind: 'Node'}];
	t.deepEqual(await live.missingRights(rights), rights);
	t.deepEqual(proxy.requests(writes), []);
});

const guardedWrites = [
	['a patch with a resource version', ({live}) => live.patch(nodeA, versioned(live, cordon))],
	['a named creation', ({live}) => live.create(pod('other', {labels: {run: '1'}}))],
	['a creation of an unwatched kind', ({live}) => live.create(configMap({name: `map-${Date.now()}`}))],
	['a deletion by UID', ({live, solo}) => live.delete(solo)],
	['an eviction', ({live, solo}) => live.evict(solo)],
];

for (const [title, write] of guardedWrites) {
	realTest(`${title} is not repeated if only its reply was lost`, async (t, cluster) => {
		const setting = await prepare(t, cluster);
		setting.proxy.intercept(writes, (exchange) => exchange.loseReply());
		await write(setting);
		t.is(setting.proxy.requests(writes).length, 1);
	});

	realTest(`${title} is repeated if it never arrived`, async (t, cluster) => {
		const setting = await prepare(t, cluster);
		setting.proxy.intercept(writes, (exchange) => exchange.loseRequest());
		await write(setting);
		t.is(setting.proxy.requests(writes).length, 2);
	});
}

realTest('a first copy that lands just before its repeat is a success', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	proxy.intercept(writes, (exchange) => exchange.answer(504, 'Timeout'));
	proxy.intercept(writes, async (exchange) => {
		await proxy.requests(writes)[0].send();
		await exchange.forward();
	});
	await live.patch(nodeA, versioned(live, cordon));
	t.true(live.state.get('Node', 'node-a').isCordoned);
});

realTest('a lost patch that someone else overtakes is a conflict', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	proxy.intercept(writes, async (exchange) => {
		await cluster.patch('Node', 'node-a', {metadata: {labels: {theirs: 'yes'}}});
		exchange.loseRequest();
	});
	t.like(await t.throwsAsync(live.patch(nodeA, versioned(live, cordon))), {status: 409});
});

realTest('a lost creation does not claim an object that was already there', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	proxy.intercept(writes, (exchange) => exchange.loseReply());
	t.like(await t.throwsAsync(live.create(pod('solo'))), {status: 409});
});

realTest('a lost write that cannot be checked or safely repeated has an unknown outcome', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	const unknown = {instanceOf: AccessError, code: 'write-outcome-unknown'};
	proxy.intercept(/^POST/v, (exchange) => exchange.loseReply());
	await t.throwsAsync(live.create(configMap({generateName: 'map-'})), unknown);
	proxy.intercept(/^PATCH/v, (exchange) => exchange.loseRequest());
	await t.throwsAsync(live.patch(nodeA, cordon), unknown);
	t.is(proxy.requests(writes).length, 2);
});

realTest('a throttled write is sent again after Retry-After', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	proxy.intercept(writes, (exchange) => exchange.answer(429, 'Too many requests', {'retry-after': '1'}));
	await live.patch(nodeA, cordon);
	const [first, second] = proxy.requests(writes);
	t.true(second.at - first.at >= 990);
});

realTest('a write that is under way is seen through, though its signal aborts', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	const controller = new AbortController();
	proxy.intercept(writes, async (exchange) => {
		controller.abort(new Error('Cancelled'));
		await exchange.forward();
	});
	await live.patch(nodeA, cordon, controller);
	t.true(live.state.get('Node', 'node-a').isCordoned);
	await t.throwsAsync(live.patch(nodeA, cordon, controller), {message: 'Cancelled'});
	t.is(proxy.requests(writes).length, 1);
});

async function makeStale({proxy, live}) {
	const rule = proxy.intercept(/nodes\?watch/v, (exchange) => exchange.loseRequest(), always);
	proxy.drop();
	await linkBecomes(live, 'stale');
	return rule;
}

realTest('a write waits while the link is stale', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	const rule = await makeStale({proxy, live});
	let linkAtWrite;
	proxy.intercept(writes, async (exchange) => {
		linkAtWrite = live.link.status;
		await exchange.forward();
	});
	const write = live.patch(nodeA, cordon);
	rule.left = 0;
	await write;
	t.is(linkAtWrite, 'current');
});

realTest('a write fails unsent if the link stays stale', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster, {timing: {hold: 300, lag: 600}});
	await makeStale({proxy, live});
	await t.throwsAsync(live.patch(nodeA, cordon), {instanceOf: AccessError, code: 'write-unsent'});
	t.deepEqual(proxy.requests(writes), []);
});

realTest('a write that the watch fails to show exposes the stall', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster, {timing: {lag: 1000, watch: 600_000}});
	const watch = await waitFor(() => proxy.open(/v1\/nodes\?watch/v)[0]);
	watch.stall();
	await live.patch(nodeA, cordon);
	t.true(live.state.get('Node', 'node-a').isCordoned);
	t.true(live.links.some(({status}) => status === 'stale'));
});

const nodeRead = /^GET \/api\/v1\/nodes\/node-a/v;
const throttle = (exchange) => exchange.answer(429, 'Too many requests', {'retry-after': '0.01'});

realTest('the flags that reach the cluster name its file and its context', async (t, cluster) => {
	const live = await openLive(t, {kubeconfig: path.relative('.', cluster.kubeconfig)});
	t.deepEqual(live.identity.flags, ['--kubeconfig', cluster.kubeconfig, '--context', cluster.context]);
});

realTest('reads ride out gateways, hiccups and throttling', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	for (const pattern of [nodeRead, /accessreviews/v, /^GET \/api\/v1$/v]) {
		proxy.intercept(pattern, (exchange) => exchange.answer(502));
		proxy.intercept(pattern, (exchange) => exchange.answer(500));
		proxy.intercept(pattern, (exchange) => exchange.loseRequest());
		proxy.intercept(pattern, throttle);
	}

	t.like(await live.fetch(nodeA), {kind: 'Node'});
	t.deepEqual(await live.missingRights([{verb: 'patch', kind: 'Node'}]), []);
	await live.create(configMap({name: 'discovered'}));
});

realTest('a read and a write outlast a restart of the server', async (t, cluster) => {
	const live = await openLive(t, cluster, {timing: {hold: 240_000}});
	await cluster.stopApiServer();
	await Promise.all([live.fetch(nodeA), live.patch(nodeA, cordon), cluster.startApiServer()]);
	t.true(live.state.get('Node', 'node-a').isCordoned);
});

realTest('in an outage a refusal is not believed, and a read ends with its signal', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster, {timing: {hold: 300, lag: 600}});
	await makeStale({proxy, live});
	proxy.intercept(nodeRead, (exchange) => exchange.answer(403), always);
	proxy.intercept(/leases/v, (exchange) => exchange.answer(404), always);
	await t.throwsAsync(live.fetch(nodeA), {instanceOf: AccessError});
	await t.throwsAsync(live.heartbeat('node-a'), {instanceOf: AccessError});
	await t.throwsAsync(live.fetch(nodeA, {signal: AbortSignal.timeout(50)}), {any: true, name: 'TimeoutError'});
});

realTest('a heartbeat is the renewal of a Lease, if there is one to be read', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	const renewTime = '2030-01-02T03:04:05.678000Z';
	const metadata = {name: 'leased', namespace: 'kube-node-lease'};
	await cluster.create({apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata, spec: {renewTime}});
	t.is(await live.heartbeat('leased'), Date.parse(renewTime));
	t.is(await live.heartbeat('other'), undefined);
	proxy.intercept(/leases/v, (exchange) => exchange.answer(403));
	t.is(await live.heartbeat('leased'), undefined);
});

realTest('a conditional write survives one 500, before or after it lands, but not two', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	async function setCordon(unschedulable) {
		await live.patch(nodeA, versioned(live, {spec: {unschedulable}}));
		// The controller's taint would overtake the next write.
		await live.until(() => live.state.get('Node', 'node-a').taints.length === Number(unschedulable));
	}

	proxy.intercept(writes, (exchange) => exchange.answer(500));
	await setCordon(true);
	proxy.intercept(writes, async (exchange) => {
		await exchange.send();
		exchange.answer(500);
	});
	await setCordon(false);
	t.is(proxy.requests(writes).length, 3);
	proxy.intercept(writes, (exchange) => exchange.answer(500), 2);
	t.like(await t.throwsAsync(setCordon(true)), {status: 500});
});

realTest('a throttled write is retried ten times at least, and a webhook’s 429 never', async (t, cluster) => {
	const {proxy, live, solo} = await prepare(t, cluster, {timing: {throttle: 0}});
	proxy.intercept(/^PATCH/v, throttle, always);
	t.like(await t.throwsAsync(live.patch(nodeA, cordon)), {status: 429, code: 'still-throttled'});
	t.is(proxy.requests(/^PATCH/v).length, 11);
	proxy.intercept(/eviction/v, (exchange) => exchange.answer(429, 'admission webhook "x" denied the request'));
	t.like(await t.throwsAsync(live.evict(solo)), {status: 429, code: undefined});
});

realTest('the link is current again soon after a long outage behind a gateway', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster);
	const watches = () => proxy.requests(/v1\/nodes\?watch/v);
	const rule = proxy.intercept(/v1\/nodes\?watch/v, (exchange) => exchange.answer(503), always);
	proxy.drop();
	await waitFor(() => watches().length >= 9, 'many attempts');
	rule.left = 0;
	await linkBecomes(live, 'current');
	const [refused, served] = watches().slice(8);
	t.true(served.at - refused.at < 8000);
});
