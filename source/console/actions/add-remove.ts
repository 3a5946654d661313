import {message} from '../../base/message.ts';
import {newNodeLike} from '../../operations/new-node.ts';
import type {ClusterState} from '../../state/state.ts';
import {words} from '../../words/console/improvise.ts';
import type {Session} from '../shell/session.ts';
import {faint, warn} from '../text/theme.ts';
import {act} from './act.ts';
import {selectedObject} from './selected.ts';

export async function remove(session: Session): Promise<void> {
	const record = selectedObject(session);
	if (record) {
		const {kind, namespace, name} = record;
		const lines = () => [kind === 'Pod' ? warn(words.notAnEviction) : kind === 'Node' && faint(words.nodeGoes)];
		await act(session, {type: 'delete', target: {kind, namespace, name}, isKept: kind !== 'Pod'}, {lines});
	}
}

/** `worker-4` after `worker-3`, `ip-10-0-1-8.internal` after `ip-10-0-1-7.internal`, and `edge-2` after `edge`. */
function freeNameLike(state: ClusterState, name: string): string {
	const [, stem = `${name}-`, digits = '1', domain = ''] = /^([^.]*?)(\d{1,6})(\..*)?$/.exec(name) ?? [];
	for (let number = Number(digits) + 1; ; number++) {
		const candidate = stem + String(number).padStart(digits.length, '0') + domain;
		if (!state.get('Node', candidate)) {
			return candidate;
		}
	}
}

export async function addNode(session: Session): Promise<void> {
	const {node} = session.target;
	if (node) {
		const name = freeNameLike(session.cluster.state, node.name);
		const title = message('action-add-node', name, node.name);
		await act(session, {type: 'apply', objects: newNodeLike(session.cluster.state, node, name), title, commands: []});
	}
}
