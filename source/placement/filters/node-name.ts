import {message} from '../../base/message.ts';
import {controllerOf} from '../../state/workloads.ts';
import {none} from '../subject.ts';
import {unresolvable, type Filter} from './filter.ts';

/** Every placed pod has a node name. Only its template shows whether it was asked for. */
export const nodeName: Filter = ({state, pod}) => {
	const name = ((pod.node === undefined ? undefined : controllerOf(state, pod))?.spec.template ?? pod).spec.nodeName;
	if (!name) {
		return undefined;
	}

	const pinned = [unresolvable("node(s) didn't match the requested node name", () => message('pinned-by-name', name))];
	return {rejections: ({node}) => (node.name === name ? none : pinned)};
};
