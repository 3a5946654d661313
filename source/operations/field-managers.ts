import type {ApiObject} from '../api/objects.ts';
import {fieldManager} from '../cluster/cluster.ts';
import type {Field} from './fields.ts';
import type {JournalledChange} from './journal-format.ts';

type FieldSet = {readonly [step: string]: FieldSet | undefined};

/** The list of taints has one manager for all of them, so it tells nothing about one. */
function isAmong(fields: FieldSet | undefined, field: Field) {
	const label = field.field === 'label' && fields?.['f:metadata']?.['f:labels']?.[`f:${field.key}`];
	return field.field === 'cordon' ? fields?.['f:spec']?.['f:unschedulable'] : label;
}

/** Who set a field. Other programs come with the time, as one name such as `kubectl` stands for all their users. */
export const settersOf = (field: Field, object: ApiObject | undefined): string[] =>
	(object?.metadata.managedFields ?? [])
		.filter(({fieldsV1}) => isAmong(fieldsV1 as FieldSet, field))
		.map(({manager, time}) => (manager === fieldManager ? manager : `${manager} ${time}`));

/** Someone who uncordons and cordons again leaves the value as it was, but becomes the field's manager. */
export function wasSetAgain(change: JournalledChange, object: ApiObject | undefined): boolean {
	const setters = settersOf(change, object);
	return setters.length > 0 && !setters.includes(change.setBy ?? fieldManager);
}
