import {controllerOf} from '../../state/workloads.ts';
import {none} from '../subject.ts';
import {unresolvable, type Filter} from './filter.ts';

/** Every placed pod has a node name. Only its template shows whether it was asked for. */
export const nodeName: Filter = ({state, pod}) => {
	const {spec} = (pod.node === undefined ? undefined : controllerOf(state, pod))?.spec.template ?? pod;
	if (!spec.nodeName) {
		return undefined;
	}

	const pinned = [
		unresolvable("node(s) didn't match the requested node name", () => `nodeName pins the pod to ${spec.nodeName}`),
	];
	return {rejections: ({node}) => (node.name === spec.nodeName ? none : pinned)};
};
