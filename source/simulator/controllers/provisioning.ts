import {legacyZoneLabel, zoneLabel} from '../../api/nodes.ts';
import type {Labels} from '../../api/objects.ts';
import {readAs} from '../../api/read/index.ts';
import type {Pod, RecordOf} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {mountsOf} from '../../placement/claims.ts';
import {driverBehind} from '../../placement/drivers.ts';
import {lateClassOf, requestOf} from '../../placement/storage-classes.ts';
import {taskFor, type World} from '../world.ts';
import {isRegistered} from './drivers.ts';

/** What a class's next volume will be like: as one that it made before, or else zonal. */
function patternOf({state}: World, {name, provisioner}: RecordOf<'StorageClass'>, labels: Labels) {
	const sibling = state.all('PersistentVolume').find(({spec}) => spec.storageClassName === name)?.spec;
	const keys = sibling?.nodeAffinity?.required?.nodeSelectorTerms?.[0]?.matchExpressions?.map(({key}) => key);
	const driver = driverBehind(provisioner) ?? '';
	const csi = (state.get('CSIDriver', driver) ?? isRegistered(state, driver)) ? {driver} : undefined;
	return sibling
		? {csi: sibling.csi ? {driver: sibling.csi.driver} : csi, keys: keys ?? []}
		: {csi, keys: [zoneLabel in labels ? zoneLabel : legacyZoneLabel]};
}

/** Binds the claims that waited for this pod's node to new volumes there. Returns their keys. */
export function provision(world: World, pod: Pod): string[] {
	const {state} = world;
	const labels = state.get('Node', pod.node ?? '')?.labels ?? {};
	const bound: string[] = [];
	for (const {claim} of mountsOf(state, pod)) {
		const storageClass = claim && lateClassOf(state, pod, claim);
		if (storageClass) {
			const {csi, keys} = patternOf(world, storageClass, labels);
			const matchExpressions = keys
				.filter((key) => labelOf(labels, key))
				.map((key) => ({key, operator: 'In', values: [labels[key]]}));
			const nodeAffinity =
				matchExpressions.length > 0 ? {required: {nodeSelectorTerms: [{matchExpressions}]}} : undefined;
			const request = {...requestOf(state, pod, claim), storageClassName: storageClass.name};
			const metadata = {name: `pvc-${claim.uid}`, uid: world.newUid()};
			world.put(
				readAs('PersistentVolume', {apiVersion: 'v1', kind: '', metadata, spec: {...request, csi, nodeAffinity}}),
			);
			world.put(claim, {spec: {...request, volumeName: metadata.name}, status: {phase: 'Bound'}});
			bound.push(claim.key);
		}
	}

	return bound;
}

/** The ephemeral volume controller. A claim of the same name went with the pod's predecessor, and gives way. */
export const claimEphemeralVolumes = taskFor('Pod', (world, {namespace, name, uid, spec: {ephemeralClaims = []}}) => {
	// Their sizes are not kept, so under a quota on storage they stay unknown.
	const limited = world.state.quotasIn(namespace).flatMap(({spec}) => Object.keys(spec.hard ?? {}));
	if (limited.some((resource) => /requests\.storage$|persistentvolumeclaims$/.test(resource))) {
		return;
	}

	const ownerReferences = [{apiVersion: 'v1', kind: 'Pod', name, uid, controller: true}];
	for (const {name: volume, ...spec} of ephemeralClaims) {
		const metadata = {namespace, name: `${name}-${volume}`, uid: world.newUid(), ownerReferences};
		const object = {apiVersion: 'v1', kind: '', metadata, spec, status: {phase: 'Pending'}};
		world.put(readAs('PersistentVolumeClaim', object), {createdAt: world.now});
	}
});
