import {readFileSync} from 'node:fs';
import test from 'ava';
import {hasExpired} from '../../source/audit/gate/acceptances.ts';
import {readAcceptFile} from '../../source/commands/accept-file.ts';
import {acceptJsonSchema} from '../../source/commands/accept-schema.ts';
import {jsonOf} from '../../source/commands/output.ts';
import {planFileOf, readPlanFile} from '../../source/maintenance/file.ts';
import {prepareApproved} from '../../source/maintenance/prepare.ts';
import {review} from '../../source/maintenance/review.ts';
import {plan} from '../../source/plan/plan.ts';
import {clusterOf, nodes} from '../forecast/_cluster.js';
import {budget, deployment} from '../support/manifests.js';
import {fileWith, grounds} from './_gate.js';

const read = (content) => readAcceptFile(fileWith(content, 'accepted.yaml'));
const rest = 'reason: Rarely used, owner: team-shop';
const whole = `${rest}, expires: 2999-01-31`;

const admin = deployment('admin', {replicas: 1});
const cluster = await clusterOf(nodes('a'), admin, nodes('b'));
const planned = (options, on = cluster) => plan(on, {nodes: ['a'], ...options});

test('the published schema is current', (t) => {
	t.deepEqual(JSON.parse(readFileSync('docs/accept.schema.json', 'utf8')), acceptJsonSchema());
});

for (const text of [
	`version: 1\naccept: [{workload: shop/*, ${whole}}]`,
	`accepted: [{namespace: shop, ${rest}, expiry: 2999-01-31}]`,
	`- {accept: shop/*, ${rest}, until: "2999-01-31", cause: null}`,
	`shop/*: {${whole}}`,
	`apiVersion: v1\nkind: AcceptedRisks\naccept: [{workload: shop/*, ${whole}, ticket: OPS-12}]`,
	`risks:\n  shop/*: {${whole}}`,
	`{workloads: [shop/*], ${whole}}`,
]) {
	test(`${JSON.stringify(text)} accepts a namespace`, async (t) => {
		t.deepEqual(await read(text), [{workload: 'shop/*', cause: undefined, ...grounds}]);
	});
}

test('a file with no entry accepts nothing', async (t) => {
	for (const text of ['', '# None yet', 'version: 1', 'accept:', '[]']) {
		t.deepEqual(await read(text), []);
	}
});

for (const [text, code, line = 1] of [
	['version: 2\naccept: []', 'accept-version'],
	['version: 1\nacept: []', 'entry-unknown', 2],
	['accept: web', 'accept-not-a-list'],
	['- shop/web', 'accept-not-an-entry'],
	[`- {${whole}}`, 'accept-names-nothing'],
	[`- {workload: "*", ${whole}}`, 'accept-bad-workload'],
	[`- {cause: single-replicas, ${whole}}`, 'entry-value'],
	[`- {workload: web, ${rest}}`, 'entry-missing'],
	[`- {workload: web, ${rest},\n   until: 2030-02-30}`, 'accept-bad-date', 2],
	[`- {workload: web, ${whole}, until: 2020-01-31}`, 'entry-unknown'],
]) {
	test(`${JSON.stringify(text)} is refused where it is wrong`, async (t) => {
		const error = await t.throwsAsync(read(text), {code: 'file-problem'});
		t.like(error.text.facts, {1: [line], 3: {code}});
	});
}

test('a date holds through its day', (t) => {
	const dayOf = (offset) => new Date(Date.now() + offset * 86_400_000).toLocaleDateString('sv');
	t.deepEqual(
		[-1, 0, 1].map((offset) => hasExpired({expires: dayOf(offset)})),
		[true, false, false],
	);
});

test('a plan takes a namespace, or a workload and a cause together', async (t) => {
	t.like(await planned({accept: ['default/*']}), {waves: [['a']]});
	await t.throwsAsync(planned({accept: ['shop/*']}), {code: 'nothing-to-accept'});
	const entry = {workload: 'admin', cause: 'single-replica', ...grounds};
	t.like(await planned({acceptances: [entry]}), {waves: [['a']], accepted: [grounds]});
	t.like(await planned({acceptances: [{...entry, cause: 'no-room'}]}), {blocked: [{name: 'a'}]});
});

test('a plan accepts no blocked drain, and names the entries that do nothing', async (t) => {
	const shut = await clusterOf(nodes('a'), [admin, budget('admin', {minAvailable: 1})], nodes('b'));
	const entries = [
		{cause: 'closed-budget'},
		{workload: 'gone'},
		{cause: 'no-room', expires: '2020-01-31'},
		{cause: 'control-plane'},
	];
	const {blocked, warnings} = await planned({acceptances: entries.map((entry) => ({...grounds, ...entry}))}, shut);
	t.like(blocked, [{verdict: 'blocked'}]);
	t.deepEqual(
		warnings.map(({code}) => code),
		['acceptance-unmatched', 'acceptance-expired', 'acceptance-refused'],
	);
});

test('a saved plan does not outlive an acceptance', async (t) => {
	const saved = jsonOf(planFileOf(await planned({acceptances: [{workload: 'default/*', ...grounds}]}), 'test', 0));
	t.is(JSON.parse(saved).version, 3);
	t.like(await review(cluster, await readPlanFile(fileWith(saved))), {plan: {waves: [['a']], accepted: [grounds]}});

	const old = await readPlanFile(fileWith(saved.replaceAll('2999', '2020')));
	const {plan: today, changes} = await review(cluster, old);
	t.deepEqual([today.waves, today.accepted, changes[0].code], [[], [], 'acceptance-expired']);
	await t.throwsAsync(prepareApproved(cluster, old), {code: 'plan-outlives-acceptance'});
});
