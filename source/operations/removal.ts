// Deletions that can be undone, since a simulated cluster holds no more of an object than the journal can.
import type {ApiObject} from '../api/objects.ts';
import {toApiObject} from '../api/read/index.ts';
import type {AnyRecord} from '../api/records.ts';
import {hasStatus, RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Actor} from './action.ts';
import {journalOn} from './journal-format.ts';
import {assign, nameOf, revise} from './journalled-write.ts';

/** The object will not be there to hold its own record. */
const keeper = {kind: 'Namespace', name: 'default'} as const;

export async function keepForUndo(actor: Actor, record: AnyRecord): Promise<void> {
	if (actor.cluster.identity.mode !== 'simulated') {
		throw new RefusalError(message('not-own-object', nameOf(record)));
	}

	if (!actor.cluster.state.find(keeper)) {
		await actor.cluster.create({apiVersion: 'v1', kind: keeper.kind, metadata: {name: keeper.name}});
	}

	const value = JSON.stringify(toApiObject({...record, resourceVersion: ''}));
	await assign({...actor, report: undefined}, keeper, () => [{field: {field: 'removed', key: nameOf(record)}, value}]);
}

/** Makes again what these runs removed. On a live cluster, such an entry is none of kubedrill's doing. */
export async function restoreRemoved(actor: Actor, runs: readonly string[]): Promise<void> {
	const {cluster, report} = actor;
	const holder = cluster.identity.mode === 'simulated' ? cluster.state.find(keeper) : undefined;
	for (const change of holder ? journalOn(holder).changes : []) {
		if (change.field !== 'removed' || !runs.includes(change.run.id)) {
			continue;
		}

		try {
			await cluster.create(JSON.parse(change.written ?? '{}') as ApiObject);
			report?.({type: 'changed', text: message('object-changed', change.key, message('field-removed', false))});
		} catch (error) {
			if (!hasStatus(error, 409)) {
				throw error;
			}

			report?.({type: 'left', text: message('change-overtaken', change.key, message('field-removed', true))});
		}

		await revise(actor, keeper, (record) => ({
			assignments: [],
			changes: journalOn(record).changes.filter(({at}) => at !== change.at),
		}));
	}
}
