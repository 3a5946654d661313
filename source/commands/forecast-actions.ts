// The forms of `forecast` that perform actions as kubectl would.
import {pick} from 'es-toolkit';
import type {Cluster} from '../cluster/cluster.ts';
import {fixesForForecast} from '../audit/fixes/index.ts';
import {futureDrainsOf, withFutureFixes} from '../audit/future-drains.ts';
import {isWaivedBy} from '../forecast/causes.ts';
import {lostWorkIn} from '../forecast/checks/jobs.ts';
import {reportWithDeleted} from '../forecast/deleted.ts';
import {trialOn} from '../forecast/forecast.ts';
import {fixJson, forecastJson} from '../report/forecast-json.ts';
import {section} from '../report/blocks.ts';
import {fixBlocks, forecastBlocks, headingBlocks} from '../report/forecast.ts';
import {futureDrainsBeside, futureDrainsBlock, futureDrainsJson, warningBlock} from '../report/future-drains.ts';
import {baseAfter, baseFor} from '../forecast/rehearse.ts';
import {zonesOf} from '../forecast/zones.ts';
import {unique} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import type {ClusterState} from '../state/state.ts';
import {parseTaintEdit} from '../api/taints.ts';
import type {Action} from '../operations/action.ts';
import {describeAction} from '../operations/describe.ts';
import {asApplied, inNamespace} from '../operations/merge.ts';
import {words} from '../words/commands/forecast.ts';
import {words as usage} from '../words/commands/usage.ts';
import {words as reportWords} from '../words/report/forecast.ts';
import {say} from '../words/say.ts';
import type {FlagValues} from './command.ts';
import {drainFlags, drainOptionsFrom} from './flags.ts';
import {defineForm} from './forecast-form.ts';
import {chooseNodes, selectorFlags} from './nodes.ts';
import {log, print, printResult} from './output.ts';
import {withPlaceholders} from './parse.ts';
import {withProgress} from './progress.ts';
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

function formOf(read: Reader, names: ReadonlyArray<keyof Flags>, help: {usage: string; example: string}) {
	return defineForm({
		...help,
		flags: pick(ownFlags, names),
		async run({input, flags, signal}) {
			const actionsFor = await read(input, flags);
			const cluster = await openCluster({...flags, namespace: undefined}, {signal});
			const actions = actionsFor(cluster);
			const base = await baseFor(cluster, actions, signal);
			const isExcused = isWaivedBy(flags);
			const trial = await trialOn(base, actions, {signal, isExcused});
			const [found, after] = [reportWithDeleted(trial), baseAfter(trial.rehearsal)];
			const change = {actions, base, after, forecast: found};
			const isApplied = actions[0]?.type === 'apply' && found.verdict !== 'blocked';
			const later = isApplied
				? await withProgress(async (onProgress) => futureDrainsOf(change, {signal, onProgress}))
				: undefined;
			const forecast = {...found, notes: [...found.notes, ...lostWorkIn(base, found), ...(later?.notes ?? [])]};
			if (flags.output !== 'json') {
				// Proofs can take far longer than the forecast, which need not wait for them.
				const what = actions.map((action) => say(describeAction(action))).join(reportWords.semicolon);
				print([...headingBlocks(what, cluster), ...futureDrainsBeside(forecastBlocks(forecast), later)]);
			}

			const fixes = await withProgress(async (onProgress) =>
				fixesForForecast(base, actions, forecast, {signal, isExcused, onProgress}),
			);
			const future = later && (await withFutureFixes(change, later, {signal}));
			const json = {
				...forecastJson(forecast),
				fixes: fixes.map((fix) => fixJson(fix)),
				futureDrains: future && futureDrainsJson(future),
				basis: cluster.identity.basis,
			};
			printResult(flags.output, json, () => [section(words.confirmed, fixBlocks(fixes)), futureDrainsBlock(future)]);
			log(flags.output === 'json' && warningBlock(future));
			return forecast.verdict === 'safe' ? 0 : 1;
		},
	});
}

export const drain = formOf(readDrain, [...(Object.keys(drainFlags) as Array<keyof Flags>), 'selector'], {
	usage: 'forecast drain NODE...',
	example: 'forecast drain worker-2 --ignore-daemonsets',
});

export const taint = formOf(readTaint, ['selector', 'deleteEmptydirData'], {
	usage: 'forecast taint NODE... KEY=VALUE:EFFECT',
	example: 'forecast taint worker-2 maintenance=true:NoExecute',
});

export const outage = formOf(readOutage, ['selector', 'zone', 'deleteEmptydirData'], {
	usage: 'forecast outage NODE...|--zone ZONE',
	example: 'forecast outage --zone eu-west-1a --from dump.json',
});

export const apply = formOf(readApply, ['filename', 'namespace', 'deleteEmptydirData'], {
	usage: 'forecast apply FILE...',
	example: 'forecast apply web.yaml -o json',
});
