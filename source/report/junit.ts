import XmlBuilder from 'fast-xml-builder';
import {plainText} from '../base/text.ts';

export type TestCase = {
	readonly name: string;
	readonly result: 'passed' | 'failed' | 'skipped';
	readonly seconds?: number;
	/** Why it failed or was skipped. */
	readonly message?: string;
};

export type TestSuite = {
	readonly name: string;
	readonly cases: readonly TestCase[];
	readonly output?: readonly string[];
};

const totalsOf = (cases: readonly TestCase[]) => ({
	tests: cases.length,
	failures: cases.filter(({result}) => result === 'failed').length,
	errors: 0,
	skipped: cases.filter(({result}) => result === 'skipped').length,
	time: cases.reduce((sum, {seconds = 0}) => sum + seconds, 0).toFixed(3),
});

function caseElement(classname: string, {name, result, seconds = 0, message = ''}: TestCase) {
	const text = plainText(message);
	const attributes = {message: text.split('\n')[0]};
	return {
		attributes: {name: plainText(name), classname, time: seconds.toFixed(3)},
		...(result === 'failed' && {failure: {attributes, text}}),
		...(result === 'skipped' && {skipped: {attributes}}),
	};
}

/** What XML 1.0 allows nowhere, even escaped: U+FFFE, U+FFFF, lone surrogates and most control characters. */
const forbidden = /[^\t\n\r\u{20}-\u{D7FF}\u{E000}-\u{FFFD}\u{10000}-\u{10FFFF}]/gu;

/** The JUnit XML that CI systems read. */
export function junitXml(suites: readonly TestSuite[]): string {
	const builder = new XmlBuilder({
		ignoreAttributes: false,
		attributesGroupName: 'attributes',
		attributeNamePrefix: '',
		textNodeName: 'text',
		format: true,
		suppressEmptyNode: true,
		suppressBooleanAttributes: false,
	});
	const testsuites = {
		attributes: {name: 'kubedrill', ...totalsOf(suites.flatMap(({cases}) => cases))},
		testsuite: suites.map(({name, cases, output = []}) => ({
			attributes: {name: plainText(name), ...totalsOf(cases)},
			testcase: cases.map((each) => caseElement(plainText(name), each)),
			...(output.length > 0 && {'system-out': plainText(output.join('\n'))}),
		})),
	};
	return `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build({testsuites})}`.replaceAll(forbidden, '\u{FFFD}');
}
