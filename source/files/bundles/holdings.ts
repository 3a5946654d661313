// A bundle's files say what was collected, so what it leaves out need not be guessed from its objects.
import {isReferenced, isWorkloadKind, keyOf, kindNames, kinds, versionOneKinds, type Kind} from '../../api/kinds.ts';
import {unique} from '../../base/collections.ts';
import {message, type Message} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import type {DumpSurvey} from '../dump.ts';
import type {Layout, Slot} from './layouts.ts';
import {BackupFilters} from './velero.ts';

/** Nobody who picks namespaces picks the last. */
const universalNamespaces = ['default', 'kube-system', 'kube-public'];

/** Many clusters have none. So it is with budgets, but too much turns on those to take it on trust. */
const rareKinds = new Set<Kind>(['LimitRange', 'ResourceQuota', 'PersistentVolumeClaim', 'PersistentVolume']);

/** The namespaces that objects of the cluster's point to. */
function namespacesServing(state: ClusterState): string[] {
	const configurations = [...state.all('MutatingWebhookConfiguration'), ...state.all('ValidatingWebhookConfiguration')];
	return [
		...configurations.flatMap(({webhooks = []}) => webhooks.map(({clientConfig}) => clientConfig?.service)),
		...state.all('APIService').map(({spec}) => spec.service),
	].flatMap((service) => service?.namespace ?? []);
}

export class Holdings {
	readonly filters = new BackupFilters();
	/** For each kind, the first file that could not be read whole. */
	readonly damage = new Map<Kind, Message>();
	/** Whether Namespaces came as the API server lists them, and not one by one. */
	hasNamespaceList = false;
	/** The namespaces for which each kind was collected, with `''` for the cluster. */
	readonly #scopes = new Map<Kind, Set<string>>();
	readonly #visited = new Set<string>();

	constructor(
		readonly layout: Layout,
		readonly state: ClusterState,
	) {}

	/** Takes note of a file that was read. One object of a namespace may be there only because something points to it. */
	add(kind: Kind, {namespace = '', name}: Slot): void {
		if (name === undefined || namespace === '' || this.layout.takesEveryKind) {
			this.#scopes.set(kind, (this.#scopes.get(kind) ?? new Set<string>()).add(namespace));
			this.#visited.add(namespace);
		}
	}

	has(kind: Kind, namespace = ''): boolean {
		return this.#scopes.get(kind)?.has(namespace) ?? false;
	}

	spoil(kind: Kind, reason: Message): void {
		this.damage.set(kind, this.damage.get(kind) ?? reason);
	}

	/** Notes the gaps in the state, but for those that dumps given beside the bundle fill. */
	conclude(survey: DumpSurvey): void {
		const {state} = this;
		const inhabited = unique(state.all('Pod').map(({namespace}) => namespace));
		for (const kind of kindNames) {
			const gap =
				this.damage.get(kind) ??
				(kind === 'Pod' ? this.#podGap(inhabited, survey) : this.#gapOf(kind, inhabited, survey));
			if (gap) {
				state.gaps.set(kind, gap);
			}

			if (isReferenced(kind) && this.#scopes.has(kind) && !this.damage.has(kind)) {
				state.searched.set(kind, new Set([...(state.searched.get(kind) ?? []), ...this.#scopes.get(kind)!]));
			}
		}
	}

	/** Without every pod, nodes look emptier than they are. */
	#podGap(inhabited: readonly string[], survey: DumpSurvey): Message | undefined {
		const {state, layout} = this;
		if (layout.picksPods) {
			return message('dump-unhealthy-pods', layout.name);
		}

		const named = state.all('Namespace').map(({name}) => name);
		const known = unique([...named, ...inhabited, ...this.#visited]).filter(Boolean);
		const isWhole = this.hasNamespaceList ? named.includes('default') : this.#hasEveryNamespace(known);
		const unseen = this.#unseenAmong('Pod', known);
		if (!isWhole) {
			return message('dump-some-namespaces', layout.name);
		}

		return unseen.length > 0 ? this.#lack('Pod', unseen) : survey.missingPods(false);
	}

	#hasEveryNamespace(known: readonly string[]): boolean {
		const {picksObjects} = this.filters;
		if (picksObjects !== undefined) {
			return !picksObjects;
		}

		const needed = [...universalNamespaces, ...namespacesServing(this.state)];
		return needed.every((name) => known.includes(name)) && (!this.layout.isBackup || this.has('Node'));
	}

	/** Velero may keep the Namespace of one that it excludes. Any that it visits has a ServiceAccount, if it takes those. */
	#isVisited(scope: string): boolean {
		const {state, filters} = this;
		const namespace = this.hasNamespaceList ? undefined : state.get('Namespace', scope);
		const showsEvery = filters.picksObjects === undefined && state.get('ServiceAccount', 'default/default');
		return this.#visited.has(scope) || (namespace !== undefined && (!showsEvery || namespace.deletesAt !== undefined));
	}

	#gapOf(kind: Kind, inhabited: readonly string[], survey: DumpSurvey): Message | undefined {
		const scopes = kinds[kind].isNamespaced && inhabited.length > 0 ? inhabited : [''];
		const unseen = this.#unseenAmong(kind, scopes).filter((scope) => !survey.covers(kind, scope));
		if (unseen.length === 0 || !this.#isMissed(kind, unseen)) {
			return undefined;
		}

		return versionOneKinds.includes(kind) ? this.#lack(kind, unseen) : message('kind-not-held');
	}

	#lack(kind: Kind, unseen: readonly string[]): Message {
		const {name} = this.layout;
		const hasSome = this.#scopes.has(kind) || this.state.count(kind) > 0;
		return hasSome ? message('dump-lacks-namespaces', name, unseen) : message('dump-lacks-kind', name);
	}

	#unseenAmong(kind: Kind, scopes: readonly string[]): string[] {
		const {state} = this;
		// Nearly any filter would have left out one of these.
		const isUnfiltered =
			state.get('Service', 'default/kubernetes') && state.get('PriorityClass', 'system-node-critical');
		const mayBeNone = isUnfiltered && !this.filters.picksKinds && rareKinds.has(kind);
		const wasTaken = this.layout.takesEveryKind && (this.#scopes.has(kind) || mayBeNone);
		return scopes.filter((scope) => !this.has(kind, scope) && !(wasTaken && this.#isVisited(scope)));
	}

	/** A kind that objects point to is not missed where none does. */
	#isMissed(kind: Kind, unseen: readonly string[]): boolean {
		const {state} = this;
		if (kind === 'CSINode') {
			return state.all('PersistentVolume').some(({spec}) => spec.csi);
		}

		return isWorkloadKind(kind)
			? [...state.all('Pod'), ...state.all('ReplicaSet')].some(
					({namespace, owner}) =>
						owner?.kind === kind &&
						unseen.includes(namespace) &&
						!state.get(kind, keyOf({namespace, name: owner.name})),
				)
			: true;
	}
}
