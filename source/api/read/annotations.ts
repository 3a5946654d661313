import type {Labels} from '../objects.ts';
import {intern} from '../../base/intern.ts';

export const mirrorAnnotation = 'kubernetes.io/config.mirror';

/** Annotations by which a pod asks autoscalers and operators to leave it where it is, with the value that says so. */
export const doNotEvictAnnotations: Labels = {
	'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false',
	'karpenter.sh/do-not-disrupt': 'true',
	'karpenter.sh/do-not-evict': 'true',
};

const keptAnnotations = new Set([
	mirrorAnnotation,
	...Object.keys(doNotEvictAnnotations),
	'controller.kubernetes.io/pod-deletion-cost',
	'deployment.kubernetes.io/revision',
	'scheduler.alpha.kubernetes.io/node-selector',
	'meta.helm.sh/release-name',
	'argocd.argoproj.io/tracking-id',
	'kustomize.toolkit.fluxcd.io/reconcile',
	'storageclass.kubernetes.io/is-default-class',
	'volume.kubernetes.io/selected-node',
	// Those by which the files of platforms/ know a node and its pool.
	'cluster.x-k8s.io/machine',
	'cluster.x-k8s.io/owner-name',
	'machineconfiguration.openshift.io/state',
]);

/** For the whole process, before any cluster is opened. */
export function keepAnnotation(key: string): void {
	keptAnnotations.add(key);
}

/** Starts the key of the annotation that holds what an edit replaced, be it a command or an environment. */
export const priorPrefix = 'prior.kubedrill.dev/';

export const noLabels: Labels = intern({});

/** Others' annotations can hold whole manifests, secrets included, so only the ones that kubedrill reads are kept. */
export function readAnnotations(annotations: Labels | undefined): Labels {
	const kept = Object.entries(annotations ?? noLabels).filter(
		([key]) => keptAnnotations.has(key) || (key.includes('kubedrill.dev/') && !key.startsWith(priorPrefix)),
	);
	return kept.length > 0 ? intern(Object.fromEntries(kept)) : noLabels;
}
