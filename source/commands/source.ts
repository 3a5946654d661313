import {once} from 'node:events';
import {isWorthMissing, versionOneKinds} from '../api/kinds.ts';
import {connectionFlags, type Cluster} from '../cluster/cluster.ts';
import {longestTimeout} from '../cluster/observers.ts';
import {connection} from '../words/grammar.ts';
import {groupBy} from '../base/collections.ts';
import {parseDuration} from '../base/duration.ts';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Adapter} from '../files/cluster-files.ts';
import {say} from '../words/say.ts';
import type {FlagValues} from './command.ts';
import {liveFlags, type sourceFlags} from './flags.ts';
import {log} from './output.ts';
import {flagName} from './parse.ts';
import {expectShortLives, limitGarbageDuring, limitGarbageIfLarge, tuneForConsole} from './v8-settings.ts';

export type SourceFlags = Omit<FlagValues<typeof sourceFlags>, 'demo'> & {
	readonly demo: boolean | string;
	readonly namespace?: string;
};

type SourceOptions = {
	/** How a simulated cluster's time passes. By default it skips the waiting; the console shows it. */
	readonly pace?: 'instant' | 'real';
	readonly signal?: AbortSignal;
	/** For an answer that rests on none of the newer kinds, which are then not waited for. */
	readonly extent?: 'brief';
	/** What `--from` makes of plain manifests. */
	readonly adapt?: Adapter;
};

/** The first of the flags given that only a live cluster can answer to. */
function liveFlagIn(flags: SourceFlags): string | undefined {
	const names = ['twin', 'context', ...Object.keys(liveFlags)] as Array<keyof SourceFlags>;
	const name = names.find((name) => [flags[name]].flat().some(Boolean));
	return name && flagName(name);
}

/** As with kubectl, a bare number counts seconds, and 0 sets no limit. */
function timingFor({requestTimeout = '0'}: SourceFlags) {
	const limit = Math.min(parseDuration(requestTimeout.replace(/^\d+$/, '$&s')), longestTimeout);
	return limit > 0 ? {connect: limit, reply: limit, request: limit} : undefined;
}

function checkOneSource(flags: SourceFlags): void {
	const given = [flags.demo && '--demo', flags.from.length > 0 && '--from', liveFlagIn(flags)];
	const named = given.filter((flag) => typeof flag === 'string');
	if (named.length > 1) {
		throw new InputError(message('sources-differ', named));
	}
}

function assertFound(cluster: Cluster | undefined): asserts cluster {
	if (!cluster) {
		throw new InputError(message('no-kubeconfig'));
	}
}

async function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
	await Promise.race([work, ...(signal ? [once(signal, 'abort')] : [])]);
	signal?.throwIfAborted();
	return work;
}

/** A copy cannot ask later which ConfigMaps and Secrets exist. */
export async function findReferences(cluster: Cluster, signal?: AbortSignal): Promise<void> {
	await unlessAborted(Promise.resolve(cluster.lookUpReferences?.(cluster.state.all('Pod'))), signal);
}

export async function openDemo(pace: 'instant' | 'real', variant?: string): Promise<Cluster> {
	const demo = await import('../simulator/demo.ts');
	return demo.openDemo({pace, variant});
}

async function reach(
	flags: SourceFlags,
	{pace = 'instant', signal, adapt}: SourceOptions,
): Promise<Cluster | undefined> {
	const {demo, from, twin} = flags;
	checkOneSource(flags);
	if (demo) {
		return openDemo(pace, demo === true ? undefined : demo);
	}

	if (from.length > 0) {
		const {readClusterFiles} = await import('../files/cluster-files.ts');
		const {simulateFile} = await import('../simulator/from-objects.ts');
		return simulateFile(await unlessAborted(limitGarbageDuring(readClusterFiles(from, adapt)), signal), {pace});
	}

	const {connect} = await import('../live/index.ts');
	const isReadonly = flags.readonly || twin;
	connection.flags = connectionFlags(flags);
	const live = await unlessAborted(connect({...flags, isReadonly, timing: timingFor(flags)}), signal);
	connection.flags = live?.identity.flags ?? [];
	if (!live && !liveFlagIn(flags)) {
		return undefined;
	}

	assertFound(live);
	if (!twin) {
		return live;
	}

	const simulated = await import('../simulator/index.ts');
	await unlessAborted(live.loaded(), signal);
	await findReferences(live, signal);
	const copy = simulated.SimulatedCluster.copyOf(live, {pace});
	live.close();
	return copy;
}

/** The cluster that the flags name, which may still be loading; undefined if they name none and there is no kubeconfig. */
export async function startCluster(flags: SourceFlags, options: SourceOptions = {}): Promise<Cluster | undefined> {
	const cluster = await reach(flags, options);
	if (options.pace === 'real') {
		tuneForConsole(cluster);
	}

	return cluster;
}

/** The cluster that the flags name, fully loaded. */
export async function openCluster(flags: SourceFlags, options: SourceOptions = {}): Promise<Cluster> {
	const cluster = await startCluster(flags, options);
	assertFound(cluster);
	await unlessAborted(cluster.loaded(options.extent), options.signal);
	await whenLoaded(cluster, options.signal);
	const {gaps} = cluster.state;
	const newer = [...gaps.keys()].filter((kind) => isWorthMissing(kind));
	for (const [reason, kinds] of groupBy(options.extent ? [] : newer, (kind) => say(gaps.get(kind) ?? ''))) {
		log(say(message('newer-kinds-not-seen', reason, kinds)));
	}

	return cluster;
}

/** Waits for what the map draws, and logs what of that could not be read. */
export async function whenLoaded(cluster: Cluster, signal?: AbortSignal): Promise<Cluster> {
	await unlessAborted(cluster.loaded('brief'), signal);
	const {gaps} = cluster.state;
	limitGarbageIfLarge(cluster.state);
	expectShortLives();
	const unseen = [...gaps.keys()].filter((kind) => versionOneKinds.includes(kind));
	for (const [reason, kinds] of groupBy(unseen, (kind) => say(gaps.get(kind) ?? ''))) {
		log(say(message('kinds-not-seen', reason, kinds)));
	}

	return cluster;
}

/** A recording holds English, whatever the locale. */
export async function startRecording(cluster: Cluster, path: string) {
	const {record} = await import('../recording/record.ts');
	return record(cluster, path, (text) => say(text, 'en'));
}
