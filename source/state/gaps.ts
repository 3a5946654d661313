import {groupOfCustom, isNameOnly, type Kind} from '../api/kinds.ts';
import type {Pod} from '../api/records.ts';
import type {ClusterState} from './state.ts';

/** The ConfigMaps and Secrets without which a pod cannot start. */
export const referencesOf = ({spec}: Pod) =>
	(spec as {configReferences?: ReadonlyArray<{kind: 'ConfigMap' | 'Secret'; name: string}>}).configReferences ?? [];

function isInUse(state: ClusterState, kind: Kind): boolean {
	const group = groupOfCustom(kind);
	if (group) {
		return state.all('Node').some(({labels}) => Object.keys(labels).some((key) => key.startsWith(`${group}/`)));
	}

	return !isNameOnly(kind) || state.all('Pod').some((pod) => referencesOf(pod).some((each) => each.kind === kind));
}

/** Not seeing Karpenter's pools is no gap where no node is Karpenter's, nor Secrets where no pod needs one. */
export function dropIdleGaps(state: ClusterState): void {
	for (const kind of state.gaps.keys()) {
		if (!isInUse(state, kind)) {
			state.gaps.delete(kind);
		}
	}
}
