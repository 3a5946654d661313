import {auditBlocks} from '../report/audit.ts';
import {audit, type Audit} from '../audit/audit.ts';
import type {Assessed} from '../audit/findings.ts';
import {auditJson} from '../report/forecast-json.ts';
import {headingBlocks} from '../report/forecast.ts';
import {unique} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import {nearestWord} from '../base/spelling.ts';
import type {ClusterState} from '../state/state.ts';
import {junitXml, type TestCase} from '../report/junit.ts';
import {words} from '../words/commands/forecast.ts';
import {words as usage} from '../words/commands/usage.ts';
import {common} from '../words/report/common.ts';
import {words as reportWords} from '../words/report/forecast.ts';
import {say} from '../words/say.ts';
import {defineCommand} from './command.ts';
import {drainFlags, drainOptionsFrom, outputFlags, sourceFlags} from './flags.ts';
import {printResult} from './output.ts';
import {checkWritable, saveMarkdown, saveText, withProgress} from './report.ts';
import {openCluster} from './source.ts';

/** A case's name is how CI follows it from run to run, so it is the same in every language. */
const caseOf = (verb: string, {name, verdict, risks}: Assessed): TestCase => ({
	name: `${verb} ${name}`,
	result: verdict === 'safe' ? 'passed' : 'failed',
	message: reportWords.labelled(common.verdicts[verdict], risks.map(({text}) => say(text)).join('\n')),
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
		const hint = usage.didYouMean(nearestWord(missing, known)) ?? words.listsNamespaces();
		throw new InputError(words.noNamespace(missing), hint);
	}
}

export default defineCommand({
	usage: ['audit'],
	description: words.audit,
	flags: {
		namespace: {short: 'n', value: 'NAME', isMultiple: true, description: words.namespaces},
		junit: {value: 'FILE', description: words.junit},
		report: {value: 'FILE', description: words.report},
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
		const heading = headingBlocks(words.auditOf(namespaces), cluster);
		const json = {...auditJson(result), basis: cluster.identity.basis};
		printResult(flags.output, json, () => [...heading, ...auditBlocks(result)]);
		await saveText(flags.junit, () => junitOf(result));
		await saveMarkdown(flags.report, () => [...heading, ...auditBlocks(result, true)]);
		return result.verdict === 'safe' ? 0 : 1;
	},
});
