import {groupOfCustom, isNameOnly, type Kind} from '../api/kinds.ts';
import {isMessage, type Sayable} from '../base/message.ts';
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

/** Why a kind cannot be seen. What is missing from some namespaces alone is no gap in the others. */
export function gapIn(state: ClusterState, kind: Kind, namespace?: string): Sayable | undefined {
	const reason = state.gaps.get(kind);
	const isElsewhere =
		namespace !== undefined &&
		isMessage(reason) &&
		reason.code === 'dump-lacks-namespaces' &&
		!(reason.facts[1] as string[]).includes(namespace);
	return isElsewhere ? undefined : reason;
}
