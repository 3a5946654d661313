import {memoize} from '../base/memo.ts';
import type {AffinityTerm, PodSpec} from './objects.ts';
import {mirrorAnnotation} from './read/annotations.ts';
import type {Pod} from './records.ts';

export const isFinished = (pod: Pod): boolean => pod.phase === 'Succeeded' || pod.phase === 'Failed';
export const isTerminating = (pod: Pod): boolean => pod.deletesAt !== undefined;

/** Counts as a replica of its controller. */
export const isActive = (pod: Pod): boolean => !isFinished(pod) && !isTerminating(pod);

/** Counts as ready, for a workload and for a budget: a terminating pod does not, whatever its condition says. */
export const isHealthy = (pod: Pod): boolean => pod.isReady && !isTerminating(pod);

export const isMirror = (pod: Pod): boolean => mirrorAnnotation in pod.annotations;
export const isDaemon = (pod: Pod): boolean => pod.owner?.kind === 'DaemonSet';

/** Belongs to its node, and comes and goes with it. */
export const isAgent = (pod: Pod): boolean => isDaemon(pod) || isMirror(pod);

export const hasEmptyDirectory = (pod: Pod): boolean => pod.spec.volumes?.some((volume) => volume.emptyDir) ?? false;
export const priorityOf = (pod: Pod): number => pod.spec.priority ?? 0;

/** The names of the claims that a pod mounts, its ephemeral ones included. */
export const claimsOf = (pod: Pod): string[] =>
	pod.spec.volumes?.flatMap((volume) =>
		volume.ephemeral ? `${pod.name}-${volume.name}` : (volume.persistentVolumeClaim?.claimName ?? []),
	) ?? [];

/** Every term about other pods: affinity and anti-affinity, required and preferred. */
export const affinityTermsOf = memoize(({affinity}: PodSpec): readonly AffinityTerm[] =>
	[affinity?.podAffinity, affinity?.podAntiAffinity].flatMap((rules) => [
		...(rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
		...(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({podAffinityTerm}) => podAffinityTerm),
	]),
);

/** Whether a term is about its own pod's namespace alone. */
export const isLocalTerm = (term: AffinityTerm): boolean => !term.namespaces && !term.namespaceSelector;

/** Whether every rule about namespaces, labels and specs treats two pods alike. */
export const areReplicas = (a: Pod, b: Pod): boolean =>
	a.spec === b.spec && a.labels === b.labels && a.namespace === b.namespace;
