// The nodes and pods that a step or a claim names.
import type {Pod} from '../api/records.ts';
import {matches, parseSelector} from '../api/selector.ts';
import type {ClusterState} from '../state/state.ts';
import {findWorkload} from './names.ts';
import type {Pods} from './schema/expectation.ts';
import type {Nodes} from './schema/fields.ts';
import {listOf} from './variables.ts';

/** Steps on nodes take bare names as short for `{node: …}`. */
export const longForm = <Form extends Nodes>(given: string | string[] | Form): Form | Nodes =>
	typeof given === 'string' || Array.isArray(given) ? {node: given} : given;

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
export function podTest(
	state: ClusterState,
	{pods = '', namespace, workload}: Pods,
	own: string,
): (pod: Pod) => boolean {
	if (workload !== undefined) {
		const id = findWorkload(state, workload, namespace ?? own);
		return (pod) => pod.workload === id;
	}

	const selector = parseSelector(pods);
	return (pod) => pod.namespace === (namespace ?? own) && matches(selector, pod.labels);
}
