import {XMLBuilder} from 'fast-xml-parser';
import {plainText} from '../../model/text.ts';

export type TestCase = {
	readonly name: string;
	readonly result: 'passed' | 'failed' | 'skipped';
	readonly seconds?: number;
	/** Why it failed or was skipped. */
	readonly message?: string;
};

export type TestSuite = {readonly name: string; readonly cases: readonly TestCase[]};

const totalsOf = (cases: readonly TestCase[]) => ({
	'@_tests': cases.length,
	'@_failures': cases.filter(({result}) => result === 'failed').length,
	'@_errors': 0,
	'@_skipped': cases.filter(({result}) => result === 'skipped').length,
	'@_time': cases.reduce((sum, {seconds = 0}) => sum + seconds, 0).toFixed(3),
});

function caseElement(suite: string, {name, result, seconds = 0, message = ''}: TestCase) {
	const text = plainText(message);
	const summary = {'@_message': text.split('\n')[0]};
	return {
		'@_name': plainText(name),
		'@_classname': suite,
		'@_time': seconds.toFixed(3),
		...(result === 'failed' && {failure: {...summary, '#text': text}}),
		...(result === 'skipped' && {skipped: summary}),
	};
}

/** The JUnit XML that CI systems read. */
export function junitXml(suites: readonly TestSuite[]): string {
	const builder = new XMLBuilder({
		ignoreAttributes: false,
		format: true,
		suppressEmptyNode: true,
		suppressBooleanAttributes: false,
	});
	return builder.build({
		'?xml': {'@_version': '1.0'},
		testsuites: {
			'@_name': 'kubedrill',
			...totalsOf(suites.flatMap(({cases}) => cases)),
			testsuite: suites.map(({name, cases}) => ({
				'@_name': plainText(name),
				...totalsOf(cases),
				testcase: cases.map((each) => caseElement(plainText(name), each)),
			})),
		},
	});
}
