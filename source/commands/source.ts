import {once} from 'node:events';
import type {Cluster} from '../cluster/cluster.ts';
import {InputError} from '../model/errors.ts';
import type {FlagValues} from './command.ts';
import type {sourceFlags} from './flags.ts';
import {log} from './output.ts';

export type SourceFlags = FlagValues<typeof sourceFlags> & {readonly namespace?: string};

export type SourceOptions = {
	/** How a simulated cluster's time passes. By default it skips the waiting. */
	readonly pace?: 'instant' | 'real';
	readonly signal?: AbortSignal;
};

function checkOneSource({demo, twin, from, kubeconfig, context}: SourceFlags): void {
	const live = (twin && '--twin') || (context && '--context') || (kubeconfig && '--kubeconfig');
	const named = [demo && '--demo', from.length > 0 && '--from', live].filter(Boolean);
	if (named.length > 1) {
		throw new InputError(`${named.join(' and ')} name different clusters.`, 'Keep one of them.');
	}
}

async function waitUntilLoaded(cluster: Cluster, signal?: AbortSignal): Promise<void> {
	signal?.throwIfAborted();
	await Promise.race([cluster.loaded(), ...(signal ? [once(signal, 'abort')] : [])]);
	signal?.throwIfAborted();
}

/** The cluster that the flags name, which may still be loading; undefined if they name none and there is no kubeconfig. */
export async function startCluster(flags: SourceFlags, options: SourceOptions = {}): Promise<Cluster | undefined> {
	checkOneSource(flags);
	options.signal?.throwIfAborted();
	const {kubeconfig, context, namespace} = flags;
	const {connect} = await import('../cluster/live/index.ts');
	const live = await connect({kubeconfig, context, namespace, isReadonly: flags.readonly || flags.twin});
	return live;
}

export const noKubeconfig = (): InputError =>
	new InputError(
		'There is no kubeconfig: KUBECONFIG names none, and ~/.kube/config does not exist.',
		'Pass --kubeconfig FILE, or try the built-in cluster with --demo.',
	);

/** The cluster that the flags name, fully loaded. What could not be read is logged. */
export async function openCluster(flags: SourceFlags, options: SourceOptions = {}): Promise<Cluster> {
	const cluster = await startCluster(flags, options);
	if (!cluster) {
		throw noKubeconfig();
	}

	await waitUntilLoaded(cluster, options.signal);
	log([...cluster.state.gaps].map(([kind, reason]) => `Not seen: ${kind} (${reason})`));
	return cluster;
}
