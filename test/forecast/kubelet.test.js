import test from 'ava';
import {toApiObject} from '../../source/api/read/index.ts';
import {describeTrouble, troubleOf} from '../../source/api/trouble.ts';
import {audit} from '../../source/audit/audit.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {perform} from '../../source/operations/perform.ts';
import {newRun} from '../../source/operations/run.ts';
import {progressLine} from '../../source/report/change.ts';
import {Timeline} from '../../source/state/timeline.ts';
import {say} from '../../source/words/say.ts';
import {antiAffinity, budget, deployment, pod} from '../support/manifests.js';
import {readObject} from '../support/records.js';
import {captured, podsOf} from '../support/simulated.js';
import {act, apply, clusterOf, drain, nodes, withPods} from './_cluster.js';

const showing = (state) => ({annotations: {'kubedrill.dev/state': state}});
const waiting = (reason, message) => ({state: {waiting: {reason, message}}});
const ended = (reason, exitCode) => ({terminated: {reason, exitCode}});
const running = {state: {running: {}}, ready: true};
const initializing = waiting('PodInitializing');

function podWith({setup = {state: ended('Completed', 0)}, proxy = running, app = running, log = running, ...status}) {
	const object = pod('web', {
		nodeName: 'a',
		initContainers: [{name: 'setup'}, {name: 'proxy', restartPolicy: 'Always'}],
		containers: [{name: 'app'}, {name: 'log', image: 'log:2'}],
	});
	const named = (statuses) => Object.entries(statuses).map(([name, rest]) => ({name, ...rest}));
	const statuses = {initContainerStatuses: named({setup, proxy}), containerStatuses: named({app, log})};
	return readObject({...object, status: {phase: 'Running', ...statuses, ...status}});
}

const crashing = {...waiting('CrashLoopBackOff'), lastState: ended('Error', 2), restartCount: 4};

for (const [status, expected] of [
	[{app: waiting('ContainerCreating'), log: waiting('ErrImagePull')}, /pull .+ErrImagePull.+ log needs log:2/],
	[{log: waiting('InvalidImageName')}, /pull .+InvalidImageName/],
	[{app: waiting('CreateContainerConfigError', 'secret "db" not found')}, /ConfigError\): secret "db" not found/],
	[{app: waiting('RunContainerError', 'exec: "--password=1"')}, /container app \(RunContainerError\)$/],
	[{setup: crashing, app: initializing}, /Init:CrashLoopBackOff.+init container setup exited with code 2, 4 restarts/],
	[{setup: {state: ended('Error', 1)}, app: initializing}, /Init:Error/],
	[{proxy: crashing}, /sidecar proxy/],
	[{log: {state: ended('OOMKilled', 137)}}, /stopped \(OOMKilled\): container log/],
	[{app: {state: ended('Completed', 0)}}, /app exited with code 0/],
	[{app: {state: {running: {}}, lastState: ended('OOMKilled', 137), restartCount: 1}}, /restarting \(OOMKilled/],
	[{phase: 'Failed', reason: 'TopologyAffinityError'}, /rejected .+TopologyAffinityError/],
	[{phase: 'Failed', reason: 'Evicted', message: 'Pod was rejected: DiskPressure. '}, /rejected .+: DiskPressure$/],
	[{phase: 'Failed', reason: 'Evicted', message: 'The node was low on memory.'}, /evicted by the kubelet/],
]) {
	test(`a kubelet's status reads as ${expected.source}, from a snapshot too`, (t) => {
		const record = podWith(status);
		t.regex(say(describeTrouble(record, troubleOf(record)), 'en'), expected);
		t.deepEqual(readObject(toApiObject(record)), record);
	});
}

test('a pod that is starting, or back from a reboot, is in no trouble', (t) => {
	const rebooted = {state: {running: {}}, lastState: ended('Unknown', 255), restartCount: 1};
	t.is(troubleOf(podWith({app: initializing})), undefined);
	t.is(troubleOf(podWith({app: rebooted})), undefined);
});

const web = (replicas, options) => deployment('web', {replicas, ...antiAffinity('web'), ...options});
const guarded = async () => clusterOf(nodes('a b'), [web(2), budget('web', {minAvailable: 1})], nodes('c'));

async function stage(cluster, {kind, namespace, name}, state) {
	await act(cluster, {type: 'patch', target: {kind, namespace, name}, patch: {metadata: showing(state)}});
}

async function logOf(cluster, action) {
	const lines = [];
	const report = (progress) => lines.push(progressLine(progress));
	await perform(action, {cluster, run: newRun('test', cluster.now()), report});
	return lines.join('\n');
}

function timelineOf(cluster) {
	const timeline = new Timeline();
	cluster.subscribe((change) => timeline.apply(change, cluster.state));
	return timeline;
}

for (const state of ['ImagePullBackOff', 'CreateContainerConfigError', 'Init:CrashLoopBackOff', 'OOMKilled']) {
	test(`a budget that ${state} keeps shut names the pod, and no fix adds replicas`, async (t) => {
		const original = await guarded();
		const [sick] = original.state.podsOn('b');
		await stage(original, sick, state);
		const cluster = captured(original, (record) => ({...record, annotations: {}}));
		const naming = new RegExp(`${sick.key} on b .+${state}`);
		const {risks} = await forecast(cluster, [drain('a')]);
		t.like(risks, [{cause: 'unready-pods'}]);
		t.regex(say(risks[0].text, 'en'), naming);
		t.regex(await logOf(cluster.fork(), drain('a')), naming);

		const {pods, times} = await forecast(cluster, [drain('b')]);
		t.regex(say(pods[0].reason, 'en'), new RegExp(`its replacement .+${state}`));
		t.false(times.some(({code}) => code.startsWith('start-')));
		const {findings} = await audit(cluster);
		t.false(findings.some(({fixes}) => fixes.some(({actions}) => actions.some(({type}) => type === 'scale'))));
	});
}

test('a pod that is ready between two crashes does not open its budget', async (t) => {
	const cluster = await guarded();
	const now = cluster.now();
	const fault = {container: 'main', exitCode: 1, startedAt: now - 60_000, finishedAt: now - 50_000};
	const verdictAfter = async (up) => {
		const copy = withPods(cluster, cluster.state.podsOn('b'), {fault, restarts: 5, readinessChangedAt: now - up});
		const {verdict} = await forecast(copy, [drain('a')]);
		return verdict;
	};

	t.deepEqual([await verdictAfter(2000), await verdictAfter(40_000)], ['blocked', 'safe']);
});

test('a crash loop is known at every point of its round', (t) => {
	const now = Date.parse('2026-01-01T00:01:00Z');
	const terminated = {
		reason: 'Error',
		exitCode: 1,
		startedAt: '2026-01-01T00:00:00Z',
		finishedAt: '2026-01-01T00:00:05Z',
	};
	const conditions = [{type: 'Ready', status: 'True', lastTransitionTime: '2026-01-01T00:00:58Z'}];
	const stopped = podWith({app: {state: {terminated}, restartCount: 3}});
	const up = podWith({app: {...running, lastState: {terminated}, restartCount: 3}, conditions});
	t.deepEqual(
		[troubleOf(stopped).kind, troubleOf(up, now).kind, troubleOf(up, now + 60_000)],
		['crash', 'crash', undefined],
	);
});

test('a move is open again when its replacement crashes, and each state is told once', async (t) => {
	const cluster = await guarded();
	const timeline = timelineOf(cluster);
	await act(cluster, drain('a'));
	t.truthy(timeline.moves[0].readyAt);
	await stage(cluster, timeline.moves[0].replacement, 'CrashLoopBackOff');
	await cluster.until(() => timeline.moves[0].replacement.restarts === 3, {deadline: cluster.now() + 600_000});
	t.like(timeline.moves, [{readyAt: undefined, replacement: {restarts: 3}}]);
	t.is(timeline.entries.filter(({verb}) => verb === 'failing').length, 1);
});

test('the kubelet rejects a pod that names a node without room or its label, and that is no move', async (t) => {
	const cluster = await clusterOf(nodes('a'));
	const timeline = timelineOf(cluster);
	const pods = apply(pod('big', {nodeName: 'a', cpu: 9}), pod('picky', {nodeName: 'a', nodeSelector: {disk: 'ssd'}}));
	t.like(await forecast(cluster, [pods]), {verdict: 'degraded'});
	await act(cluster, pods);
	t.deepEqual(
		timeline.entries.map(({verb, detail}) => `${verb} ${detail.split(':')[0]}`),
		['rejected OutOfcpu', 'rejected NodeAffinity'],
	);
});

test('a pod that the kubelet evicts is replaced, and that is a move', async (t) => {
	const cluster = await guarded();
	const timeline = timelineOf(cluster);
	await stage(cluster, podsOf(cluster, 'web')[0], 'Evicted');
	t.like(timeline.entries, [{verb: 'kubelet'}, {cause: 'eviction', replacement: {isReady: true}}]);
});

test('the drain of a dead node says so, and takes no credit for pods that were terminating', async (t) => {
	const cluster = await guarded();
	await act(cluster, {type: 'outage', nodes: ['a']});
	const log = await logOf(cluster, drain('a'));
	t.regex(log, /already terminating.+a is down/);
	t.notRegex(log, /evicted/);
});
