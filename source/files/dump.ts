// A dump does not say what was asked for, so that is worked out from what it holds.
import {
	groupOfCustom,
	idOf,
	isReferenced,
	isWorkloadKind,
	kindNames,
	kinds,
	listedKinds,
	versionOneKinds,
	workloadId,
	type Kind,
} from '../api/kinds.ts';
import type {ApiObject} from '../api/objects.ts';
import type {AnyRecord, Workload} from '../api/records.ts';
import {unique} from '../base/collections.ts';
import {isFields} from '../base/fields.ts';
import {message, type Message, type Sayable} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';

// The whole command fails if one of its kinds is not served.
const dumpedKinds: readonly Kind[] = listedKinds.filter((kind) => !groupOfCustom(kind));

export const dumpCommand = `kubectl get ${dumpedKinds.map((kind) => kinds[kind].resource).join(',')} -A -o json > cluster.json`;

/** Nothing points to these. A pod names its owner and its claims, so that their absence shows of itself. */
const unnamedKinds = [
	'PodDisruptionBudget',
	'LimitRange',
	'ResourceQuota',
	'PriorityClass',
	'Namespace',
	'Service',
	'CSINode',
] as const;

type Contents = {count: number; readonly kinds: Set<Kind>; readonly namespaces: Set<string>};

/** Takes note of a dump's objects, then of what it cannot speak of. */
export class DumpSurvey {
	readonly #files = new Map<Sayable, Contents>();
	readonly #running = new Map<string, Workload>();
	/** By file and kind of list, how many items each had. */
	readonly #lists = new Map<Sayable, Map<string, number[]>>();

	constructor(readonly state: ClusterState) {}

	add(record: AnyRecord, file: Sayable): void {
		const contents = this.#files.get(file) ?? {count: 0, kinds: new Set(), namespaces: new Set()};
		this.#files.set(file, contents);
		contents.count++;
		contents.kinds.add(record.kind);
		if (record.namespace) {
			contents.namespaces.add(record.namespace);
		}
	}

	addList(kind: string, size: number, file: Sayable): void {
		const lists = this.#lists.get(file) ?? new Map<string, number[]>();
		const sizes = lists.get(kind) ?? [];
		sizes.push(size);
		this.#lists.set(file, lists.set(kind, sizes));
	}

	addStatus(record: AnyRecord, {status}: ApiObject): void {
		// A Deployment speaks for its ReplicaSets: a rollout may have moved on since the pods were listed.
		const isTop = isWorkloadKind(record.kind) && !(record.kind === 'ReplicaSet' && record.owner);
		if (isTop && isFields(status) && Number(status.readyReplicas ?? status.numberReady) > 0) {
			this.#running.set(idOf(record), record as Workload);
		}
	}

	conclude(hasManifests: boolean): void {
		const {state} = this;
		const namespaces = new Set([...this.#files.values()].flatMap((contents) => [...contents.namespaces]));
		// Manifests on borrowed nodes describe a cluster of their own.
		if (this.#files.size === 0 || (hasManifests && namespaces.size === 0)) {
			return;
		}

		const hasOwnService = state.get('Service', 'default/kubernetes') !== undefined;
		const clusterInfo = this.#clusterInfo(hasOwnService);
		const isPartial =
			clusterInfo !== undefined ||
			!hasOwnService ||
			state.count('Namespace') === 0 ||
			!state.all('PriorityClass').some(({name}) => name.startsWith('system-'));
		// Every cluster has these too, and only `dumpCommand` asks for both.
		const isByCommand = state.get('APIService', 'v1.') !== undefined && state.count('ServiceAccount') > 0;
		const [only] = namespaces.size === 1 && (!hasOwnService || isByCommand) ? namespaces : [];
		const narrowness = only ? message('dump-one-namespace', only) : clusterInfo?.narrowness;
		const podGap = narrowness ?? this.missingPods(isPartial);
		if (podGap) {
			state.gaps.set('Pod', podGap);
		}

		if (isPartial) {
			this.#noteUnnamedKinds(clusterInfo ? message('dump-lacks-kind', message('a-cluster-info-dump')) : podGap);
		}

		this.#noteNewerKinds(isByCommand);
	}

	/** Whether a file lists the kind there. One that has a single namespace may have been made with `-n`. */
	covers(kind: Kind, namespace: string): boolean {
		return [...this.#files.values()].some(
			({kinds: held, namespaces}) =>
				held.has(kind) && (namespace === '' || namespaces.size > 1 || namespaces.has(namespace)),
		);
	}

	missingPods(isPartial: boolean): Message | undefined {
		const {state} = this;
		const ownerOf = ({namespace, owner}: AnyRecord) => (owner ? workloadId(namespace, owner.kind, owner.name) : '');
		const bare = [...this.#running].filter(([id]) => state.podsOf(id).length === 0);
		// A pod's `workload` is a guess from its labels, so the owners have the last word.
		const owners = new Set(bare.length > 0 ? state.all('Pod').map((pod) => ownerOf(pod)) : []);
		const [id] =
			bare.find(([id]) => !owners.has(id) && !state.replicaSetsOf(id).some((set) => owners.has(idOf(set)))) ?? [];
		if (id) {
			return message('dump-without-pods', id);
		}

		return isPartial && state.count('Pod') === 0 ? message('dump-partial') : undefined;
	}

	/** What `kubectl cluster-info dump` prints is the nodes, then a few lists for each namespace, which it does not name. */
	#clusterInfo(hasOwnService: boolean): {narrowness?: Message} | undefined {
		const pods = [...this.#lists.values()]
			.find(
				(lists) =>
					lists.has('NodeList') &&
					lists.has('PodList') &&
					!lists.has('NamespaceList') &&
					!lists.has('PodDisruptionBudgetList'),
			)
			?.get('PodList');
		if (!pods) {
			return undefined;
		}

		// Every cluster has four, and nobody would ask for the two that are empty: kube-public and kube-node-lease.
		const isWhole = hasOwnService && pods.length >= 4 && pods.filter((size) => size === 0).length >= 2;
		return isWhole ? {} : {narrowness: message('dump-some-namespaces', message('a-cluster-info-dump'))};
	}

	#noteUnnamedKinds(reason = message('dump-partial')): void {
		const inhabited = unique(this.state.all('Pod').map(({namespace}) => namespace));
		for (const kind of unnamedKinds) {
			const unseen = kinds[kind].isNamespaced ? inhabited.filter((namespace) => !this.covers(kind, namespace)) : [];
			if (this.state.count(kind) === 0) {
				this.state.gaps.set(kind, reason);
			} else if (unseen.length > 0) {
				this.state.gaps.set(kind, message('dump-lacks-namespaces', message('a-dump'), unseen));
			}
		}
	}

	#noteNewerKinds(isByCommand: boolean): void {
		const {state} = this;
		for (const kind of kindNames) {
			// The command has not always asked for CronJobs.
			const isAsked =
				versionOneKinds.includes(kind) || (isByCommand && dumpedKinds.includes(kind) && kind !== 'CronJob');
			const scopes = isReferenced(kind) ? this.#scopesOf(kind) : undefined;
			if (scopes?.size) {
				state.searched.set(kind, scopes);
			} else if (!isAsked && (scopes ?? state.count(kind) === 0)) {
				state.gaps.set(kind, message('kind-not-held'));
			}
		}
	}

	/** A file is one answer of kubectl: for every namespace, for one with `-n`, or for one object by its name. */
	#scopesOf(kind: Kind): Set<string> {
		const lists = [...this.#files.values()].filter((contents) => contents.kinds.has(kind) && contents.count > 1);
		return new Set(lists.flatMap(({namespaces}) => (namespaces.size > 1 ? [''] : [...namespaces])));
	}
}
