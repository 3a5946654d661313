import {pickBy} from 'es-toolkit';
import type {Cluster} from '../cluster/cluster.ts';
import {fixesForForecast} from '../audit/fixes/index.ts';
import {lostWorkIn} from '../forecast/checks/jobs.ts';
import {forecastOn} from '../forecast/forecast.ts';
import {fixJson, forecastJson} from '../report/forecast-json.ts';
import {section} from '../report/blocks.ts';
import {fixBlocks, forecastBlocks, headingBlocks} from '../report/forecast.ts';
import {baseFor} from '../forecast/rehearse.ts';
import {zonesOf} from '../forecast/zones.ts';
import type {ApiObject} from '../api/objects.ts';
import {unique} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import {kinds, knownKind} from '../api/kinds.ts';
import {nearestWord} from '../base/spelling.ts';
import type {ClusterState} from '../state/state.ts';
import {parseTaintEdit} from '../api/taints.ts';
import type {Action} from '../operations/action.ts';
import {describeAction} from '../operations/describe.ts';
import {asApplied} from '../operations/merge.ts';
import {words} from '../words/commands/forecast.ts';
import {words as usage} from '../words/commands/usage.ts';
import {words as reportWords} from '../words/report/forecast.ts';
import {say} from '../words/say.ts';
import {defineCommand, type FlagValues} from './command.ts';
import {drainFlags, drainOptionsFrom, outputFlags, sourceFlags} from './flags.ts';
import {chooseNodes, selectorFlags} from './nodes.ts';
import {print, printResult} from './output.ts';
import {flagName, withPlaceholders} from './parse.ts';
import {withProgress} from './report.ts';
import {openCluster} from './source.ts';

const ownFlags = {
	...drainFlags,
	...selectorFlags,
	zone: {value: 'ZONE', isMultiple: true, description: words.zone},
	filename: {short: 'f', value: 'FILE', isMultiple: true, description: words.filename},
	namespace: {short: 'n', value: 'NAME', description: words.namespace},
} as const;

type Flags = FlagValues<typeof ownFlags>;

/** Checks the usage at once, and leaves what needs the cluster for when it is open. */
type Reader = (input: readonly string[], flags: Flags) => Promise<(cluster: Cluster) => Action[]>;

const usageHint = (form: string) => `${usage.usageIs}kubedrill forecast ${withPlaceholders(form)}`;

const readDrain: Reader = async (input, flags) => {
	const [choose, options] = [chooseNodes(input, flags.selector), drainOptionsFrom(flags)];
	return ({state}) => [{type: 'drain', nodes: choose(state), options}];
};

const readTaint: Reader = async (input, flags) => {
	const parts = /^nodes?$/.test(input[0] ?? '') && input.length > 2 ? input.slice(1) : input;
	const isTaint = (word: string, index: number) => index === parts.length - 1 || /[=:]|-$/.test(word);
	const edits = parts.filter((word, index) => isTaint(word, index)).map((word) => parseTaintEdit(word));
	if (edits.length === 0) {
		throw new InputError(words.noTaint, usageHint('taint NODE KEY=VALUE:EFFECT'));
	}

	const names = parts.filter((word, index) => !isTaint(word, index));
	const choose = chooseNodes(names, flags.selector);
	// Kubectl sets them all in one write, so none of the evicted pods can come back before the others hold.
	const isEvicting = (edit: (typeof edits)[number]) => Number('add' in edit && edit.add.effect === 'NoExecute');
	const ordered = edits.toSorted((a, b) => isEvicting(a) - isEvicting(b));
	return ({state}) => ordered.map((edit) => ({type: 'taint', nodes: choose(state), edit}));
};

function nodesInZone(state: ClusterState, zone: string): readonly string[] {
	const zones = zonesOf(state.nodes());
	const nodes = zones.get(zone);
	if (!nodes) {
		throw new InputError(words.emptyZone(zone), words.zones([...zones.keys()]));
	}

	return nodes;
}

const readOutage: Reader = async (input, {zone, selector}) => {
	const choose =
		zone.length > 0 && input.length === 0 && selector === undefined ? () => [] : chooseNodes(input, selector);
	return ({state}) => [
		{type: 'outage', nodes: unique([...choose(state), ...zone.flatMap((name) => nodesInZone(state, name))])},
	];
};

/** To kubectl, an empty namespace is none. */
function inNamespace(object: ApiObject, namespace: string): ApiObject {
	const kind = knownKind(object);
	const isMissing = kind && kinds[kind].isNamespaced && !object.metadata.namespace;
	return isMissing ? {...object, metadata: {...object.metadata, namespace}} : object;
}

const readApply: Reader = async (input, {filename, namespace}) => {
	const paths = [...input, ...filename];
	if (paths.length === 0) {
		throw new InputError(words.noFile, usageHint('apply FILE'));
	}

	const {readManifests} = await import('../files/manifests.ts');
	const objects = await readManifests(paths);
	return ({identity, state}) => [
		{
			type: 'apply',
			objects: objects.map((object) => asApplied(state, inNamespace(object, namespace ?? identity.namespace))),
		},
	];
};

const forms = new Map([
	['drain', {read: readDrain, flags: [...Object.keys(drainFlags), 'selector']}],
	['taint', {read: readTaint, flags: ['selector', 'deleteEmptydirData']}],
	['outage', {read: readOutage, flags: ['selector', 'zone', 'deleteEmptydirData']}],
	['apply', {read: readApply, flags: ['filename', 'namespace', 'deleteEmptydirData']}],
]);

async function readActions([word = '', ...input]: readonly string[], flags: Flags) {
	const form = forms.get(word);
	if (!form) {
		const names = [...forms.keys()];
		const hint = usage.didYouMean(nearestWord(word, names)) ?? usage.useOneOf(names.join(', '));
		throw new InputError(words.noForm(word), hint);
	}

	const isGiven = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value));
	const given = Object.keys(pickBy(flags, isGiven));
	const stray = given.find((name) => name in ownFlags && !form.flags.includes(name));
	if (stray) {
		throw new InputError(words.strayFlag(flagName(stray), word), usage.seeHelp('kubedrill forecast'));
	}

	return form.read(input, flags);
}

export default defineCommand({
	usage: [
		'forecast drain NODE...',
		'forecast taint NODE... KEY=VALUE:EFFECT',
		'forecast outage NODE...|--zone ZONE',
		'forecast apply FILE...',
	],
	description: words.forecast,
	arguments: [1, Infinity],
	flags: {...ownFlags, ...sourceFlags, ...outputFlags},
	examples: [
		'forecast drain worker-2 --ignore-daemonsets',
		'forecast taint worker-2 maintenance=true:NoExecute',
		'forecast outage --zone eu-west-1a --from dump.json',
		'forecast apply web.yaml -o json',
	],
	async run({input, flags, signal}) {
		const actionsFor = await readActions(input, flags);
		const cluster = await openCluster({...flags, namespace: undefined}, {signal});
		const actions = actionsFor(cluster);
		const base = await baseFor(cluster, actions, signal);
		const isExcused = ({cause}: {cause: string}) => cause === 'local-data' && flags.deleteEmptydirData;
		const {forecast: found} = await forecastOn(base, actions, {signal, isExcused});
		const forecast = {...found, notes: [...found.notes, ...lostWorkIn(base, found)]};
		if (flags.output !== 'json') {
			// Proofs can take far longer than the forecast, which need not wait for them.
			const what = actions.map((action) => say(describeAction(action))).join(reportWords.semicolon);
			print([...headingBlocks(what, cluster), ...forecastBlocks(forecast)]);
		}

		const fixes = await withProgress(async (onProgress) =>
			fixesForForecast(base, actions, forecast, {signal, isExcused, onProgress}),
		);
		const json = {...forecastJson(forecast), fixes: fixes.map((fix) => fixJson(fix)), basis: cluster.identity.basis};
		printResult(flags.output, json, () => [section(words.confirmed, fixBlocks(fixes))]);
		return forecast.verdict === 'safe' ? 0 : 1;
	},
});
