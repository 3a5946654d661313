import {memoize} from '../../base/memo.ts';
import type {Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import {mountsOf} from '../claims.ts';
import {none} from '../subject.ts';
import type {Usage} from '../../state/usage.ts';
import {resolvable, type Filter} from './filter.ts';

const volumesOf = (state: ClusterState, pods: readonly Pod[]) =>
	pods.flatMap((pod) => mountsOf(state, pod).flatMap(({volume}) => (volume?.spec.csi ? volume : [])));

/** No fewer than the volumes attached, and cheap: most nodes are far from their limit. */
const mostAttached = memoize(({pods}: Usage) => pods.reduce((sum, pod) => sum + (pod.spec.volumes?.length ?? 0), 0));

/** A CSI driver attaches only so many volumes to a node. */
export const volumeLimits: Filter = ({state, pod}) => {
	const wanted = state.count('CSINode') > 0 ? volumesOf(state, [pod]) : none;
	if (wanted.length === 0) {
		return undefined;
	}

	return {
		rejections: ({node, usage}) =>
			(state.get('CSINode', node.name)?.spec.drivers ?? none).flatMap(({name, allocatable}) => {
				const limit = allocatable?.count ?? Infinity;
				if (mostAttached(usage) + wanted.length <= limit) {
					return none;
				}

				const attached = new Set(volumesOf(state, usage.pods).filter(({spec}) => spec.csi?.driver === name));
				const more = new Set(wanted.filter((volume) => volume.spec.csi?.driver === name && !attached.has(volume)));
				const describe = () => message('volume-limit', name, limit, attached.size, more.size);
				return more.size > 0 && attached.size + more.size > limit
					? resolvable('node(s) exceed max volume count', describe)
					: none;
			}),
	};
};
