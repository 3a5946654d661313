import {unique} from '../base/collections.ts';
import {memoize} from '../base/memo.ts';
import * as definitions from './kinds/index.ts';

type Definition = (typeof definitions)[keyof typeof definitions];

export type Kind = Definition['kind'];

type Kinds = {readonly [Of in Definition as Of['kind']]: Of};

export const kinds = Object.fromEntries(Object.values(definitions).map((each) => [each.kind, each])) as Kinds;

export const workloadKinds = [
	'Deployment',
	'ReplicaSet',
	'StatefulSet',
	'DaemonSet',
	'Job',
	'ReplicationController',
] as const;

/** What a file holds if it does not say. A new kind does not go here. */
export const versionOneKinds: readonly Kind[] = [
	'Node',
	'Pod',
	'Namespace',
	...workloadKinds,
	'PodDisruptionBudget',
	'PriorityClass',
	'PersistentVolumeClaim',
	'PersistentVolume',
	'CSINode',
	'LimitRange',
	'ResourceQuota',
	'Service',
];

/** In the order of loading: what the map draws comes first, and the newer kinds last. */
export const kindNames: readonly Kind[] = unique([...versionOneKinds, ...(Object.keys(kinds) as Kind[])]);

/** CronJobs matter only to a change ticket, which says so itself. A binding goes without saying beside its policy. */
const unmissedKinds = new Set<Kind>([...versionOneKinds, 'CronJob', 'ValidatingAdmissionPolicyBinding']);

/** A forecast lists these where it could not check them. */
export const isWorthMissing = (kind: Kind): boolean => !unmissedKinds.has(kind);

export type NameOnlyKind = 'ConfigMap' | 'Secret';

/** Their contents are never read, so they are looked up by name and never watched. */
export const isNameOnly = (kind: Kind): kind is NameOnlyKind => kind === 'ConfigMap' || kind === 'Secret';

/** Pods name these, and manifests leave them out as a rule: only a source that was searched for one can lack it. */
export const isReferenced = (kind: Kind): boolean => isNameOnly(kind) || kind === 'ServiceAccount';

/** Those that a live cluster lists and watches. */
export const listedKinds = kindNames.filter((kind) => !isNameOnly(kind));

/** Such as `karpenter.sh`, for a kind that most servers do not have. */
export function groupOfCustom(kind: Kind): string | undefined {
	const [group = ''] = kinds[kind].apiVersion.split('/');
	return group.includes('.') && !group.endsWith('.k8s.io') ? group : undefined;
}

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

/** No namespaces stand for all. */
export const isInNamespaces = (id: string, namespaces: readonly string[] = []): boolean =>
	namespaces.length === 0 || namespaces.includes(splitWorkloadId(id).namespace);

/** Kept, as building and hashing an id costs more than the lookup that it is for. */
export const idOf = memoize(({namespace, kind, name}: Required<Reference>) => workloadId(namespace, kind, name));
