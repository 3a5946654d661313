import type {ApiObject} from '../api/objects.ts';
import {ApiError, RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {keyOf, type Reference} from '../api/kinds.ts';
import {toApiObject} from '../api/read/index.ts';
import type {ClusterState} from '../state/state.ts';
import type {ClusterEvent, Right} from '../cluster/cluster.ts';
import {ObservedCluster} from '../cluster/observers.ts';

async function refuse(): Promise<never> {
	throw new RefusalError(message('replay-read-only'));
}

/** The part of `Cluster` that would need a server. */
export abstract class ReadOnlyCluster extends ObservedCluster {
	readonly create = refuse;
	readonly replace = refuse;
	readonly patch = refuse;
	readonly delete = refuse;
	readonly evict = refuse;
	readonly setPower = refuse;
	abstract readonly state: ClusterState;

	async loaded(): Promise<void> {
		// It is read whole before it is opened.
	}

	async fetch(reference: Reference): Promise<ApiObject> {
		const record = this.state.find(reference);
		if (!record) {
			throw new ApiError(404, message('not-in-replay', reference.kind, keyOf(reference)));
		}

		return toApiObject(record);
	}

	async events(): Promise<ClusterEvent[]> {
		return [];
	}

	async usage(): Promise<undefined> {
		return undefined;
	}

	async missingRights(rights: readonly Right[]): Promise<Right[]> {
		return [...rights];
	}
}
