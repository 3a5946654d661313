import test from 'ava';
import {junitXml} from '../../source/report/junit.ts';

test('a JUnit file holds no character that XML forbids', (t) => {
	const name = 'a\u{FFFF}\u{FFFE}\u{D800}-\u{DC00}\u{0}\u{1F680}';
	const xml = junitXml([{name, cases: [{name, result: 'failed', message: name}]}]);
	t.is(xml.split('a\u{FFFD}\u{FFFD}\u{FFFD}-\u{FFFD}\u{1F680}').length - 1, 5);
});
