import {auditLines} from '../report/audit.ts';
import {audit, type Audit} from '../audit/audit.ts';
import type {Assessed} from '../audit/findings.ts';
import {auditJson} from '../report/forecast-json.ts';
import {auditReport} from '../report/forecast-markdown.ts';
import {unique} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import {suggestion} from '../base/spelling.ts';
import type {ClusterState} from '../state/state.ts';
import {junitXml, type TestCase} from '../report/junit.ts';
import {defineCommand} from './command.ts';
import {drainFlags, drainOptionsFrom, outputFlags, sourceFlags} from './flags.ts';
import {printResult} from './output.ts';
import {checkWritable, headingLines, saveText, withProgress} from './report.ts';
import {openCluster} from './source.ts';

const caseOf = (verb: string, {name, verdict, risks}: Assessed): TestCase => ({
	name: `${verb} ${name}`,
	result: verdict === 'safe' ? 'passed' : 'failed',
	message: `${verdict}: ${risks.map(({text}) => text).join('\n')}`,
});

const junitOf = ({nodes, zones}: Audit) =>
	junitXml([
		{name: 'nodes', cases: nodes.map((node) => caseOf('drain', node))},
		{name: 'zones', cases: zones.map((zone) => caseOf('lose zone', zone))},
	]);

/** A misspelt namespace has nothing in it to harm, and would pass. */
function checkNamespaces(state: ClusterState, namespaces: readonly string[]): void {
	const known = unique([
		...state.all('Namespace').map(({name}) => name),
		...state.all('Pod').map((pod) => pod.namespace),
	]);
	const missing = namespaces.find((namespace) => !known.includes(namespace));
	if (missing !== undefined) {
		throw new InputError(
			`There is no namespace "${missing}".`,
			suggestion(missing, known, '"kubectl get namespaces" lists them.'),
		);
	}
}

export default defineCommand({
	usage: ['audit'],
	description:
		"Forecasts every node's drain and every zone's loss, each alone, and offers proven fixes. Changes nothing.\nExits with 1 if any is not safe. --ignore-daemonsets is implied.",
	flags: {
		namespace: {
			short: 'n',
			value: 'NAME',
			isMultiple: true,
			description: 'Count only these namespaces (repeatable, or a,b)',
		},
		junit: {value: 'FILE', description: 'Also write JUnit XML'},
		report: {value: 'FILE', description: 'Also write a Markdown report'},
		...drainFlags,
		...sourceFlags,
		...outputFlags,
	},
	examples: [
		'audit',
		'audit --delete-emptydir-data -n shop',
		'audit --from dump.json --junit audit.xml --report audit.md',
	],
	async run({flags, signal}) {
		const drain = drainOptionsFrom(flags);
		const namespaces = flags.namespace.flatMap((names) => names.split(','));
		await checkWritable(flags.junit, flags.report);
		const cluster = await openCluster({...flags, namespace: namespaces[0]}, {signal});
		checkNamespaces(cluster.state, namespaces);
		const result = await withProgress(async (onProgress) => audit(cluster, {drain, namespaces, signal, onProgress}));
		const heading = headingLines(namespaces.length > 0 ? `Audit of ${namespaces.join(', ')}` : 'Audit', cluster);
		printResult(flags.output, {...auditJson(result), basis: cluster.identity.basis}, () => [
			...heading,
			...auditLines(result),
		]);
		await saveText(flags.junit, () => junitOf(result));
		await saveText(flags.report, () => auditReport(heading, result));
		return result.verdict === 'safe' ? 0 : 1;
	},
});
