import test from 'ava';
import {audit} from '../../source/audit/audit.ts';
import {Guard} from '../../source/guard/guard.ts';
import {prepare} from '../../source/maintenance/prepare.ts';
import {runPlan} from '../../source/maintenance/runner.ts';
import {plan} from '../../source/plan/plan.ts';
import {htmlOf} from '../../source/report/html.ts';
import {ticketDocument} from '../../source/report/ticket/document.ts';
import {changeOfAudit} from '../../source/ticket/audit.ts';
import {changeOfPlan} from '../../source/ticket/plan.ts';
import {ticketOf} from '../../source/ticket/ticket.ts';
import {windowOf} from '../../source/ticket/window.ts';
import {Witness} from '../../source/ticket/witness.ts';
import {budget, deployment, namespace, pod} from '../support/manifests.js';
import {simulate} from '../support/simulated.js';

const minute = 60_000;
const nodeTime = 12 * minute;
const web = [deployment('web', {replicas: 3}), budget('web', {maxUnavailable: 1})];
const pinned = (name, more) =>
	deployment(name, {replicas: 1, nodeSelector: {'kubernetes.io/hostname': 'node-a'}, ...more});

async function planned(cluster, options = {}, terms = {}) {
	const made = await plan(cluster, {maxParallel: 1, ...options});
	const given = {nodeTime, start: Date.parse('2030-01-01T22:00Z'), ...terms};
	return ticketOf(cluster, await changeOfPlan(cluster, made, {...given, waves: made.waves}), given);
}

const figuresOf = ({affected}, name) => affected.find(({workload}) => workload.endsWith(`/${name}`));

test('the window is the drains and the node time of each wave, and the worst is longer', async (t) => {
	const cluster = await simulate(web);
	const ticket = await planned(cluster);
	t.like(ticket, {isGo: true, window: {likely: 37 * minute}});
	t.true(ticket.window.worst >= 1.5 * 36 * minute + 3 * 30_000);
	t.like(figuresOf(ticket, 'web'), {initial: 3, lowest: 2, atZero: 0, goesDown: false});
	t.true(figuresOf(ticket, 'web').moves >= 3);
	t.like(await planned(cluster, {}, {soak: minute}), {window: {likely: 40 * minute}});
});

test('a pod that can run only on its node is at zero for the whole node time', async (t) => {
	const cluster = await simulate([pinned('cache')]);
	t.like(await planned(cluster), {isGo: false, leftOut: 1, objections: [{nodes: ['node-a']}]});
	const ticket = await planned(cluster, {accept: ['cache']});
	const {atZero, ...rest} = figuresOf(ticket, 'cache');
	t.like(rest, {moves: 1, lowest: 0, goesDown: true, staysDown: false});
	t.true(ticket.isGo && atZero > nodeTime && atZero < nodeTime + minute);
});

test('a surge takes nothing from a workload, and a bare pod never comes back', async (t) => {
	const cluster = await simulate([deployment('solo', {replicas: 1}), pod('bare')]);
	const ticket = await planned(cluster, {drain: {surge: true, force: true}, accept: ['bare']});
	t.like(figuresOf(ticket, 'solo'), {initial: 1, lowest: 1, short: 0});
	t.like(figuresOf(ticket, 'bare'), {staysDown: true});
	t.true(ticket.backOut.irreversible.some(({code}) => code === 'lost-bare-pods'));
});

test('a do-not-disrupt pod is waited for until the limit', async (t) => {
	const annotations = {'karpenter.sh/do-not-disrupt': 'true'};
	const cluster = await simulate([deployment('web', {replicas: 3, annotations}), web[1]]);
	t.like(await planned(cluster, {nodes: ['node-a']}), {window: {likely: 28 * minute}});
});

test('waves that overlap wait for slow pods together', (t) => {
	const wave = (start, end) => ({nodes: [], start, end, slack: 30});
	t.is(windowOf({waves: [wave(0, 100), wave(50, 150), wave(150, 200)], end: 200}, 0).worst, 360);
});

test("a team is the workload's label, else its pods', else its namespace's", async (t) => {
	const inShop = (name, labels) => deployment(name, {replicas: 3, namespace: 'shop', labels});
	const own = inShop('own', {team: 'pods'});
	own.metadata.labels = {team: 'workload'};
	const podded = inShop('podded', {team: 'pods'});
	delete podded.metadata.labels;
	const cluster = await simulate([
		namespace('shop', {labels: {team: 'namespace'}}),
		own,
		podded,
		inShop('plain'),
		...web,
	]);
	const ids = ['shop/Deployment/own', 'shop/Deployment/podded', 'shop/Deployment/plain', 'default/Deployment/web'];
	const teamsBy = async (ownerLabel) => {
		const {teamOf} = await planned(cluster, {}, {ownerLabel});
		return ids.map((id) => teamOf(id));
	};

	t.deepEqual(await teamsBy('team'), ['workload', 'pods', 'namespace', undefined]);
	t.deepEqual(await teamsBy(undefined), ['shop', 'shop', 'shop', 'default']);
	t.deepEqual(await teamsBy('constructor'), [undefined, undefined, undefined, undefined]);
});

test('CronJobs in the likely window, in the worst alone, and outside both', async (t) => {
	const cronJob = (name, schedule, more) => ({
		apiVersion: 'batch/v1',
		kind: 'CronJob',
		metadata: {name, namespace: 'default'},
		spec: {schedule, ...more},
	});
	const cluster = await simulate([
		...web,
		cronJob('late', '50 22 * * *'),
		cronJob('paris', '10 23 * * *', {timeZone: 'Europe/Paris'}),
		cronJob('morning', '0 6 * * *'),
		cronJob('off', '* * * * *', {suspend: true}),
	]);
	const {calendar} = await planned(cluster);
	t.like(calendar, {total: 4, suspended: 1, gap: undefined});
	t.deepEqual(
		calendar.due.map(({key, runs}) => [key, runs.likely, runs.worst]),
		[
			['default/paris', 1, 1],
			['default/late', 0, 1],
		],
	);
});

test('an audit takes each node in turn, and an acceptance excuses all but a blocked drain', async (t) => {
	const acceptance = {reason: 'Internal', owner: 'ana', expires: '2030-01-31'};
	const ticketFor = async (objects, more) => {
		const cluster = await simulate(objects);
		const result = await audit(cluster);
		const findings = result.findings.map((finding) => ({...finding, ...more}));
		return ticketOf(cluster, await changeOfAudit(cluster, {...result, findings}, {nodeTime}), {nodeTime});
	};

	const solo = [deployment('solo', {replicas: 1})];
	t.like(await ticketFor(solo), {isGo: false, verdict: 'degraded', window: {likely: 37 * minute}});
	t.like(await ticketFor(solo, {acceptance}), {isGo: true, accepted: [acceptance]});
	t.like(await ticketFor([web[0], budget('web', {maxUnavailable: 0})], {acceptance}), {
		isGo: false,
		verdict: 'blocked',
	});
});

test('an acceptance that expires before the window ends is no go', async (t) => {
	const cluster = await simulate([deployment('solo', {replicas: 1})]);
	const acceptances = [{workload: 'default/*', reason: 'Internal', owner: 'ana', expires: '2999-01-01T22:30:00Z'}];
	const from = (time) => planned(cluster, {acceptances}, {start: Date.parse(`2999-01-01T${time}Z`)});
	t.like(await from('21:00'), {isGo: true});
	t.like(await from('22:00'), {isGo: false, objections: [{text: {code: 'acceptance-ends-too-soon'}}]});
});

test('a resumed run has the waves done before, and sees what the forecast saw', async (t) => {
	const cluster = await simulate([pinned('cache'), ...web]);
	const options = {maxParallel: 1, accept: ['cache']};
	const first = await runPlan(cluster, await prepare(cluster, options), {soak: minute, deadline: cluster.now() + 1});
	t.is(first.result, 'deadline');

	const maintenance = await prepare(cluster, options);
	const before = {state: cluster.state.fork(), identity: cluster.identity};
	const change = await changeOfPlan(cluster, maintenance.plan, {waves: maintenance.plan.waves, soak: minute});
	const witness = new Witness(cluster, maintenance);
	const {result, seconds} = await runPlan(cluster, maintenance, {soak: minute, witness});
	const ticket = ticketOf(before, change, {}, witness.close({result, seconds, isSuccess: true, reasons: []}));
	const {earlier, done, course} = ticket.outcome;
	t.deepEqual([earlier.map(({nodes}) => nodes), done], [first.waves, 3]);
	t.true(earlier[0].times.took >= minute);
	t.true(Math.abs(course.end - change.course.end) < 5000);
	t.true(Math.abs(figuresOf(ticket.outcome, 'cache').atZero - figuresOf(ticket, 'cache').atZero) < 2000);
});

test('the journal of an earlier release has no times, and its nodes are still listed', async (t) => {
	const cluster = await simulate(web);
	const {waves} = await runPlan(cluster, await prepare(cluster, {maxParallel: 1}), {deadline: cluster.now() + 1});
	const {run} = await prepare(cluster);
	await new Guard({cluster, run}).note(waves[0][0], 'plan', () => 'done open boot');
	const witness = new Witness(cluster, await prepare(cluster));
	t.deepEqual(witness.close({result: 'interrupted'}).earlier, [{nodes: waves[0], times: undefined}]);
});

test('the page of a thousand waves keeps a short chart, and loses no node', async (t) => {
	const cluster = await simulate(web);
	const small = await planned(cluster);
	const waves = Array.from({length: 1000}, (_, index) => ({
		nodes: [`n-${index}`],
		start: index * minute,
		end: (index + 1) * minute,
	}));
	const ticket = ticketOf(cluster, {...small, course: {...small.course, waves, end: 1000 * minute}}, {});
	const page = htmlOf(ticketDocument(ticket, ['Plan']));
	t.true(Number(/viewBox="0 0 960 (\d+)"/v.exec(page)[1]) < 500);
	t.true(page.match(/<text/gv).length < 60);
	t.true(page.includes('<td>n-999</td>'));
});
