import {memoize} from '../base/memo.ts';
import type {PodSpec} from './objects.ts';

type Mover = {readonly spec: PodSpec};

const always = (_pod: Mover): boolean => true;
const hasClaims = ({spec}: Mover) =>
	spec.volumes?.some((volume) => volume.ephemeral ?? volume.persistentVolumeClaim) ?? false;

const kind = (apiVersion: string, resource: string, isNamespaced = true, mattersTo = always) => ({
	apiVersion,
	resource,
	isNamespaced,
	mattersTo,
});

const kindTable = [
	['Node', kind('v1', 'nodes', false)],
	['Pod', kind('v1', 'pods')],
	['Namespace', kind('v1', 'namespaces', false)],
	['Deployment', kind('apps/v1', 'deployments')],
	['ReplicaSet', kind('apps/v1', 'replicasets')],
	['StatefulSet', kind('apps/v1', 'statefulsets')],
	['DaemonSet', kind('apps/v1', 'daemonsets')],
	['Job', kind('batch/v1', 'jobs')],
	['ReplicationController', kind('v1', 'replicationcontrollers')],
	['PodDisruptionBudget', kind('policy/v1', 'poddisruptionbudgets')],
	['PriorityClass', kind('scheduling.k8s.io/v1', 'priorityclasses', false)],
	['PersistentVolumeClaim', kind('v1', 'persistentvolumeclaims', true, hasClaims)],
	['PersistentVolume', kind('v1', 'persistentvolumes', false, hasClaims)],
	['CSINode', kind('storage.k8s.io/v1', 'csinodes', false, hasClaims)],
	['LimitRange', kind('v1', 'limitranges')],
	['ResourceQuota', kind('v1', 'resourcequotas')],
	['Service', kind('v1', 'services', true, () => false)],
] as const;

/** The kinds that bear on placement. The state holds these and no others. */
export type Kind = (typeof kindTable)[number][0];

export const kinds = Object.fromEntries(kindTable) as Readonly<Record<Kind, ReturnType<typeof kind>>>;
export const kindNames: readonly Kind[] = kindTable.map(([name]) => name);

export const workloadKinds = [
	'Deployment',
	'ReplicaSet',
	'StatefulSet',
	'DaemonSet',
	'Job',
	'ReplicationController',
] as const;

export type WorkloadKind = (typeof workloadKinds)[number];

export const isWorkloadKind = (name: string): name is WorkloadKind =>
	(workloadKinds as readonly string[]).includes(name);

const namesOfKinds = new Map<string | undefined, Kind>(kindNames.map((name) => [name, name]));

const groupOf = (apiVersion: string) => apiVersion.slice(0, apiVersion.indexOf('/') + 1);

/** Operators define their own `StatefulSet` and `Service`, so the API group has to agree too. */
export function knownKind(object: {readonly apiVersion?: string; readonly kind?: string}): Kind | undefined {
	const name = namesOfKinds.get(object.kind);
	const own = name && kinds[name].apiVersion;
	const {apiVersion = own} = object;
	return own && apiVersion && (apiVersion === own || groupOf(apiVersion) === groupOf(own)) ? name : undefined;
}

/** Names one object. Every record is one. */
export type Reference = {readonly kind: Kind; readonly namespace?: string; readonly name: string};

/** `namespace/name`, or the bare name of a cluster-wide object. */
export const keyOf = ({namespace, name}: Omit<Reference, 'kind'>): string =>
	namespace ? `${namespace}/${name}` : name;

/** `shop/Deployment/web`. */
export const workloadId = (namespace: string, kind: string, name: string): string => `${namespace}/${kind}/${name}`;

export function splitWorkloadId(id: string): {namespace: string; kind: string; name: string} {
	const [namespace = '', kind = '', name = ''] = id.split('/');
	return {namespace, kind, name};
}

/** Kept, as building and hashing an id costs more than the lookup that it is for. */
export const idOf = memoize(({namespace, kind, name}: Required<Reference>): string =>
	workloadId(namespace, kind, name),
);
