// The counts that a surge raises: a Deployment's replicas, and its autoscaler's bounds.
import type {Reference} from '../../api/kinds.ts';
import type {AnyRecord} from '../../api/records.ts';
import type {Actor} from '../action.ts';
import {valueOf, type Assignment, type Count} from '../fields.ts';
import {journalOn, type JournalledChange} from '../journal-format.ts';
import {momentAfter, revise, successorOf, without} from '../journalled-write.ts';
import {isRunning} from '../run.ts';
import {ignoringGone, revertFields} from '../undo.ts';

/** This run's surge, or one whose process was killed: it is carried on, so that none is stacked upon it. */
function surgeOn(record: AnyRecord, field: Count, id: string | undefined): JournalledChange | undefined {
	const {changes} = journalOn(record);
	const isFree = ({run, at}: JournalledChange) => run.id === id || isRunning(run, at) === false;
	return changes.findLast((change) => change.isSurge && change.field === field && isFree(change));
}

const stands = (change: JournalledChange, record: AnyRecord) =>
	valueOf(record, change) === change.written && !successorOf(change, journalOn(record).changes);

export function countBeforeSurge(record: AnyRecord, field: Count, run?: string): number {
	const surge = surgeOn(record, field, run);
	return Number(surge && stands(surge, record) ? surge.prior : valueOf(record, {field}));
}

/**
Sets each count from what it was before any surge, with its journal, and resolves with the first.
With `isLowering`, a count that someone else has changed is left as it is.
*/
export async function setCounts(actor: Actor, target: Reference, from: (prior: number) => number, isLowering = false) {
	const {run, cluster} = actor;
	const fields: Count[] = target.kind === 'Deployment' ? ['replicas'] : ['minReplicas', 'maxReplicas'];
	const {priors} = await revise(actor, target, (record) => {
		let {changes} = journalOn(record);
		const assignments: Assignment[] = [];
		const priors = fields.map((field) => countBeforeSurge(record, field, run.id));
		for (const [index, field] of fields.entries()) {
			const earlier = surgeOn(record, field, run.id);
			if (isLowering && !(earlier && stands(earlier, record))) {
				continue;
			}

			const [prior, written] = [String(priors[index]), String(from(priors[index]!))];
			const at = momentAfter(changes, cluster.now());
			// Journalled in a rehearsal too, since that is how it is put back.
			const added = prior === written ? [] : [{field, isSurge: true as const, run, prior, written, at}];
			changes = [...(earlier ? without(earlier, changes) : changes), ...added];
			assignments.push(...(written === valueOf(record, {field}) ? [] : [{field: {field}, value: written}]));
		}

		return {assignments, changes, priors};
	});
	return priors[0]!;
}

/** Puts back what this run's surge raised, unless someone else has changed it since. Nothing interrupts it. */
export async function restoreCounts(actor: Actor, target: Reference): Promise<void> {
	const isChosen = ({isSurge, run}: JournalledChange) => Boolean(isSurge) && run.id === actor.run.id;
	await ignoringGone(revertFields({...actor, signal: undefined}, target, isChosen), 404);
}

/** The field manager that last set a count, such as `argocd-controller`. Empty if the server does not say. */
export async function setterOf({cluster, signal}: Actor, target: Reference, field: Count): Promise<string> {
	const object = await cluster.fetch(target, {signal}).catch(() => undefined);
	const hasField = (fields: unknown) => (fields as Record<string, Record<string, unknown>>)['f:spec']?.[`f:${field}`];
	return object?.metadata.managedFields?.findLast(({fieldsV1}) => hasField(fieldsV1 ?? {}))?.manager ?? '';
}
