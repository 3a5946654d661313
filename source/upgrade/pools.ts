import type {Node} from '../api/records.ts';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import {namesOf} from './machines.ts';
import {builtInPlatforms} from './platforms/built-in.ts';
import type {Platform} from './platforms/platform.ts';
import {recognisePools, type Pool} from './platforms/recognise.ts';

/** The pools that an upgrade of these nodes rolls. Each has a note of the nodes that no platform would take. */
export async function poolsToUpgrade(state: ClusterState, nodes: readonly Node[], chosen?: Platform): Promise<Pool[]> {
	if (nodes.length === 0) {
		throw new InputError(message('upgrade-no-nodes'));
	}

	const platforms = await builtInPlatforms();
	const {pools, unrecognised} = recognisePools(state, nodes, platforms, chosen);
	if (pools.length === 0) {
		const names = platforms.map(({name}) => name);
		throw new InputError(message('upgrade-unrecognised', names));
	}

	const notes = unrecognised.length > 0 ? [message('nodes-of-no-platform', namesOf(unrecognised))] : [];
	return pools.map((pool) => ({...pool, notes: [...notes, ...pool.notes]}));
}
