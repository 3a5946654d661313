// A pull request's manifests as a cluster to audit: applied over a dump, or on nodes that are made up for them.
import {differenceBy, range, sumBy, uniqBy} from 'es-toolkit';
import {idOf, isWorkloadKind} from '../../api/kinds.ts';
import {hostnameLabel, osLabel, zoneLabel} from '../../api/nodes.ts';
import type {ApiObject, PodSpec} from '../../api/objects.ts';
import {isActive} from '../../api/pods.ts';
import {podTotal} from '../../api/requests.ts';
import {groupBy, unique} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import {creationFailureOf, whyPending} from '../../forecast/fates.ts';
import type {ClusterState} from '../../state/state.ts';
import {countHealthy, desiredOf} from '../../state/workloads.ts';
import type {Finding} from '../findings.ts';

type Spec = {
	readonly replicas?: number;
	readonly template?: {readonly spec?: PodSpec};
	readonly storageClassName?: string;
	readonly volumeName?: string;
	readonly accessModes?: readonly string[];
	readonly volumeClaimTemplates?: readonly ApiObject[];
};
type Need = {readonly spec: PodSpec; readonly replicas: number};

const zones = ['a', 'b', 'c'];
const podsPerNode = 100;

function needOf({kind, spec}: ApiObject): Need[] {
	const {replicas = 1, template} = (spec ?? {}) as Spec;
	const podSpec = kind === 'Pod' ? (spec as PodSpec) : isWorkloadKind(kind) && template?.spec;
	return podSpec ? [{spec: podSpec, replicas}] : [];
}

/** The labels that a node needs to take the pod, each with the values that would do. */
function labelsWantedBy({nodeName, nodeSelector = {}, affinity}: PodSpec): Array<[string, readonly string[]]> {
	const [term] = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
	const wanted = (term?.matchExpressions ?? []).filter(({operator}) => operator === 'In' || operator === 'Exists');
	const exact = Object.entries({...nodeSelector, ...(nodeName && {[hostnameLabel]: nodeName})});
	return [
		...wanted.map(({key, values = ['']}): [string, readonly string[]] => [key, values]),
		...exact.map(([key, value]): [string, string[]] => [key, [value]]),
	];
}

/** One node more than any workload that keeps its pods apart has replicas, and as many in each zone. */
function poolFor(needs: readonly Need[], pool: string, allocatable: Record<string, string>): ApiObject[] {
	const wanted = labelsWantedBy(needs[0]!.spec);
	const apart = needs.map(({spec, replicas}) => (spec.affinity?.podAntiAffinity ? replicas + 1 : 0));
	const size = Math.max(zones.length + 1, ...apart, sumBy(needs, ({replicas}) => replicas) / podsPerNode);
	return range(Math.ceil(size / zones.length) * zones.length).map((index) => {
		const labels: Record<string, string> = {
			[hostnameLabel]: `${pool}-${index + 1}`,
			[osLabel]: 'linux',
			[zoneLabel]: zones[index % zones.length]!,
			...Object.fromEntries(wanted.map(([key, values]) => [key, values[index % values.length] ?? ''])),
		};
		const status = {allocatable, conditions: [{type: 'Ready', status: 'True'}]};
		return {apiVersion: 'v1', kind: 'Node', metadata: {name: labels[hostnameLabel], labels}, status};
	});
}

/** A pool in three zones for each set of labels that the pods ask for, with room for everything. */
function nodesFor(needs: readonly Need[]): ApiObject[] {
	const asked = needs.flatMap(({spec}) => Object.keys({...podTotal(spec, 'requests'), ...podTotal(spec, 'limits')}));
	const plenty = (resource: string) => (/memory|storage|hugepages/.test(resource) ? '1Pi' : '1000000');
	const allocatable = Object.fromEntries(
		unique(['cpu', 'memory', 'pods', ...asked]).map((name) => [name, plenty(name)]),
	);
	const pools = [...groupBy(needs, ({spec}) => JSON.stringify(labelsWantedBy(spec))).values()];
	return pools.flatMap((own, index) => poolFor(own, `stand-in-${index + 1}`, allocatable));
}

/** Each makes a volume in the zone of its first pod, as a cloud's disks do. */
function storageClassesFor(manifests: readonly ApiObject[]): ApiObject[] {
	const claims = manifests.flatMap((manifest) =>
		manifest.kind === 'PersistentVolumeClaim'
			? manifest
			: ((manifest.spec as Spec | undefined)?.volumeClaimTemplates ?? []),
	);
	const annotations = {'storageclass.kubernetes.io/is-default-class': 'true'};
	return claims
		.map(({spec}) => (spec as Spec | undefined)?.storageClassName)
		.filter((name) => name !== '')
		.map((name) => ({
			apiVersion: 'storage.k8s.io/v1',
			kind: 'StorageClass',
			metadata: name ? {name} : {name: 'stand-in', annotations},
			provisioner: 'kubedrill.dev/stand-in',
			volumeBindingMode: 'WaitForFirstConsumer',
		}));
}

/** A volume that many nodes share is tied to no zone. */
function withSharedVolume(manifest: ApiObject): ApiObject[] {
	const {kind, metadata, spec = {}} = manifest as ApiObject & {spec?: Spec};
	const {accessModes, volumeName} = spec;
	if (kind !== 'PersistentVolumeClaim' || volumeName || !accessModes?.some((mode) => mode.endsWith('Many'))) {
		return [manifest];
	}

	const name = `stand-in.${metadata.namespace}.${metadata.name}`;
	const status = {phase: 'Bound'};
	return [
		{apiVersion: 'v1', kind: 'PersistentVolume', metadata: {name}, spec: {accessModes}, status},
		{...manifest, spec: {...spec, volumeName: name}, status},
	];
}

const priorityClassesFor = (needs: readonly Need[]): ApiObject[] =>
	needs
		.flatMap(({spec}) => spec.priorityClassName ?? [])
		.filter((name) => !name.startsWith('system-'))
		.map((name) => ({apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: {name}, value: 0}));

/** Adds what manifests count on a cluster to have: nodes, volumes, and the classes that they name and do not define. */
export function withStandIns(manifests: readonly ApiObject[]): ApiObject[] {
	const needs = manifests.flatMap((manifest) => needOf(manifest));
	const keyOf = ({kind, metadata}: ApiObject) => `${kind}/${metadata.name}`;
	const wanted = [...nodesFor(needs), ...storageClassesFor(manifests), ...priorityClassesFor(needs)];
	return [
		...differenceBy(uniqBy(wanted, keyOf), manifests, keyOf),
		...manifests.flatMap((each) => withSharedVolume(each)),
	];
}

/** No drain moves a pod that never ran, so such a workload would pass unexamined. */
export function neverStarting(state: ClusterState): Finding[] {
	const ids = [...state.all('Deployment'), ...state.all('StatefulSet')].map((workload) => idOf(workload));
	return ids
		.filter((id) => countHealthy(state.podsOf(id)) < desiredOf(state, id))
		.map((workload) => {
			const pending = state.podsOf(workload).find((pod) => isActive(pod) && !pod.node);
			const why = pending ? whyPending(pending) : (creationFailureOf(state, workload) ?? message('new-pods-unready'));
			const text = message('never-starts', workload, why);
			return {cause: 'incomplete-view', verdict: 'unknown', workload, budgets: [], text, nodes: [], zones: []};
		});
}
