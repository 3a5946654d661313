// How a scenario names objects, workloads, nodes and pods.
import {InputError} from '../base/errors.ts';
import {isWorkloadKind, kindNames, kinds, workloadId, workloadKinds, type Kind, type Reference} from '../api/kinds.ts';
import type {ClusterState} from '../state/state.ts';
import {message} from '../base/message.ts';
import type {Pod} from '../api/records.ts';
import {matches, parseSelector} from '../api/selector.ts';
import {listOf} from './variables.ts';

export type Nodes = {readonly node?: string | string[]; readonly nodes?: string};
export type Pods = {readonly pods?: string; readonly namespace?: string; readonly workload?: string};

const shortNames = new Map<string, Kind>([
	['pdb', 'PodDisruptionBudget'],
	['quota', 'ResourceQuota'],
	['deploy', 'Deployment'],
	['sts', 'StatefulSet'],
	['ds', 'DaemonSet'],
]);

const kindNamed = (word = ''): Kind | undefined =>
	shortNames.get(word) ?? kindNames.find((kind) => kind.toLowerCase() === word.toLowerCase());

/** `deployment/web` or `pod/NAME` in the scenario's namespace, or `pod/NAMESPACE/NAME`. */
export function parseObjectName(text: string, ownNamespace: string): Reference {
	const [, word, namespace, name] = /^([^/]+)\/(?:([^/]+)\/)?([^/]+)$/.exec(text) ?? [];
	const kind = kindNamed(word);
	if (!kind || !name || !kinds[kind].isNamespaced || (namespace && kind !== 'Pod')) {
		throw new InputError(message('entry-object', text));
	}

	return {kind, namespace: namespace ?? ownNamespace, name};
}

/** `web` or `StatefulSet/db` in the scenario's namespace, `shop/web`, or `shop/StatefulSet/db`. */
export function parseWorkloadName(text: string, ownNamespace: string): {namespace: string; kind?: Kind; name: string} {
	const [name = '', ...before] = text.split('/').toReversed();
	const named = kindNamed(before[0]);
	const kind = named && isWorkloadKind(named) ? named : undefined;
	const [namespace = ownNamespace, ...extra] = kind ? before.slice(1) : before;
	if (extra.length > 0 || text.split('/').includes('')) {
		throw new InputError(message('entry-workload', text));
	}

	return {namespace, kind, name};
}

/** The id of the workload so named. Without a kind, the first that exists, else a Deployment. */
export function findWorkload(state: ClusterState, text: string, ownNamespace: string): string {
	const {namespace, kind, name} = parseWorkloadName(text, ownNamespace);
	const found = kind ?? workloadKinds.find((each) => state.find({kind: each, namespace, name}));
	return workloadId(namespace, found ?? 'Deployment', name);
}

export const namespacedKey = (text: string, ownNamespace: string): string =>
	text.includes('/') ? text : `${ownNamespace}/${text}`;

export function nodeNames(state: ClusterState, {node, nodes}: Nodes): string[] {
	if (nodes === undefined) {
		return listOf(node);
	}

	const selector = parseSelector(nodes);
	return state.nodes().flatMap(({name, labels}) => (matches(selector, labels) ? name : []));
}

export function podsNamed(state: ClusterState, {pods = '', namespace, workload}: Pods, own: string): readonly Pod[] {
	return workload === undefined
		? state.podsMatching(namespace ?? own, parseSelector(pods))
		: state.podsOf(findWorkload(state, workload, namespace ?? own));
}

/** The same as a test, for pods that may be gone. */
export function podTest(state: ClusterState, {pods = '', namespace, workload}: Pods, own: string) {
	if (workload !== undefined) {
		const id = findWorkload(state, workload, namespace ?? own);
		return (pod: Pod) => pod.workload === id;
	}

	const selector = parseSelector(pods);
	return (pod: Pod) => pod.namespace === (namespace ?? own) && matches(selector, pod.labels);
}
