import {isActive} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {cordonTaint, isTolerated} from '../../api/taints.ts';
import {groupBy, unique} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import {Sieve} from '../../placement/filters/index.ts';
import {Subject} from '../../placement/subject.ts';
import type {ClusterState} from '../../state/state.ts';
import {controllerOf} from '../../state/workloads.ts';
import {goesWithNode, nodesOf} from '../rehearse.ts';
import {about, podsIn} from '../touched.ts';
import {degraded, unknown, type Check} from './check.ts';

type Return = {readonly pod: Pod; readonly node: string; readonly isSure: boolean};

/** One of the nodes looked at that the scheduler could choose for a pod. */
function placeFor(state: ClusterState, pod: Pod, isLookedAt: (node: string) => boolean): string | undefined {
	const sieve = new Sieve(new Subject(state, pod));
	return sieve.sites.find((site) => !sieve.refusal && isLookedAt(site.node.name) && sieve.verdict(site).length === 0)
		?.node.name;
}

/** A drained node is empty only if nothing may land on it, wherever this one rehearsal happened to put the pods. */
export const checkReturns: Check = ({base, actions, isRoll, cluster: {state}}, touched) => {
	const before = base.settled.state;
	// In a roll the node does go down, and the harm to what came back is seen.
	const drains = actions.filter(({type}) => type === 'drain' && !isRoll);
	const drained = new Set(nodesOf(drains).filter((name) => state.get('Node', name)?.isCordoned));
	const isDrained = (node = '') => drained.has(node);
	const isPinned = (pod: Pod) => controllerOf(state, pod)?.spec.template.spec.nodeName === pod.node;
	const isNew = (pod: Pod) =>
		isActive(pod) && !goesWithNode(pod, drained) && !before.podsOn(pod.node ?? '').some(({uid}) => uid === pod.uid);
	const moved = drained.size > 0 ? touched.flatMap(({endings}) => endings.filter(({move}) => move)) : [];
	const isStranded = (pod: Pod) =>
		Boolean(controllerOf(state, pod)) && !placeFor(state, pod, (name) => !isDrained(name));
	const arrivals = [...drained].flatMap((node) => state.podsOn(node).filter((pod) => isNew(pod)));
	const landed = arrivals.map((pod): Return => {
		const replaced = moved.find(({successor}) => successor?.uid === pod.uid)?.pod;
		return {pod: replaced ?? pod, node: pod.node!, isSure: isPinned(pod) || isStranded(pod)};
	});
	const spared = moved.flatMap(({pod, successor}): Return[] => {
		const isFree = successor && !isDrained(successor.node) && isTolerated(cordonTaint, successor.spec.tolerations);
		// The replacement may be placed before the other pods have left, or after.
		const node =
			isFree && (placeFor(state, successor, isDrained) ?? placeFor(before, {...pod, spec: successor.spec}, isDrained));
		return node ? [{pod, node, isSure: false}] : [];
	});
	return [...groupBy([...landed, ...spared], ({pod}) => pod.workload)].map(([workload, own]) => {
		const sure = own.filter(({isSure}) => isSure);
		const nodes = unique((sure.length > 0 ? sure : own).map(({node}) => node));
		const code = sure.length === 0 ? 'may-return' : sure.some(({pod}) => isPinned(pod)) ? 'returns-by-name' : 'returns';
		const risk = sure.length > 0 ? degraded : unknown;
		return risk(['returns-to-node', message(code, workload, nodes)], about(workload, podsIn(own)));
	});
};
