import {isControlPlane, isNodeReady, rolesOf} from '../api/nodes.ts';
import {isHealthy, isMirror} from '../api/pods.ts';
import type {Node, Pod} from '../api/records.ts';
import {groupBy} from '../base/collections.ts';
import type {ClusterState} from './state.ts';

const allParts = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'] as const;

export type Part = (typeof allParts)[number];

/** A node that runs part of the control plane. A managed cloud shows none. */
export type Member = {
	readonly name: string;
	readonly parts: readonly Part[];
	readonly working: readonly Part[];
	/** Its etcd and its API server work, if it has them. */
	readonly isUp: boolean;
};

export const servesApi = (part: Part): boolean => part === 'etcd' || part === 'kube-apiserver';

/** OpenShift gives each part a namespace. */
const namespaces = ['kube-system', ...allParts.map((part) => `openshift-${part}`)];

const mirrorsOn = (state: ClusterState, {name}: Node) =>
	state.podsOn(name).filter((pod) => isMirror(pod) && namespaces.includes(pod.namespace));

/** A mirror pod is named after its manifest and its node. */
const runs = ({name}: Pod, manifest: string) =>
	name.startsWith(`${manifest}-`) || name.startsWith(`openshift-${manifest}-`);

/** RKE spells the role without a hyphen, and MicroK8s has a label of its own. */
const hasRole = (node: Node, part: Part) =>
	part === 'etcd'
		? rolesOf(node).includes('etcd')
		: isControlPlane(node) ||
			rolesOf(node).includes('controlplane') ||
			'node.kubernetes.io/microk8s-controlplane' in node.labels;

const partsOf = (node: Node, mirrors: readonly Pod[]) =>
	allParts.filter((part) => hasRole(node, part) || mirrors.some((pod) => runs(pod, part)));

export const isMember = (state: ClusterState, node: Node): boolean => partsOf(node, mirrorsOn(state, node)).length > 0;

/**
Whether a cluster that shows no etcd keeps its data elsewhere. k3s, RKE2 and kubeadm would show their own. Talos hides
it on each control-plane node, and labels its API server `k8s-app`. So does kubespray, which gives workers an nginx proxy.
*/
function hasOutsideStore(nodes: readonly Node[], mirrors: readonly Pod[]): boolean {
	const isKubeadm = ({labels}: Pod) => labels.component === 'kube-apiserver' && labels['k8s-app'] === undefined;
	return (
		nodes.some(({kubeletVersion}) => /\+(k3s|rke2)/.test(kubeletVersion)) ||
		(mirrors.some((pod) => isKubeadm(pod)) && !mirrors.some((pod) => runs(pod, 'nginx-proxy')))
	);
}

/** By default a part works if its node is ready, and its mirror pod too if it has one. */
export function membersOf(state: ClusterState, isRunning = isNodeReady, isWell = isHealthy): Member[] {
	const mirrors = namespaces.flatMap((name) => state.inNamespace('Pod', name)).filter((pod) => isMirror(pod));
	const byNode = groupBy(mirrors, (pod) => pod.node);
	const found = state.nodes().flatMap((node) => {
		const own = byNode.get(node.name) ?? [];
		const shown = partsOf(node, own);
		return shown.length > 0 ? {node, own, shown} : [];
	});
	const isEtcdHidden = !found.some(({shown}) => shown.includes('etcd')) && !hasOutsideStore(state.nodes(), mirrors);
	return found.map(({node, own, shown}) => {
		const parts: Part[] = isEtcdHidden ? ['etcd', ...shown] : shown;
		const working = parts.filter((part) => isRunning(node) && own.every((pod) => !runs(pod, part) || isWell(pod)));
		return {name: node.name, parts, working, isUp: parts.every((part) => !servesApi(part) || working.includes(part))};
	});
}

/** What the control plane lacks while these nodes are down too. It needs most of etcd, and one of each other part. */
export function lostPart(members: readonly Member[], down: readonly string[] = []): Part | undefined {
	return allParts.find((part) => {
		const all = members.filter(({parts}) => parts.includes(part));
		const left = all.filter(({name, working}) => working.includes(part) && !down.includes(name));
		return all.length > 0 && left.length <= (part === 'etcd' ? all.length / 2 : 0);
	});
}
