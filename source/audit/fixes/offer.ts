// A change as the user gets it: as commands and as patches, with who would undo it.
import {join} from 'shlex';
import {kinds, type Reference} from '../../api/kinds.ts';
import {reverterOf} from '../../forecast/reverters.ts';
import type {Fix, Patch} from '../../forecast/types.ts';
import type {Action} from '../../operations/action.ts';
import {kubectlFor} from '../../operations/describe.ts';
import type {SimulatedCluster} from '../../simulator/index.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Candidate} from './remedy.ts';

type Edit = {readonly target: Reference | undefined; readonly body: Pick<Patch, 'spec' | '$patch'>};

function editOf(state: ClusterState, action: Action): Edit | undefined {
	if (action.type === 'scale') {
		return {target: state.workload(action.workload), body: {spec: {replicas: action.replicas}}};
	}

	if (action.type === 'delete') {
		return {target: action.target, body: {$patch: 'delete'}};
	}

	return action.type === 'patch' ? {target: action.target, body: {spec: action.patch.spec}} : undefined;
}

export function fixOf({title, actions, creates, cost}: Candidate, {state, identity}: SimulatedCluster): Fix {
	const {flags = []} = identity;
	const edits = actions.flatMap((action) => {
		const {target, body} = editOf(state, action) ?? {};
		const record = target && state.find(target);
		return record ? {record, body} : [];
	});
	const patches = edits.map(({record: {kind, namespace, name}, body}): Patch => {
		return {apiVersion: kinds[kind].apiVersion, kind, metadata: {namespace, name}, ...body};
	});
	const create = join(['kubectl', ...flags, 'create', '-f', '-']);
	return {
		title,
		actions,
		commands:
			creates?.map((object) => `${join(['echo', JSON.stringify(object)])} | ${create}`) ??
			actions.flatMap((action) => kubectlFor(action, flags)),
		patches: [...patches, ...(creates ?? [])],
		costs: [cost],
		revertedBy: edits.flatMap(({record}) => reverterOf(record) ?? []),
	};
}
