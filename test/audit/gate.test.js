import test from 'ava';
import {readBaseline} from '../../source/audit/gate/baseline-file.ts';
import {lastingIdOf} from '../../source/audit/gate/identity.ts';
import {auditGate} from '../../source/audit/gate/index.ts';
import {jsonOf} from '../../source/commands/output.ts';
import {gateJson} from '../../source/report/gate.ts';
import {say} from '../../source/words/say.ts';
import {clusterOf, nodes, operated} from '../forecast/_cluster.js';
import {antiAffinity, budget, deployment} from '../support/manifests.js';
import {fileWith, grounds} from './_gate.js';

const gate = (cluster, options) => auditGate(cluster, {inEnglish: (text) => say(text, 'en'), ...options});
const baselineOf = async (cluster, options) =>
	readBaseline(fileWith(jsonOf(gateJson(await gate(cluster, options)), null)));
const since = async (before, after) => gate(after, {baseline: await baselineOf(before)});
const told = (findings) =>
	findings.map(({status, cause, workload}) => `${status} ${cause} ${workload.split('/').at(-1)}`);

const web = deployment('web', {replicas: 2, ...antiAffinity('web')});
const admin = deployment('admin', {replicas: 1});
const shut = budget('web', {maxUnavailable: 0});
const shop = (...more) => clusterOf(nodes('a b c'), [web, admin, ...more]);

test('a shut budget fails once, with its fix first, and its removal is a fix', async (t) => {
	const [before, after] = [await shop(), await shop(shut)];
	const result = await since(before, after);
	t.false(result.isPassed);
	t.deepEqual(told(result.findings), ['new closed-budget web', 'new broken-budget web', 'known single-replica admin']);
	t.true(result.findings[0].fixes.length > 0);
	t.like(await since(after, after), {isPassed: true, verdict: 'blocked', fixed: []});
	t.like(await since(after, before), {isPassed: true, fixed: [{cause: 'closed-budget'}, {cause: 'broken-budget'}]});
});

test('findings are the same on other nodes and after a rollout', async (t) => {
	const rolled = deployment('admin', {replicas: 1, cpu: '10m'});
	const result = await since(await shop(shut), await clusterOf(nodes('x1 y1 z1 z2'), [rolled, web, shut]));
	t.like(result, {isPassed: true, fixed: []});
	t.true(result.findings.every(({status}) => status === 'known'));
});

test('generated names lose what was generated', (t) => {
	const ids = [
		'Job/report-29184720',
		'Pod/debug-x7k2p',
		'ReplicaSet/web-5d8f7c9b4',
		'Pod/etcd-cp-1',
		'Deployment/db-x7k2p',
	];
	t.deepEqual(
		ids.map((id) => lastingIdOf(`shop/${id}`, new Set(['cp-1'])).slice(5)),
		['Job/report-*', 'Pod/debug-*', 'ReplicaSet/web-*', 'Pod/etcd-*', 'Deployment/db-x7k2p'],
	);
});

test('replicas that happen to share a node do not fail it, and replicas pinned there do', async (t) => {
	const api = (options) => deployment('api', {replicas: 2, ...options});
	const spread = await clusterOf(nodes('a b c'), api());
	const together = await since(spread, await clusterOf(nodes('a'), api(), nodes('b c')));
	t.like(together, {isPassed: true, findings: [{status: 'chance', cause: 'one-node'}]});
	const pinned = await since(
		spread,
		await clusterOf(nodes('a b c'), api({nodeSelector: {'kubernetes.io/hostname': 'a'}})),
	);
	t.like(pinned, {isPassed: false, findings: [{status: 'new', cause: 'placement-rules'}]});
});

test('a budget that no spread could meet through a zone’s loss is not chance', async (t) => {
	const api = deployment('api', {replicas: 6});
	const result = await since(
		await clusterOf(nodes('a b c'), api),
		await clusterOf(nodes('a b c'), [api, budget('api', {maxUnavailable: 1})]),
	);
	t.deepEqual(told(result.findings), ['new broken-budget api']);
});

test('a finding that now blocks is worse, and one that now shows in a drain is new', async (t) => {
	const api = deployment('api', {replicas: 2, nodeSelector: {'topology.kubernetes.io/zone': 'a'}});
	const [two, one] = [await clusterOf(nodes('a1 a2 b'), api), await clusterOf(nodes('a1 b'), api)];
	const shrunk = await since(two, one);
	t.like(shrunk, {isPassed: false, findings: [{status: 'new', cause: 'placement-rules', nodes: ['a1']}]});
	const held = await since(one, await clusterOf(nodes('a1 b'), [api, budget('api', {maxUnavailable: 1})]));
	t.like(held, {isPassed: false, fixed: [], findings: [{status: 'worse', was: 'degraded', verdict: 'blocked'}]});
});

test('a lack of room that a shut budget hides is neither fixed by it nor new without it', async (t) => {
	const first = deployment('first', {replicas: 2, cpu: '2'});
	const second = deployment('second', {replicas: 2, cpu: '1'});
	const tight = (...more) => clusterOf(nodes('a1 a2', {cpu: '5'}), [first, second, ...more]);
	const [open, closed] = [await tight(), await tight(budget('first', {maxUnavailable: 0}))];
	const shutting = await since(open, closed);
	t.like(shutting, {isPassed: false, fixed: []});
	t.true(shutting.findings[0].fixes.length > 0);
	const opening = await since(closed, open);
	t.like(opening, {isPassed: true, findings: [{status: 'chance', cause: 'no-room'}]});
});

test('a baseline of the first release reads', async (t) => {
	const finding = {cause: 'single-replica', verdict: 'degraded', workload: 'default/Deployment/admin', budgets: []};
	const findings = [{...finding, text: 'Other words.', nodes: ['old'], zones: [], fixes: null}];
	const file = fileWith({
		verdict: 'degraded',
		nodes: [{name: 'old', verdict: 'degraded', causes: []}],
		zones: [],
		findings,
	});
	t.like(await gate(await shop(), {baseline: await readBaseline(file)}), {isPassed: true, fixed: []});
});

test('no other file is a baseline', async (t) => {
	await t.throwsAsync(readBaseline('/no/such/file'), {code: 'cannot-read-file'});
	await t.throwsAsync(readBaseline(fileWith('\n')), {code: 'baseline-empty'});
	for (const content of ['Audit on demo', '{"verdict": "safe", "nodes": [', {}, [], {verdict: 'safe', reasons: []}]) {
		await t.throwsAsync(readBaseline(fileWith(content)), {code: 'not-a-baseline'});
	}
});

test('only an entry that names the cause accepts a blocked drain', async (t) => {
	const cluster = await shop(shut);
	const all = {workload: 'default/*', ...grounds};
	const blanket = await gate(cluster, {acceptances: [all]});
	t.deepEqual(told(blanket.findings), [
		'new closed-budget web',
		'accepted single-replica admin',
		'accepted broken-budget web',
	]);
	const named = await gate(cluster, {
		acceptances: [all, {workload: 'web', cause: 'closed-budget', ...grounds, owner: 'me'}],
	});
	t.like(named, {isPassed: true, verdict: 'blocked', findings: [{acceptance: {owner: 'me'}}]});
});

test('an expired entry accepts nothing, even through a baseline, and a stale one breaks nothing', async (t) => {
	const cluster = await shop();
	const entry = {workload: 'default/admin', ...grounds};
	const baseline = await baselineOf(cluster, {acceptances: [entry]});
	const expired = await gate(cluster, {baseline, acceptances: [{...entry, expires: '2020-01-31'}]});
	t.like(expired, {isPassed: false, lapses: [{status: 'expired'}]});
	const stale = await gate(cluster, {acceptances: [entry, {...entry, workload: 'gone'}, {...entry, cause: 'no-room'}]});
	t.like(stale, {isPassed: true, lapses: [{status: 'unmatched'}, {status: 'unmatched'}]});
});

test('the harm behind an accepted doubt counts', async (t) => {
	const pods = ['a', 'b'].map((name) => operated(`db-${name}`, name, {cpu: '3'}));
	const cluster = await clusterOf(nodes('a b'), pods);
	const plain = await gate(cluster);
	t.false(plain.findings.some(({cause}) => cause === 'no-room'));
	const result = await gate(cluster, {acceptances: [{cause: 'custom-controller', ...grounds}]});
	t.like(result, {isPassed: false, findings: [{status: 'new', cause: 'no-room'}]});
});
