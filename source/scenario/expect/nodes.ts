import {parseLabelEdit, type LabelEdit} from '../../api/labels.ts';
import {isNodeReady, nodeStatusOf} from '../../api/nodes.ts';
import type {Node} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import type {ClusterState} from '../../state/state.ts';
import {formatTaint, parseTaintEdit, type TaintEdit} from '../../api/taints.ts';
import type {NodeClaim} from '../schema/expectation.ts';
import {nodeNames} from '../targets.ts';
import {message} from '../../base/message.ts';
import {together, type Observation} from './observation.ts';

/** Whether the node is as the edit would leave it. */
export function showsTaint({taints}: Node, edit: TaintEdit): boolean {
	return 'add' in edit
		? taints.some((taint) => formatTaint(taint) === formatTaint(edit.add))
		: !taints.some(({key, effect}) => key === edit.remove.key && effect === (edit.remove.effect ?? effect));
}

export const showsLabel = ({labels}: Node, {key, value}: LabelEdit): boolean => labelOf(labels, key) === value;

function observeLabel(node: Node, edit: LabelEdit): Observation {
	const value = labelOf(node.labels, edit.key);
	return {
		holds: showsLabel(node, edit),
		saw: value === undefined ? message('saw-no-label', edit.key) : `${edit.key}=${value}`,
	};
}

function observeNode(node: Node, {ready, cordoned, taint, label}: NodeClaim): Observation {
	const taints = node.taints.map((each) => formatTaint(each));
	return together([
		ready === undefined ? undefined : {holds: isNodeReady(node) === ready, saw: nodeStatusOf(node)},
		cordoned === undefined ? undefined : {holds: node.isCordoned === cordoned, saw: nodeStatusOf(node)},
		taint === undefined
			? undefined
			: {holds: showsTaint(node, parseTaintEdit(taint)), saw: message('saw-taints', taints)},
		label === undefined ? undefined : observeLabel(node, parseLabelEdit(label)),
	]);
}

export function observeNodes(claim: NodeClaim, state: ClusterState): Observation {
	const each = nodeNames(state, claim).map((name) => {
		const node = state.get('Node', name);
		const {holds, saw} = node ? observeNode(node, claim) : {holds: false, saw: message('saw-no-node')};
		return {holds, saw: message('saw-about', name, saw)};
	});
	return each.length > 0 ? together(each) : {holds: false, saw: message('saw-no-node')};
}
