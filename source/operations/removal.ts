// Deletions that can be undone, since a simulated cluster holds no more of an object than the journal can.
import type {ApiObject} from '../api/objects.ts';
import {toApiObject} from '../api/read/index.ts';
import type {AnyRecord} from '../api/records.ts';
import {hasStatus, RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import type {Actor} from './action.ts';
import {journalOn} from './journal-format.ts';
import {assign, nameOf, revise} from './journalled-write.ts';
import {runLabel} from './run.ts';

/** The object will not be there to hold its own record, so another does: one that no undo will delete. */
function keeperFor(state: ClusterState, record: AnyRecord): AnyRecord | undefined {
	const others = (['Namespace', 'Node'] as const).flatMap((kind): readonly AnyRecord[] => state.all(kind));
	return others.find(({uid, labels}) => uid !== record.uid && !(runLabel in labels));
}

export async function keepForUndo(actor: Actor, record: AnyRecord): Promise<void> {
	const {identity, state} = actor.cluster;
	const keeper = identity.mode === 'simulated' && keeperFor(state, record);
	if (!keeper) {
		throw new RefusalError(message('not-own-object', nameOf(record)));
	}

	const value = JSON.stringify(toApiObject({...record, resourceVersion: ''}));
	await assign({...actor, report: undefined}, keeper, () => [{field: {field: 'removed', key: nameOf(record)}, value}]);
}

function nextRemoval(state: ClusterState, runs: readonly string[]) {
	return state
		.journalled()
		.flatMap((keeper) => journalOn(keeper).changes.map((change) => ({keeper, change})))
		.findLast(({change}) => change.field === 'removed' && runs.includes(change.run.id));
}

/** Makes again what these runs removed, which may be the keeper of more. No live cluster gets such an entry from kubedrill. */
export async function restoreRemoved(actor: Actor, runs: readonly string[]): Promise<void> {
	const {cluster, report} = actor;
	const found = cluster.identity.mode === 'simulated' && nextRemoval(cluster.state, runs);
	if (!found) {
		return;
	}

	const {keeper, change} = found;
	const name = 'key' in change ? change.key : '';
	try {
		await cluster.create(JSON.parse(change.written ?? '{}') as ApiObject);
		report?.({type: 'changed', text: message('object-changed', name, message('field-removed', false))});
	} catch (error) {
		// Its name has been taken, or its namespace has gone.
		if (!hasStatus(error, 403, 404, 409)) {
			throw error;
		}

		report?.({type: 'left', text: message('change-overtaken', name, message('field-removed', true))});
	}

	await revise(actor, keeper, (record) => ({
		assignments: [],
		changes: journalOn(record).changes.filter(({at}) => at !== change.at),
	}));
	await restoreRemoved(actor, runs);
}
