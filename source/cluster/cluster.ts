import path from 'node:path';
import type {ApiObject} from '../api/objects.ts';
import {RefusalError} from '../base/errors.ts';
import {message, type Sayable} from '../base/message.ts';
import type {Kind, Reference} from '../api/kinds.ts';
import type {Resources} from '../api/quantity.ts';
import type {Change, Pod} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';

/** The name under which the API server records kubedrill's writes. */
export const fieldManager = 'kubedrill';

export type Identity = {
	readonly mode: 'live' | 'simulated' | 'replay';
	/** The kubeconfig context, the host that `--server` names, `demo`, or a file's name. */
	readonly name: string;
	/** The server's address, or what a copy was made from. */
	readonly origin: Sayable;
	/** A live server's address. */
	readonly server?: string;
	/** The user who is impersonated. */
	readonly as?: string;
	/** Such as `v1.34.3`; empty while unknown. */
	readonly version: string;
	/** The flags by which kubectl and kubedrill reach the live cluster that this is, or is a twin of. */
	readonly flags?: readonly string[];
	/** The context's default namespace. */
	readonly namespace: string;
	readonly isReadonly: boolean;
	/** For a copy of a file, what its answers rest on: `3 nodes, 14 pods and 0 budgets in dump.json`. */
	readonly basis?: Sayable;
};

/** The flags of kubectl that replace parts of a context. */
export type Overrides = Readonly<{
	server?: string;
	certificateAuthority?: string;
	insecureSkipTlsVerify?: boolean;
	token?: string;
	as?: string;
	asGroup?: readonly string[];
	asUid?: string;
}>;

/** For a command to paste, perhaps in another folder. They never hold the token, or a password in the server's address. */
export function connectionFlags(given: Overrides & {kubeconfig?: string; context?: string}): string[] {
	const {kubeconfig, certificateAuthority: authority, asGroup = []} = given;
	const values: Array<[string, string | undefined]> = [
		['--kubeconfig', kubeconfig && path.resolve(kubeconfig)],
		['--context', given.context],
		['--server', given.server?.replace(/^(\w+:\/\/)?[^/]*@/, '$1')],
		['--certificate-authority', authority && path.resolve(authority)],
		['--as', given.as],
		...asGroup.map((group): [string, string] => ['--as-group', group]),
		['--as-uid', given.asUid],
	];
	return [
		...values.flatMap(([flag, value]) => (value ? [flag, value] : [])),
		...(given.insecureSkipTlsVerify ? ['--insecure-skip-tls-verify'] : []),
	];
}

/** How far the state can be trusted. */
export type Link =
	| {readonly status: 'loading'; readonly pending: readonly Kind[]; readonly expectedPods?: number}
	/** `isFilling` while the newer kinds, which the map does not draw, have yet to be listed. */
	| {readonly status: 'current'; readonly isFilling?: true}
	| {readonly status: 'stale'; readonly since: number; readonly reason: Sayable};

export type WaitOptions = {
	/** On the cluster's clock. */
	readonly deadline?: number;
	readonly signal?: AbortSignal;
	/** The deadline is only a retry in case a change was missed: no reason for a simulation to keep running. */
	readonly isPeriodic?: boolean;
};

export type ReadOptions = {readonly signal?: AbortSignal};
export type WriteOptions = ReadOptions & {readonly isDryRun?: boolean};
export type RemovalOptions = WriteOptions & {readonly gracePeriodSeconds?: number};

export type ClusterEvent = Readonly<{at: number; type: string; reason: string; message: string}>;

export type Right = {
	readonly verb: 'create' | 'update' | 'patch' | 'delete';
	readonly kind: Kind;
	readonly subresource?: 'eviction';
	readonly namespace?: string;
};

/** What `until` throws on a simulated cluster that skips waiting, when nothing is left to happen. */
export class StalledError extends RefusalError {
	constructor() {
		super(message('simulation-stalled'));
	}
}

/**
A cluster, live or simulated.

A write fails with an `ApiError` that carries the API server's status, and with a `RefusalError` if the cluster is
read-only. When it resolves, `state` already shows it. Reads and writes ride out a short outage; a longer one shows as
an `AccessError`, a 429 or a 5xx, and as nothing else.
*/
export type Cluster = {
	readonly identity: Identity;
	readonly state: ClusterState;
	readonly link: Link;

	/** Milliseconds since the epoch, on the cluster's clock. */
	now(): number;

	/** Resolves once every kind has been listed, or found unreadable and noted in `state.gaps`. `brief` leaves out the newer kinds. */
	loaded(extent?: 'brief'): Promise<void>;

	/** Finds out which of the ConfigMaps and Secrets that these pods name exist, so that `state.lacks` can tell. */
	lookUpReferences?(pods: readonly Pod[]): Promise<void>;

	/** Calls back after each change to `state`, except those of the first listing. Returns how to stop. */
	subscribe(listener: (change: Change) => void): () => void;

	/** Calls back after each batch of changes, and when `link` or `identity` changes. Returns how to stop. */
	onUpdate(listener: () => void): () => void;

	/**
	The only way to wait. Resolves with the predicate's first truthy result, checked now and after each batch of changes,
	or with undefined at the deadline. Rejects with the signal's reason, or with what the predicate throws.
	*/
	until<Result>(predicate: () => Result | false | undefined, options?: WaitOptions): Promise<Result | undefined>;

	/** The object as the server has it now: whole if live, placement data only if simulated. */
	fetch(reference: Reference, options?: ReadOptions): Promise<ApiObject>;
	events(reference: Reference): Promise<ClusterEvent[]>;

	/** What a node or pod really uses; undefined where no metrics are served. */
	usage(reference: Reference): Promise<Resources | undefined>;

	/** When a live node last renewed its Lease, by its own clock. Undefined if it has none, or it may not be read. */
	heartbeat?(node: string, options?: ReadOptions): Promise<number | undefined>;

	/** Those of the rights that the user lacks. */
	missingRights(rights: readonly Right[]): Promise<Right[]>;

	/** Takes any namespaced kind; one that has no bearing on placement never shows in `state`. */
	create(object: ApiObject, options?: WriteOptions): Promise<void>;

	/** A `metadata.resourceVersion` in the object or the patch makes the write fail with 409 if it is out of date. */
	replace(object: ApiObject, options?: WriteOptions): Promise<void>;

	/** What a live server would store for `replace`, by a dry run that also refuses unknown fields. */
	asStored?(object: ApiObject, options?: ReadOptions): Promise<ApiObject>;

	/** A JSON merge patch: null removes a field, and a list is replaced whole. */
	patch(reference: Reference, patch: Readonly<Record<string, unknown>>, options?: WriteOptions): Promise<void>;

	/** With a `uid`, fails with 409 if the name now belongs to another object. Dependents go in the background. */
	delete(reference: Reference & {readonly uid?: string}, options?: RemovalOptions): Promise<void>;

	/** Asks the Eviction API once, with the pod's UID as a precondition. A budget's refusal is a 429. */
	evict(pod: Pod, options?: RemovalOptions): Promise<void>;

	/** Stops or starts a node's machine. Only a simulated cluster can; a live one refuses. */
	setPower(node: string, isOn: boolean): Promise<void>;

	close(): void;
};
