import test from 'ava';
import fc from 'fast-check';
import {stringify} from 'yaml';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {RepeatParser} from '../../source/files/yaml-repeats.ts';
import {YamlParser} from '../../source/files/yaml.ts';
import {contentsOf, saved} from '../support/files.js';
import {node, pod} from '../support/manifests.js';

/** A block is taken from memory the second time, and the third. */
function checkSame(t, text) {
	const parser = new RepeatParser(new YamlParser('file'));
	const expected = JSON.stringify(new YamlParser('file').parse(text, 1));
	for (let round = 0; round < 3; round++) {
		t.is(JSON.stringify(parser.parse(text, 1)), expected);
	}
}

const long = 'x'.repeat(50);
const awkward = {
	'a block inside a text': `a:\n  note: |\n    spec:\n      name: web-1\n      b: ${long}\n  name: web-2\n`,
	'a block inside quotes': `a:\n  note: "one\n    spec:\n      b: ${long}\n    two"\n`,
	'a name that goes on': 'a:\n  name: web-1\n    and more\n',
	'a repeated key': 'top:\n  a:\n    x: 1\n  name: web-1\n  a:\n    name: web-2\n',
	'keys that are numbers': 'top:\n  2:\n    name: web-1\n  1:\n    name: web-2\n',
	'an anchor that is set again': `a: &x 1\nb:\n  c: &x 2\n  d: ${long}\ne: *x\n`,
	'a comment in a block': `a:\n  b:\n    c: ${long}\n# Why\n    d: 1\n`,
	'blank lines that are kept': `a:\n  b:\n    c: |+\n      ${long}\n\n\n  d: 1\n`,
	'a flow over several lines': `a: {\n  b:\n    ${long},\n  name: web-1\n  }\n`,
	'names that are numbers': 'a:\n  name: 1e-7\n  uid: 1.5e-7\n  ip: 1.5\n  startTime: null\n  nodeName: "12"\n',
	'a stand-in': 'a:\n  b: kubedrill~\n  name: web-1\n',
};

for (const [title, text] of Object.entries(awkward)) {
	test(`${title} is read as the parser reads it`, (t) => {
		checkSame(t, text);
		checkSame(t, text.replaceAll('\n', '\r\n'));
	});
}

test('so is any value, however it is printed', (t) => {
	const key = fc.constantFrom('name', 'uid', 'startTime', 'spec', 'env', '7', 'a b');
	const scalar = fc.constantFrom('web-1', '10.0.0.1', '2025-01-01T00:00:00Z', '', '$&', 1e-7, true, null, long);
	const {map} = fc.letrec((tie) => ({
		value: fc.oneof(
			{maxDepth: 4},
			scalar,
			tie('map'),
			fc.array(tie('value')),
			fc.constantFrom(...Object.values(awkward)),
		),
		map: fc.dictionary(key, tie('value'), {maxKeys: 4}),
	}));
	const style = fc.record({indentSeq: fc.boolean(), indent: fc.constantFrom(2, 4), blockQuote: fc.boolean()});
	fc.assert(
		fc.property(map, style, (value, options) => {
			checkSame(t, stringify([value], options));
		}),
		{numRuns: 300},
	);
});

test('the pods of a long list keep what is derived from their containers', async (t) => {
	const container = {
		name: 'main',
		image: 'pause',
		args: ['x'.repeat(30_000)],
		envFrom: [{secretRef: {name: 'key'}}],
		lifecycle: {preStop: {sleep: {seconds: 20}}},
		readinessProbe: {initialDelaySeconds: 45},
		securityContext: {privileged: true},
	};
	const pods = Array.from({length: 100}, (_, index) => pod(`web-${index}`, {containers: [container]}));
	const items = [node('a'), ...pods].map((each) => ({...each, metadata: {...each.metadata, uid: each.metadata.name}}));
	const list = {apiVersion: 'v1', items, kind: 'List'};
	const yaml = await readClusterFiles([saved(stringify(list, {indentSeq: false, aliasDuplicateObjects: false}))]);
	const json = await readClusterFiles([saved(JSON.stringify(list))]);
	t.like(yaml.state.get('Pod', 'default/web-99').spec, {preStopSeconds: 20, readinessDelaySeconds: 45});
	t.deepEqual(contentsOf(yaml.state), contentsOf(json.state));
});
