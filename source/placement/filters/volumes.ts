import {zoneLabel} from '../../api/nodes.ts';
import type {PodSpec, Volume} from '../../api/objects.ts';
import {claimsOf} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {memoize} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import type {Usage} from '../../state/usage.ts';
import {mountsOf, problemOf} from '../claims.ts';
import {countedUsesOf} from '../drivers.ts';
import {keysIn, matchesNodeSelector, mismatchesOf} from '../node-selector.ts';
import {lateClassOf, noVolumeReason, topologyOf} from '../storage-classes.ts';
import {none, type Site} from '../subject.ts';
import {refuse, resolvable, unresolvable, type Check, type Filter} from './filter.ts';

/** A check, unless the pod wants nothing of the kind. */
const checkFor = (wanted: readonly unknown[], basis: Check['basis'], rejections: Check['rejections']) =>
	wanted.length > 0 ? {basis, rejections} : undefined;

type Disk = {readonly type: 'gce' | 'ebs' | 'iscsi' | 'rbd'; readonly name: string; readonly isShareable?: boolean};

function diskOf({gcePersistentDisk, awsElasticBlockStore, iscsi, rbd}: Volume): Disk | undefined {
	return (
		(gcePersistentDisk && {type: 'gce', name: gcePersistentDisk.pdName, isShareable: gcePersistentDisk.readOnly}) ??
		(awsElasticBlockStore && {type: 'ebs', name: awsElasticBlockStore.volumeID}) ??
		(iscsi && {type: 'iscsi', name: iscsi.iqn, isShareable: iscsi.readOnly}) ??
		(rbd && {type: 'rbd', name: `${rbd.pool ?? 'rbd'}/${rbd.image}`, isShareable: rbd.readOnly})
	);
}

const disksOf = memoize(({volumes = []}: PodSpec) => volumes.flatMap((volume) => diskOf(volume) ?? []));

/** Two pods on one node share an inline disk only if both just read it. */
const diskClashes: Filter = (subject) => {
	const wanted = disksOf(subject.pod.spec);
	const clashes = (disk: Disk) =>
		wanted.some((own) => own.type === disk.type && own.name === disk.name && !(own.isShareable && disk.isShareable));
	const inUse = ({type, name}: Disk, pod: Pod) =>
		resolvable('node(s) had no available disk', () => message('disk-in-use', type, name, pod.key));
	return checkFor(wanted, undefined, ({usage}) =>
		usage.pods.flatMap((pod) => disksOf(pod.spec).flatMap((disk) => (clashes(disk) ? inUse(disk, pod) : []))),
	);
};

/** A ReadWriteOncePod claim serves one pod in the whole cluster. */
const singleUseClaims: Filter = (subject) => {
	const {state, pod, dialect} = subject;
	const uses = (other: Pod, name: string) => other.namespace === pod.namespace && claimsOf(other).includes(name);
	const usersOf = (name: string) =>
		state.podsMounting(pod.namespace, name).filter((other) => subject.placeOf(other) !== undefined);
	const claims = mountsOf(state, pod)
		.filter(({claim}) => claim?.spec.accessModes?.includes('ReadWriteOncePod'))
		.map(({key, name}) => ({key, name, users: usersOf(name)}));
	return checkFor(claims, none, ({added = none, removed = none}) =>
		claims.flatMap(({key, name, users}) =>
			[...users, ...added.filter((other) => uses(other, name))]
				.filter((user) => !removed.includes(user))
				.map((user) => resolvable(dialect.singleUseClaimReason, () => message('claim-in-use', key, user.key))),
		),
	);
};

/** No fewer than the volumes attached, and cheap: most nodes are far from their limit. */
const mostAttached = memoize(({pods}: Usage) => pods.reduce((sum, pod) => sum + (pod.spec.volumes?.length ?? 0), 0));

/** A CSI driver attaches only so many volumes to a node. */
const volumeLimits: Filter = ({state, pod}) => {
	const wanted = state.count('CSINode') > 0 ? countedUsesOf(state, pod) : none;
	const driversOn = (node: Node) => state.get('CSINode', node.name)?.spec.drivers ?? none;
	const isException = ({node, usage}: Site) =>
		driversOn(node).some(
			({allocatable}) => mostAttached(usage) + pod.spec.volumes!.length > (allocatable?.count ?? Infinity),
		);
	const check = checkFor(wanted, none, ({node, usage}) =>
		driversOn(node).flatMap(({name, allocatable}) => {
			const limit = allocatable?.count ?? Infinity;
			if (mostAttached(usage) + wanted.length <= limit) {
				return none;
			}

			const volumesIn = (uses: typeof wanted) => uses.filter(({driver}) => driver === name).map(({volume}) => volume);
			const attached = new Set(volumesIn(usage.pods.flatMap((other) => countedUsesOf(state, other))));
			const more = new Set(volumesIn(wanted).filter((volume) => !attached.has(volume)));
			const describe = () => message('volume-limit', name, limit, attached.size, more.size);
			return more.size > 0 && attached.size + more.size > limit
				? resolvable('node(s) exceed max volume count', describe)
				: none;
		}),
	);
	return check && {...check, isException};
};

const volumeBinding: Filter = ({state, pod, dialect}) => {
	const mounts = mountsOf(state, pod);
	const problems = mounts.flatMap((mount) => {
		const problem = problemOf(state, pod, mount);
		return problem?.isBlocking ? {...problem, isMissing: !mount.claim} : [];
	});
	// The scheduler looks for every claim before it looks at any.
	const problem =
		problems.find(({isMissing}) => isMissing) ?? problems.find(({unknown}) => unknown === undefined) ?? problems[0];
	if (problem) {
		return refuse(problem.reason, problem.text);
	}

	const pinned = mounts.flatMap(({key, volume}) => {
		const affinity = volume?.spec.nodeAffinity?.required;
		return affinity ? {key, name: volume.name, affinity} : [];
	});
	return checkFor(
		pinned,
		pinned.flatMap(({affinity}) => keysIn(affinity)),
		({node: {labels}}) =>
			pinned.flatMap(({key, name, affinity}) => {
				const describe = () => message('volume-needs', name, key, mismatchesOf(affinity, {labels}));
				return matchesNodeSelector(affinity, {labels}) ? none : unresolvable(dialect.volumeAffinityReason, describe);
			}),
	);
};

/** A volume that is yet to be made can only be where its class allows. */
const classTopology: Filter = ({state, pod}) => {
	const wanted = (state.count('StorageClass') > 0 ? mountsOf(state, pod) : none).flatMap(({key, claim}) => {
		const storageClass = claim && lateClassOf(state, pod, claim);
		const topology = storageClass && topologyOf(storageClass);
		return topology ? {key, name: storageClass.name, topology} : [];
	});
	return checkFor(
		wanted,
		wanted.flatMap(({topology}) => keysIn(topology)),
		({node: {labels}}) =>
			wanted.flatMap(({key, name, topology}) => {
				const describe = () => message('class-needs', name, key, mismatchesOf(topology, {labels}));
				return matchesNodeSelector(topology, {labels}) ? none : unresolvable(noVolumeReason, describe);
			}),
	);
};

const regionLabel = 'topology.kubernetes.io/region';

/** Each label that places a volume, with the one that stands in for it on a node that lacks it. */
const topologyLabels = [
	['failure-domain.beta.kubernetes.io/zone', zoneLabel],
	['failure-domain.beta.kubernetes.io/region', regionLabel],
	[zoneLabel, zoneLabel],
	[regionLabel, regionLabel],
] as const;

const topologyKeys = topologyLabels.map(([key]) => key);

const hasTopology = ({labels}: Node) => topologyLabels.some(([key]) => labelOf(labels, key) !== undefined);

const volumeZone: Filter = ({state, pod}) => {
	const demands = mountsOf(state, pod).flatMap(({volume}) =>
		topologyLabels.flatMap(([key, standIn]) => {
			const values = volume && labelOf(volume.labels, key)?.split('__');
			return volume && values && !values.includes('') ? {volume, key, standIn, values} : [];
		}),
	);
	return checkFor(demands, topologyKeys, ({node}) =>
		(hasTopology(node) ? demands : none).flatMap(({volume, key, standIn, values}) => {
			const value = labelOf(node.labels, key) ?? labelOf(node.labels, standIn);
			const describe = () => message('volume-elsewhere', volume.name, key, values, value);
			return value !== undefined && values.includes(value)
				? none
				: unresolvable('node(s) had no available volume zone', describe);
		}),
	);
};

export const volumeFilters = [diskClashes, singleUseClaims, volumeLimits, volumeBinding, classTopology, volumeZone];
