import {keyOf, kinds, type NameOnlyKind} from '../api/kinds.ts';
import type {ApiObject} from '../api/objects.ts';
import {autoscalerStatus, readAutoscalerStatus} from '../api/read/autoscaler-status.ts';
import {readMeta} from '../api/read/meta.ts';
import type {Pod} from '../api/records.ts';
import {groupBy} from '../base/collections.ts';
import {hasStatus, KubedrillError} from '../base/errors.ts';
import {message, type Sayable} from '../base/message.ts';
import {referencesOf} from '../placement/claims.ts';
import type {ClusterState} from '../state/state.ts';
import {absentOn} from './failures.ts';
import {objectPath, pathOf} from './paths.ts';
import {glance, type Linked} from './patience.ts';

type Wanted = {readonly kind: NameOnlyKind; readonly namespace: string; readonly name: string};
type Table = {readonly metadata?: {readonly continue?: string}; readonly rows?: ReadonlyArray<{cells: string[]}>};

// Not PartialObjectMetadata: `kubectl apply` keeps a copy of the contents in an annotation.
const accept = 'application/json;as=Table;g=meta.k8s.io;v=v1';
const mostAskedByName = 50;
const mostAtOnce = 8;

/** Finds out whether the ConfigMaps and Secrets that pods name exist, as `kubectl get` shows them: without contents. */
export class References {
	/** When each was last asked about. */
	readonly #askedAt = new Map<string, number>();
	#turn: Promise<unknown> = Promise.resolve();

	constructor(readonly cluster: Linked & {readonly state: ClusterState}) {}

	async lookUp(pods: readonly Pod[]): Promise<void> {
		const work = this.#turn.then(async () => {
			await Promise.all([this.#lookUp('ConfigMap', pods), this.#lookUp('Secret', pods), this.readAutoscaler()]);
		});
		this.#turn = work.catch(() => undefined);
		return work;
	}

	/** Most clusters have none, and it only ever adds advice, so a failure is no gap. */
	async readAutoscaler(): Promise<void> {
		const {cluster} = this;
		if (!this.#isDue('autoscaler')) {
			return;
		}

		try {
			const object = await glance<ApiObject>(cluster, {path: objectPath(autoscalerStatus)});
			cluster.state.put(await readAutoscalerStatus(object));
		} catch (error) {
			reasonOf(error);
			cluster.state.remove('ConfigMap', keyOf(autoscalerStatus));
		}
	}

	#isDue(id: string): boolean {
		const now = performance.now();
		const isDue = now - (this.#askedAt.get(id) ?? -Infinity) >= this.cluster.client.timing.names;
		if (isDue) {
			this.#askedAt.set(id, now);
		}

		return isDue;
	}

	async #lookUp(kind: NameOnlyKind, pods: readonly Pod[]): Promise<void> {
		const {state} = this.cluster;
		const wanted = pods
			.flatMap((pod) => referencesOf(state, pod))
			.filter((each) => each.kind === kind && this.#isDue(`${kind} ${keyOf(each)}`));
		// A table's rows do not give their namespace, so many names take a request for each namespace.
		const batches = [
			...groupBy(wanted, (each) => (wanted.length > mostAskedByName ? each.namespace : keyOf(each))).values(),
		];
		const answers = new Map<Wanted, boolean>();
		const failures: Sayable[] = [];
		const askInTurn = async () => {
			// An account without the right is not to fill the audit log with refusals.
			for (let batch; (answers.size > 0 || failures.length < mostAtOnce) && (batch = batches.pop());) {
				try {
					const names = await this.#namesOf(batch);
					for (const each of batch) {
						answers.set(each, names.has(each.name));
					}
				} catch (error) {
					failures.push(reasonOf(error));
				}
			}
		};

		await Promise.all(Array.from({length: mostAtOnce}, askInTurn));
		const searched = new Set(state.searched.get(kind));
		for (const each of wanted) {
			const key = keyOf(each);
			searched[answers.has(each) ? 'add' : 'delete'](key);
			if (!answers.get(each)) {
				state.remove(kind, key);
			} else if (!state.get(kind, key)) {
				state.put(readMeta(kind, each));
			}
		}

		state.searched.set(kind, searched);
		if (failures[0] !== undefined) {
			state.gaps.set(kind, failures[0]);
		}
	}

	/** Those that exist, and perhaps others of their namespace. */
	async #namesOf(batch: readonly Wanted[]): Promise<Set<string | undefined>> {
		const {cluster} = this;
		const {kind, namespace, name} = batch[0]!;
		const query = {includeObject: 'None'};
		if (batch.length === 1) {
			// While the server is away, a gateway may say 404 of anything.
			const orAbsent = absentOn(...(cluster.link.status === 'stale' ? [] : [404]));
			const found = await glance<Table>(cluster, {path: objectPath({kind, namespace, name}), accept, query}).catch(
				orAbsent,
			);
			return new Set(found && [name]);
		}

		const names = new Set<string | undefined>();
		const path = pathOf(kinds[kind], namespace);
		let token: string | undefined;
		do {
			const {metadata, rows}: Table = await glance(cluster, {
				path,
				accept,
				query: {...query, limit: 500, continue: token},
			});
			if (rows === undefined) {
				throw cluster.client.garbled();
			}

			for (const {cells} of rows ?? []) {
				names.add(cells[0]);
			}

			token = metadata?.continue;
		} while (token);

		return names;
	}
}

function reasonOf(error: unknown): Sayable {
	if (!(error instanceof KubedrillError)) {
		throw error;
	}

	return hasStatus(error, 403) ? message('gap-may-not-list') : error.text;
}
