import test from 'ava';
import fc from 'fast-check';
import {parseDuration} from '../../source/base/duration.ts';
import {InputError} from '../../source/base/errors.ts';
import {formatLabelEdit, parseLabelEdit} from '../../source/api/labels.ts';
import {formatAmount, parseAmount} from '../../source/api/quantity.ts';
import {formatSelector, matches, parseSelector} from '../../source/api/selector.ts';
import {formatTaintEdit, parseTaintEdit, toleratedSeconds} from '../../source/api/taints.ts';
import {plainLine} from '../../source/base/text.ts';
import {taint} from '../support/manifests.js';

const seeded = {seed: 20_270_102, numRuns: 500};
const word = fc.stringMatching(/^[a-z\d]([\w.-]{0,8}[a-z\d])?$/);
const key = fc.oneof(
	word,
	word.map((name) => `example.com/${name}`),
);
const effect = fc.constantFrom('NoSchedule', 'PreferNoSchedule', 'NoExecute');

for (const [resource, quantity, amount] of [
	['cpu', '250m', 250],
	['cpu', '0.5', 500],
	['cpu', '1.1', 1100],
	['cpu', '100500u', 101],
	['memory', '1.5Gi', 1_610_612_736],
	['memory', '129e6', 129_000_000],
	['memory', '1E', 1e18],
	['memory', '1288490188800m', 1_288_490_189],
	['pods', '1k', 1000],
]) {
	test(`${quantity} of ${resource} is ${amount}`, (t) => {
		t.is(parseAmount(resource, quantity), amount);
	});
}

test('an amount survives being written as a quantity', (t) => {
	const amounts = fc.tuple(fc.nat(), fc.constantFrom(1, 1000, 1024, 2 ** 20)).map(([count, unit]) => count * unit);
	fc.assert(
		fc.property(fc.constantFrom('cpu', 'memory', 'pods'), amounts, (resource, amount) => {
			t.is(parseAmount(resource, formatAmount(resource, amount)), amount);
		}),
		seeded,
	);
});

test('a selector means the same after being written and read', (t) => {
	const keys = fc.constantFrom('app', 'tier', 'constructor', 'in');
	const values = fc.constantFrom('a', 'b', '1', '20');
	const requirement = fc.oneof(
		fc.record({key: keys, operator: fc.constantFrom('In', 'NotIn'), values: fc.array(values, {minLength: 1})}),
		fc.record({key: keys, operator: fc.constantFrom('Exists', 'DoesNotExist')}),
		fc.record({key: keys, operator: fc.constantFrom('Gt', 'Lt'), values: fc.constant(['5'])}),
	);
	fc.assert(
		fc.property(fc.array(requirement, {maxLength: 3}), fc.dictionary(keys, values), (matchExpressions, labels) => {
			const selector = {matchExpressions};
			t.is(matches(parseSelector(formatSelector(selector)), labels), matches(selector, labels));
		}),
		seeded,
	);
});

for (const [selector, isMatch] of [
	['', true],
	['app=web, cores>3', true],
	['app in (db, web),!gpu', true],
	['tier!=db', true],
	['tier notin (db)', true],
	['constructor', false],
	['app==db', false],
	['cores<4', false],
	['app>1', false],
]) {
	test(`"${selector}" ${isMatch ? 'matches' : 'does not match'} app=web,cores=4`, (t) => {
		t.is(matches(parseSelector(selector), {app: 'web', cores: '4'}), isMatch);
	});
}

test('taints and labels are written as they were typed', (t) => {
	fc.assert(
		fc.property(key, word, effect, (key, value, effect) => {
			for (const text of [`${key}=${value}:${effect}`, `${key}:${effect}`, `${key}:${effect}-`, `${key}-`]) {
				t.is(formatTaintEdit(parseTaintEdit(text)), text);
			}

			for (const text of [`${key}=${value}`, `${key}=`, `${key}-`]) {
				t.is(formatLabelEdit(parseLabelEdit(text)), text);
			}
		}),
		seeded,
	);
});

function isReadOrRefused(parse, text) {
	try {
		return parse(text) !== undefined;
	} catch (error) {
		return error instanceof InputError;
	}
}

test('any text is either read or refused with a message', (t) => {
	const parsers = [parseTaintEdit, parseLabelEdit, parseSelector, parseDuration, (text) => parseAmount('cpu', text)];
	fc.assert(
		fc.property(fc.string({unit: fc.constantFrom(...'a1=:-!,() /.m\n\u001B')}), (text) => {
			for (const parse of parsers) {
				t.true(isReadOrRefused(parse, text), `${parse.name}(${text})`);
			}
		}),
		seeded,
	);
});

for (const [parse, text] of [
	[parseTaintEdit, 'a=b'],
	[parseTaintEdit, 'a=b:noexecute'],
	[parseTaintEdit, 'a b:NoExecute'],
	[parseLabelEdit, 'disk'],
	[parseLabelEdit, 'disk=s s'],
	[parseSelector, 'app in web'],
	[parseDuration, '40'],
	[parseDuration, 'soon'],
]) {
	test(`${parse.name} refuses "${text}"`, (t) => {
		t.throws(() => parse(text), {instanceOf: InputError});
	});
}

const forSeconds = (key, tolerationSeconds) => ({key, operator: 'Exists', tolerationSeconds});

for (const [title, tolerations, seconds] of [
	['one untolerated taint evicts at once', [forSeconds('a')], 0],
	['the shortest toleration counts', [forSeconds('a', 30), forSeconds('b', 10)], 10],
	['only the first toleration of a taint counts', [{operator: 'Exists'}, forSeconds('a', 5)], Infinity],
	['a toleration of another value does not count', [{key: 'a', value: 'other'}, forSeconds('b')], 0],
]) {
	test(title, (t) => {
		t.is(
			toleratedSeconds(
				['a=1:NoExecute', 'b:NoExecute', 'c:NoSchedule'].map((text) => taint(text)),
				tolerations,
			),
			seconds,
		);
	});
}

test('control sequences and direction marks are stripped from text', (t) => {
	t.is(plainLine('a\u001B[2Jb\u001B]0;title\u0007c\u009B\u202E\td\r\n界'), 'abc d 界');
});
