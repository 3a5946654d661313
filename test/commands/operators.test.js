import {readdirSync, readFileSync} from 'node:fs';
import test from 'ava';
import {sortBy} from 'es-toolkit';
import {knownOperators} from '../../source/api/operators.ts';
import {operatorJsonSchema, operatorSchema} from '../../source/commands/operator-schema.ts';
import {nodes} from '../forecast/_cluster.js';
import {kubedrill} from '../support/cli.js';
import {saved} from '../support/files.js';
import {budget, pod} from '../support/manifests.js';

const root = new URL('../../', import.meta.url);
const read = (name) => readFileSync(new URL(name, root), 'utf8');
const [, example] = /```yaml\n([^`]*)```/.exec(read('docs/operators.md'));

test('each built-in file is known, names its sources, and is whole as it stands', (t) => {
	const files = readdirSync(new URL('operators', root)).map((name) => JSON.parse(read(`operators/${name}`)));
	t.deepEqual(sortBy(knownOperators(), ['name']), sortBy(files, ['name']));
	for (const file of files) {
		t.deepEqual(operatorSchema.parse(file), file);
		t.true(file.sources.length > 0);
	}
});

test('the published schema is current', (t) => {
	t.deepEqual(JSON.parse(read('docs/operator.schema.json')), operatorJsonSchema());
});

test('the documented file makes an operator known to a forecast and a plan', async (t) => {
	const ownerReferences = [{apiVersion: 'pg.example.com/v1', kind: 'Cluster', name: 'pg', uid: 'pg', controller: true}];
	const instances = Object.entries({a1: 'primary', b1: 'replica'}).map(([nodeName, role], index) => {
		const made = pod(`pg-${index}`, {nodeName, labels: {role}});
		return {...made, metadata: {...made.metadata, ownerReferences}};
	});
	const guard = budget('pg', {selector: {matchLabels: {role: 'primary'}}, minAvailable: 1});
	const items = [...nodes('a1 b1'), ...instances, guard];
	const from = ['--from', saved(JSON.stringify({apiVersion: 'v1', kind: 'List', items}), 'cluster.json')];
	const operators = ['--operators', saved(example, 'pg.yaml')];
	const [without, known, plan] = await Promise.all([
		kubedrill(['forecast', 'drain', 'a1', ...from]),
		kubedrill([...operators, 'forecast', 'drain', 'a1', ...from]),
		kubedrill(['plan', 'a1', ...from, ...operators]),
	]);
	t.regex(without.stdout, /UNKNOWN[^]*Cluster pg may lift it/);
	t.regex(known.stdout, /SAFE/);
	t.regex(plan.stdout, /1 node in 1 wave/);
});

for (const [mistake, text, expected] of [
	['a misspelt field', example.replace('switchover', 'switchOver'), /pg.yaml:8:5: "switchOver"[^]*switchover/],
	['another version', 'version: 2\nnovelty: true', /pg.yaml:1:10: .*"version: 1"/],
	['a group with its version', example.replace('com, kind', 'com/v1, kind'), /pg.yaml:5:13: A group has no version/],
	['a set of every pod', 'version: 1\nname: x\nsets: [{quorum: true}]', /"selector" is missing/],
	['nothing', '# Later', /describes no operator/],
]) {
	test(`a file with ${mistake} is refused`, async (t) => {
		const {code, stderr} = await kubedrill(['status', '--demo', '--operators', saved(text, 'pg.yaml')]);
		t.is(code, 2);
		t.regex(stderr, expected);
	});
}
