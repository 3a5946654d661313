import {isInNamespaces, splitWorkloadId} from '../api/kinds.ts';
import type {ApiObject} from '../api/objects.ts';
import {workloadsIn} from '../audit/gate/acceptances.ts';
import {auditGate} from '../audit/gate/index.ts';
import {withStandIns} from '../audit/gate/manifests.ts';
import {headingBlocks} from '../report/forecast.ts';
import {gateBlocks, gateJson} from '../report/gate.ts';
import {unique} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import {message, type Sayable} from '../base/message.ts';
import {nearestWord} from '../base/spelling.ts';
import {asApplied, inNamespace} from '../operations/merge.ts';
import {saveText} from '../report/save.ts';
import type {ClusterState} from '../state/state.ts';
import {teamsIn} from '../ticket/affected.ts';
import {words as gateWords} from '../words/commands/audit.ts';
import {words} from '../words/commands/forecast.ts';
import {words as usage} from '../words/commands/usage.ts';
import {say} from '../words/say.ts';
import {acceptFileFlags, readAcceptFiles} from './accept-flags.ts';
import {defineCommand, type FlagValues} from './command.ts';
import {drainFlags, drainOptionsFrom, outputFlags, sourceFlags} from './flags.ts';
import {log, printResult} from './output.ts';
import {withProgress} from './progress.ts';
import {checkWritable} from './report.ts';
import {openCluster} from './source.ts';
import {openTicket, ticketFlags} from './ticket.ts';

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

async function baselineIn(path: string) {
	const {readBaseline} = await import('../audit/gate/baseline-file.ts');
	return readBaseline(path);
}

/** Manifests go in as `kubectl apply -n` would put them. If nothing but manifests is given, they get nodes. */
async function openAudited(flags: FlagValues<typeof sourceFlags>, namespaces: readonly string[], signal: AbortSignal) {
	const [namespace] = namespaces;
	let hasStandIns = false;
	const adapt = (manifests: readonly ApiObject[], state: ClusterState) => {
		const home = namespaces.length === 1 ? namespace! : 'default';
		const applied = manifests.map((manifest) => asApplied(state, inNamespace(manifest, home)));
		hasStandIns = state.count('Node') + state.count('Pod') === 0 && applied.every(({kind}) => kind !== 'Node');
		return hasStandIns ? withStandIns(applied) : applied;
	};

	const cluster = await openCluster({...flags, namespace}, {signal, adapt});
	log(hasStandIns && say(message('stand-in-nodes', cluster.state.count('Node'))));
	return {cluster, hasStandIns};
}

const inEnglish = (text: Sayable) => say(text, 'en');

export default defineCommand({
	usage: ['audit'],
	description: words.audit,
	flags: {
		namespace: {short: 'n', value: 'NAME', isMultiple: true, description: words.namespaces},
		baseline: {value: 'FILE', description: gateWords.baseline},
		...acceptFileFlags,
		junit: {value: 'FILE', description: words.junit},
		...ticketFlags,
		...drainFlags,
		...sourceFlags,
		...outputFlags,
	},
	examples: [
		'audit',
		'audit --delete-emptydir-data -n shop',
		'audit --from dump.json --junit audit.xml --report audit.md',
		'audit --from dump.json --from manifests/ --baseline main.json --accept-file accepted.yaml',
	],
	async run({flags, signal}) {
		const drain = drainOptionsFrom(flags);
		const namespaces = flags.namespace.flatMap((names) => names.split(','));
		const baseline = flags.baseline === undefined ? undefined : await baselineIn(flags.baseline);
		const acceptances = flags.acceptFile.length > 0 ? await readAcceptFiles(flags.acceptFile) : undefined;
		await checkWritable(flags.junit);
		const ticket = await openTicket(flags);
		const {cluster, hasStandIns} = await openAudited(flags, namespaces, signal);
		checkNamespaces(cluster.state, namespaces);
		const options = {drain, namespaces, signal, baseline, acceptances, hasStandIns, inEnglish};
		const result = await withProgress(async (onProgress) => auditGate(cluster, {...options, onProgress}));
		const heading = headingBlocks(words.auditOf(namespaces), cluster);
		const json = {...gateJson(result), basis: cluster.identity.basis};
		printResult(flags.output, json, () => [...heading, ...gateBlocks(result)]);
		await saveText(flags.junit, async () => {
			const {auditJunit} = await import('../report/audit-junit.ts');
			const teams = teamsIn(cluster.state, flags.ownerLabel);
			const workloads = workloadsIn(cluster.state).filter((workload) => isInNamespaces(workload, namespaces));
			return auditJunit(result, workloads, (id) => teams.ofWorkload(id) ?? splitWorkloadId(id).namespace);
		});
		await ticket?.saveAudit(cluster, result, {drain, namespaces, signal}, [...heading, ...gateBlocks(result, true)]);
		return result.isPassed ? 0 : 1;
	},
});
