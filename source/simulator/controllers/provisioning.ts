import {legacyZoneLabel, zoneLabel} from '../../api/nodes.ts';
import type {Labels} from '../../api/objects.ts';
import {readAs} from '../../api/read/index.ts';
import type {Pod, RecordOf} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {mountsOf} from '../../placement/claims.ts';
import {lateClassOf, requestOf} from '../../placement/storage-classes.ts';
import type {World} from '../world.ts';

/** What a class's next volume will be like: as one that it made before, or else zonal. */
function patternOf({state}: World, {name, provisioner}: RecordOf<'StorageClass'>, labels: Labels) {
	const sibling = state.all('PersistentVolume').find(({spec}) => spec.storageClassName === name)?.spec;
	const keys = sibling?.nodeAffinity?.required?.nodeSelectorTerms?.[0]?.matchExpressions?.map(({key}) => key);
	return sibling
		? {csi: sibling.csi, keys: keys ?? []}
		: {
				csi: state.get('CSIDriver', provisioner ?? '') && {driver: provisioner},
				keys: [zoneLabel in labels ? zoneLabel : legacyZoneLabel],
			};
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
