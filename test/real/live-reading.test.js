import pMap from 'p-map';
import {connect} from '../../source/live/index.ts';
import {assertEqualsFreshList, base64, kubeconfigWith, linkBecomes, openLive} from '../support/live.js';
import {budget, deployment, pod} from '../support/manifests.js';
import {startProxy} from '../support/proxy.js';
import {realTest} from '../support/real-test.js';
import {waitFor} from '../support/wait-for.js';

const podWatch = /^GET \/api\/v1\/pods\?watch/v;
const podList = /^GET \/api\/v1\/pods\?limit/v;
const always = Number.POSITIVE_INFINITY;

// No scheduler takes these, so they change only when a test changes them.
const idlePod = (name, options) => pod(name, {schedulerName: 'none', ...options});

const podChanges = (live) =>
	live.changes
		.filter(({before, after}) => (before ?? after).kind === 'Pod')
		.map(({before, after}) => `${before ? '-' : ''}${after ? '+' : ''}${(before ?? after).name}`);

async function watchOf(proxy) {
	return waitFor(() => proxy.open(podWatch).at(-1), 'the watch of pods');
}

async function prepare(t, cluster, {protocol, timing} = {}) {
	await cluster.apply(['kept', 'changed', 'deleted', 'recreated'].map((name) => idlePod(name)));
	const proxy = await startProxy(t, cluster, {protocol});
	const live = await openLive(t, proxy, {timing});
	return {proxy, live, watch: await watchOf(proxy)};
}

async function changeBehindItsBack(cluster) {
	await cluster.patch('Pod', 'changed', {metadata: {labels: {mark: 'new'}}});
	await cluster.remove('Pod', 'deleted');
	await cluster.remove('Pod', 'recreated');
	await cluster.apply(idlePod('recreated'), idlePod('added'));
}

/** At the very moment that the link is current again, the differences have all been announced. */
async function assertCaughtUp(t, live, cluster) {
	await waitFor(() => live.links.some(({status}) => status === 'stale'), 'the link to have been stale');
	const announced = await live.until(() => live.link.status === 'current' && podChanges(live));
	// A watch also shows a pod being marked for deletion, which a second listing cannot.
	const net = announced.filter((change) => !['-+deleted', '-+recreated'].includes(change));
	t.deepEqual(net.toSorted(), ['+added', '+recreated', '-+changed', '-deleted', '-recreated']);
	await assertEqualsFreshList(t, live, cluster);
}

realTest('the first listing is not announced, and what follows is, without listing again', async (t, cluster) => {
	await cluster.apply(idlePod('early'));
	const proxy = await startProxy(t, cluster);
	const live = await openLive(t, proxy, {timing: {watch: 1000}});
	t.truthy(live.state.get('Pod', 'default/early'));
	t.deepEqual(podChanges(live), []);

	await cluster.apply(deployment('web', {replicas: 2}), budget('web', {minAvailable: 1}));
	await waitFor(() => proxy.requests(podWatch).length > 2, 'the watch to be renewed twice');
	await assertEqualsFreshList(t, live, cluster);
	t.is(podChanges(live).filter((change) => change.startsWith('+web')).length, 2);
	t.is(proxy.requests(podList).length, 1);
	t.false(live.links.some(({status}) => status === 'stale'));
});

realTest('a wait ends at its deadline, and with its signal', async (t, cluster) => {
	const live = await openLive(t, cluster);
	t.is(await live.until(() => false, {deadline: live.now() + 10}), undefined);
	const signal = AbortSignal.timeout(10);
	await t.throwsAsync(
		live.until(() => false, {deadline: Number.POSITIVE_INFINITY, signal}),
		{any: true, name: 'TimeoutError'},
	);
});

for (const protocol of ['http2', 'http1']) {
	realTest(`a dropped connection is stale until its backlog is in (${protocol})`, async (t, cluster) => {
		const {proxy, live, watch} = await prepare(t, cluster, {protocol});
		watch.stall();
		await changeBehindItsBack(cluster);
		proxy.drop();
		await assertCaughtUp(t, live, cluster);
		t.is(proxy.requests(podList).length, 1);
	});

	realTest(`one watch that stalls on a healthy connection is found out (${protocol})`, async (t, cluster) => {
		const {proxy, live} = await prepare(t, cluster, {protocol, timing: {watch: 1000, lag: 1500}});
		const rule = proxy.intercept(podWatch, ({response}) => response.writeHead(200).flushHeaders(), always);
		await waitFor(() => proxy.open(podWatch).length === 0, 'the last good watch to end');
		await changeBehindItsBack(cluster);
		await linkBecomes(live, 'stale');
		rule.left = 0;
		await assertCaughtUp(t, live, cluster);
	});
}

realTest('a network that goes silent is stale since it was last heard', async (t, cluster) => {
	const {proxy, live} = await prepare(t, cluster, {timing: {ping: 300, connect: 1000, watch: 600_000}});
	proxy.freeze();
	const frozenAt = Date.now();
	await changeBehindItsBack(cluster);
	const {since, reason} = await linkBecomes(live, 'stale');
	t.true(since <= frozenAt + 50);
	t.is(reason.facts[1].code, 'link-silent');
	proxy.thaw();
	await assertCaughtUp(t, live, cluster);
});

const inStream = (code) => (exchange) =>
	exchange.response.writeHead(200).end(`${JSON.stringify({type: 'ERROR', object: {kind: 'Status', code}})}\n`);

const refusals = [
	['410 Gone', (exchange) => exchange.answer(410, 'too old resource version'), 2],
	['a 410 in the stream', inStream(410), 2],
	['a 500 in the stream', inStream(500), 2],
	['half a line', ({response}) => response.writeHead(200).end('{"type":"ADD'), 1],
	['a line that is not JSON', ({response}) => response.writeHead(200).end('<html>\n'), 1],
	['a 503 from a gateway', (exchange) => exchange.answer(503), 1],
];

for (const [title, refuse, listings] of refusals) {
	realTest(`a watch recovers from ${title}`, async (t, cluster) => {
		const {proxy, live, watch} = await prepare(t, cluster);
		watch.stall();
		await changeBehindItsBack(cluster);
		proxy.intercept(podWatch, refuse);
		watch.response.end();
		await assertCaughtUp(t, live, cluster);
		t.is(proxy.requests(podList).length, listings);
	});
}

realTest('429 is retried no sooner than Retry-After', async (t, cluster) => {
	const {proxy, live, watch} = await prepare(t, cluster);
	watch.stall();
	await changeBehindItsBack(cluster);
	proxy.intercept(podWatch, (exchange) => exchange.answer(429, 'Too many requests', {'retry-after': '1'}));
	watch.response.end();
	await assertCaughtUp(t, live, cluster);
	const [, refused, retried] = proxy.requests(podWatch);
	t.true(retried.at - refused.at >= 990);
	t.true(live.links.some(({reason}) => reason?.facts.includes('Too many requests')));
});

realTest('pages: progress, compression, and a listing that starts again when its token expires', async (t, cluster) => {
	await cluster.stopComponent('kube-controller-manager');
	const names = Array.from({length: 1100}, (_, index) => `pod-${String(index).padStart(4, '0')}`);
	await pMap(names, (name) => cluster.create(idlePod(name)), {concurrency: 8});

	const proxy = await startProxy(t, cluster);
	proxy.intercept(podList, (exchange) => exchange.answer(429, 'Too many requests', {'retry-after': '1'}));
	proxy.intercept(/continue=/v, async (exchange) => {
		await cluster.remove('Pod', 'pod-0000');
		exchange.answer(410, 'The provided continue parameter is too old');
	});
	const live = await openLive(t, proxy);
	t.is(live.state.count('Pod'), 1099);
	t.deepEqual(podChanges(live), []);
	t.true(live.links.some(({pending, expectedPods}) => pending?.includes('Pod') && expectedPods === 1100));
	await assertEqualsFreshList(t, live, cluster);
	t.true(proxy.requests(podList).every(({headers}) => headers['accept-encoding'] === 'gzip'));

	const server = {server: proxy.server, 'certificate-authority-data': base64(cluster.ca), 'disable-compression': true};
	const plain = await openLive(t, {kubeconfig: kubeconfigWith(server, {token: cluster.token})});
	await assertEqualsFreshList(t, plain, cluster);
	t.is(proxy.requests(podList).at(-1).headers['accept-encoding'], undefined);
});

realTest('a change between a brief reading and its watch is not missed', async (t, cluster) => {
	const live = await connect({kubeconfig: cluster.kubeconfig});
	t.teardown(() => live.close());
	await live.loaded('brief');
	await cluster.create(idlePod('between'));
	t.true(await live.until(() => live.state.count('Pod') === 1, {deadline: Date.now() + 60_000}));
});

realTest('a restart of the API server is stale while it lasts', async (t, cluster) => {
	await cluster.apply(deployment('web', {replicas: 2}));
	const live = await openLive(t, cluster);
	await cluster.stopApiServer();
	const {since} = await linkBecomes(live, 'stale');
	await waitFor(() => live.link.reason.facts[1].code === 'link-refused');
	t.is(live.link.since, since);

	await cluster.startApiServer();
	await cluster.apply(idlePod('added'));
	await assertEqualsFreshList(t, live, cluster);
	t.true(podChanges(live).includes('+added'));
});
