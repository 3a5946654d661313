import type {Owner} from '../../api/objects.ts';
import {readAs} from '../../api/read/index.ts';
import type {World} from '../world.ts';

/** Makes a claim unless it is there. Nothing provisions a volume for it, so where its pod may go stays unknown. */
export function ensureClaim(world: World, namespace: string, name: string, owner?: Owner): void {
	const metadata = {namespace, name, uid: world.newUid()};
	const claim = readAs('PersistentVolumeClaim', {apiVersion: 'v1', kind: '', metadata, status: {phase: 'Pending'}});
	if (!world.state.get(claim.kind, claim.key)) {
		world.put(claim, {createdAt: world.now, owner});
	}
}
