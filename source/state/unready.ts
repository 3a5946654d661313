// Names the pods that are not ready, and what is wrong with them.
import {isNodeReady} from '../api/nodes.ts';
import {isActive} from '../api/pods.ts';
import type {Budget, Pod} from '../api/records.ts';
import {describeTrouble, troubleOf} from '../api/trouble.ts';
import {message, type Message, type Sayable} from '../base/message.ts';
import type {ClusterState} from './state.ts';

export function isOnDeadNode(state: ClusterState, pod: Pod): boolean {
	const node = pod.node === undefined ? undefined : state.get('Node', pod.node);
	return node !== undefined && !isNodeReady(node);
}

/** What follows a pod's name, if its node is down or its kubelet has a complaint. */
export function complaintOf(state: ClusterState, pod: Pod, now?: number): Message | undefined {
	if (isActive(pod) && !pod.isReady && isOnDeadNode(state, pod)) {
		return message('trouble-node-down');
	}

	const trouble = troubleOf(pod, now);
	return trouble && describeTrouble(pod, trouble);
}

/** A clause about a pod that has a node and is not ready. */
export const describeUnready = (state: ClusterState, pod: Pod, name: Sayable = pod.key): Message =>
	message('pod-on-node', name, pod.node ?? '', complaintOf(state, pod) ?? message('trouble-unready'));

export const failingAmong = (state: ClusterState, pods: readonly Pod[]): Pod[] =>
	pods.filter((pod) => !pod.isReady && isActive(pod) && complaintOf(state, pod));

export const podsUnder = (state: ClusterState, {namespace, spec}: Budget): readonly Pod[] =>
	state.podsMatching(namespace, spec.selector);

/** Follows a sentence with its causes, if there are any. */
export const because = <Text extends Sayable>(text: Text, causes: readonly Message[]): Text | Message =>
	causes.length > 0 ? message('with-causes', text, [...causes]) : text;
