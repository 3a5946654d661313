import {groupOfCustom, isNameOnly, type Kind} from '../api/kinds.ts';
import type {ClusterState} from './state.ts';

function isInUse(state: ClusterState, kind: Kind): boolean {
	const group = groupOfCustom(kind);
	if (group) {
		return state.all('Node').some(({labels}) => Object.keys(labels).some((key) => key.startsWith(`${group}/`)));
	}

	return (
		!isNameOnly(kind) || state.all('Pod').some(({spec}) => spec.configReferences?.some((each) => each.kind === kind))
	);
}

/** Not seeing Karpenter's pools is no gap where no node is Karpenter's, nor Secrets where no pod needs one. */
export function dropIdleGaps(state: ClusterState): void {
	for (const kind of state.gaps.keys()) {
		if (!isInUse(state, kind)) {
			state.gaps.delete(kind);
		}
	}
}
