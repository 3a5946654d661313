import {formatAmount} from '../../api/quantity.ts';
import type {Budget, Pod} from '../../api/records.ts';
import {requestsOf} from '../../api/requests.ts';
import {unique} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {compareText} from '../../base/text.ts';
import {words} from '../../words/console/tables.ts';
import {shortNodeName} from '../looks/node-names.ts';
import {pendingPods, pendingReason} from '../looks/pending.ts';
import {podStateOf, stateLabel} from '../looks/pod.ts';
import {summary} from '../map/tiles.ts';
import type {Scene} from '../shell/scene.ts';
import {shortened, type Part} from '../text/line.ts';
import {age, bad, faint, inColourOf, warn} from '../text/theme.ts';
import type {Listing} from './view.tsx';

const sorted = memoize((pods: readonly Pod[]) => pods.toSorted((a, b) => compareText(a.key, b.key)));

function request(pod: Pod, resource: string): Part {
	const amount = requestsOf(pod.spec)[resource];
	return amount ? formatAmount(resource, amount) : faint('-');
}

function trouble(pod: Pod, {blocked}: Scene): Part[] {
	const obstacle = blocked.get(pod.uid);
	if (obstacle) {
		return ['', bad(obstacle)];
	}

	return pod.node === undefined ? ['', warn(pendingReason(pod))] : [];
}

const listing = (title: string, podsOf: (scene: Scene) => readonly Pod[]): Listing<Pod> => ({
	name: 'pods',
	title,
	empty: words.pods.empty,
	items: podsOf,
	keyOf: (pod) => pod.uid,
	target: (pod) => ({pod, workload: pod.workload}),
	below: trouble,
	columns: [
		[words.columns.name, (pod, _, width) => inColourOf(pod.workload, shortened(pod.name, Math.floor(width / 3)))],
		['NAMESPACE', (pod) => pod.namespace],
		[words.columns.state, (pod, scene) => stateLabel(pod, podStateOf(pod, scene))],
		[words.columns.node, (pod, {state}) => (pod.node ? shortNodeName(state, pod.node) : faint('-'))],
		['CPU', (pod) => request(pod, 'cpu')],
		[words.columns.memory, (pod) => request(pod, 'memory')],
		[words.columns.restarts, (pod) => (pod.restarts > 0 ? warn : faint)(String(pod.restarts))],
		[words.columns.age, (pod, {now}) => faint(age(pod.createdAt, now))],
	],
});

export const podListing = listing(words.pods.title, ({state, filter}) =>
	filter.isEmpty ? sorted(state.all('Pod')) : sorted(state.all('Pod')).filter((pod) => filter.accepts(pod)),
);

export const pendingListing = listing(words.pendingPods, pendingPods);

export const podsOfWorkload = (workload: string): Listing<Pod> =>
	listing(words.podsOf(workload), ({state}) => sorted(state.podsOf(workload)));

/** A budget may cover several workloads, or none. */
export function podsOfBudget({key, namespace, spec}: Budget, scene: Scene): Listing<Pod> {
	const podsIn = ({state}: Scene) => sorted(state.podsMatching(namespace, spec.selector));
	return listing(words.podsOf(unique(podsIn(scene).map((pod) => pod.workload)).join(', ') || key), podsIn);
}

export const podsOnNode = (name: string): Listing<Pod> => ({
	...listing(words.podsOn(name), ({state, filter}) => sorted(filter.podsOn(state, name))),
	above(scene, width) {
		const node = scene.state.get('Node', name);
		return [node ? summary(node, scene, width) : bad(words.deletedNode), ''];
	},
});
