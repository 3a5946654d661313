import type {AnyRecord} from '../../api/records.ts';
import {runLabel} from '../../operations/run.ts';
import type {Condition} from '../keys/binding.ts';
import type {Session} from '../shell/session.ts';

/** The one object under the cursor. */
export const selectedObject = ({target, cluster}: Session): AnyRecord | undefined =>
	target.budget ?? target.pod ?? target.node ?? cluster.state.workload(target.workload ?? '');

export const canEdit: Condition = (session) => selectedObject(session) !== undefined;

/** Undo could not bring anything else back on a live cluster. */
export const canDelete: Condition = (session) => {
	const {kind, labels} = selectedObject(session) ?? {};
	const isSimulated = session.cluster.identity.mode === 'simulated';
	return labels !== undefined && (kind === 'Pod' || isSimulated || labels[runLabel] === session.tab.run.id);
};

/** Where new objects go: a scenario's namespace, the filter's or the context's. */
export const currentNamespace = ({presentation, filter, cluster}: Session): string =>
	presentation?.namespace ?? filter.namespace ?? cluster.identity.namespace;
