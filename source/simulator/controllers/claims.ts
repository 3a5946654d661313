import {readAs} from '../../api/read/index.ts';
import type {Claim, Workload} from '../../api/records.ts';
import {deleteRecord} from '../api/removal.ts';
import type {World} from '../world.ts';

/** Makes a claim unless it is there. Nothing provisions a volume for it, so where its pod may go stays unknown. */
export function ensureClaim(world: World, namespace: string, name: string): void {
	const metadata = {namespace, name, uid: world.newUid()};
	const claim = readAs('PersistentVolumeClaim', {apiVersion: 'v1', kind: '', metadata, status: {phase: 'Pending'}});
	if (!world.state.get(claim.kind, claim.key)) {
		world.put(claim, {createdAt: world.now});
	}
}

/** Deletes the claims of one of a StatefulSet's pods, or of all. One that another controller has taken is spared. */
export function deleteClaims(world: World, set: Workload, ordinal?: number): void {
	const prefixes = new Set((set.spec.volumeClaimTemplates ?? []).map(({metadata}) => `${metadata.name}-${set.name}-`));
	const isDoomed = ({name, owner}: Claim) => {
		const [, prefix = '', digits] = /^(.*-)(\d+)$/.exec(name) ?? [];
		const isOwn = !owner || owner.name === set.name || owner.name === `${set.name}-${digits}`;
		return isOwn && prefixes.has(prefix) && (ordinal === undefined || ordinal === Number(digits));
	};

	for (const claim of world.state
		.inNamespace('PersistentVolumeClaim', set.namespace)
		.filter((each) => isDoomed(each))) {
		deleteRecord(world, claim);
	}
}
