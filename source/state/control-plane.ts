import {isControlPlane, isNodeReady, rolesOf} from '../api/nodes.ts';
import {isHealthy, isMirror} from '../api/pods.ts';
import type {Node, Pod} from '../api/records.ts';
import type {ClusterState} from './state.ts';

/** A node that runs etcd, an API server or both. A managed cloud shows none. */
export type Member = {
	readonly name: string;
	readonly hasEtcd: boolean;
	readonly hasApi: boolean;
	readonly isUp: boolean;
};

/** A mirror pod is named after its manifest and its node. */
const isComponent = (pod: Pod, component: string) => isMirror(pod) && pod.name.startsWith(`${component}-`);

function memberOf(node: Node, mirrors: readonly Pod[]): Member | undefined {
	const own = mirrors.filter((pod) => pod.node === node.name);
	const hasEtcd = rolesOf(node).includes('etcd') || own.some((pod) => isComponent(pod, 'etcd'));
	const hasApi = isControlPlane(node) || own.some((pod) => isComponent(pod, 'kube-apiserver'));
	const isUp = isNodeReady(node) && own.every((pod) => isHealthy(pod));
	return hasEtcd || hasApi ? {name: node.name, hasEtcd, hasApi, isUp} : undefined;
}

export function membersOf(state: ClusterState): Member[] {
	const mirrors = state
		.inNamespace('Pod', 'kube-system')
		.filter((pod) => isComponent(pod, 'etcd') || isComponent(pod, 'kube-apiserver'));
	const members = state.nodes().flatMap((node) => memberOf(node, mirrors) ?? []);
	// Talos shows no sign of etcd, and runs it on every control-plane node.
	return members.some(({hasEtcd}) => hasEtcd) ? members : members.map((member) => ({...member, hasEtcd: true}));
}

/** Whether the API still answers while these nodes are down too: that takes one API server, and most of etcd. */
export function keepsQuorum(members: readonly Member[], down: readonly string[]): boolean {
	const left = members.filter(({name, isUp}) => isUp && !down.includes(name));
	const etcdIn = (some: readonly Member[]) => some.filter(({hasEtcd}) => hasEtcd).length;
	return members.length === 0 || (left.some(({hasApi}) => hasApi) && 2 * etcdIn(left) > etcdIn(members));
}
