import type {Taint, TaintEffect} from '../api/objects.ts';
import type {AnyRecord, Node} from '../api/records.ts';
import {labelOf} from '../api/selector.ts';
import {formatTaint} from '../api/taints.ts';
import {message, type Message} from '../base/message.ts';

/** A workload's replicas, or a bound of its autoscaler. */
export type Count = 'replicas' | 'minReplicas' | 'maxReplicas';

/** Something that a run can change and undo. Its value is a string, or undefined where it is absent. */
export type Field =
	| {readonly field: 'cordon' | 'power' | Count}
	| {readonly field: 'label' | 'note' | 'created' | 'edit' | 'removed'; readonly key: string}
	| {readonly field: 'taint'; readonly key: string; readonly effect: TaintEffect};

export type Assignment = {readonly field: Field; readonly value: string | undefined};

export const fieldId = (field: Field): string =>
	[field.field, 'key' in field && field.key, 'effect' in field && field.effect].join(':');

const isBound = (field: Field['field']) => field === 'minReplicas' || field === 'maxReplicas';

/** Whether the field is part of the object, rather than held by the journal alone. */
export const isStored = ({field}: Field): boolean =>
	['cordon', 'replicas', 'label', 'taint'].includes(field) || isBound(field);

const isSameTaint = (a: Taint, b: Taint) => a.key === b.key && a.effect === b.effect;

export function valueOf(record: AnyRecord, field: Field): string | undefined {
	if (field.field === 'label') {
		return labelOf(record.labels, field.key);
	}

	if (record.kind === 'HorizontalPodAutoscaler') {
		return isBound(field.field) ? String(record.spec[field.field] ?? 1) : undefined;
	}

	if (record.kind !== 'Node') {
		return 'spec' in record && 'template' in record.spec ? String(record.spec.replicas ?? 1) : undefined;
	}

	if (field.field === 'taint') {
		const taint = record.taints.find((taint) => isSameTaint(taint, field));
		return taint && (taint.value ?? '');
	}

	return field.field === 'cordon' && record.isCordoned ? 'true' : undefined;
}

/** A merge patch replaces a list whole, so the others' taints are sent back as they are. */
function withTaint(taints: Node['taints'], {key, effect}: Taint, value: string | undefined): Node['taints'] {
	const taint = {key, ...(value && {value}), effect};
	return [...taints.filter((other) => !isSameTaint(other, taint)), ...(value === undefined ? [] : [taint])];
}

/** The labels and spec fields to patch for these assignments. Null is how a merge patch removes a field. */
export function patchFor(record: AnyRecord, assignments: readonly Assignment[]) {
	const labels: Record<string, unknown> = {};
	const spec: {unschedulable?: unknown; taints?: Node['taints']} & Partial<Record<Count, number>> = {};
	for (const {field, value} of assignments) {
		if (field.field === 'label') {
			labels[field.key] = value ?? null;
		} else if (field.field === 'taint' && record.kind === 'Node') {
			spec.taints = withTaint(spec.taints ?? record.taints, field, value);
		} else if (field.field === 'cordon') {
			spec.unschedulable = value === undefined ? null : true;
		} else if (field.field === 'replicas' || isBound(field.field)) {
			spec[field.field] = Number(value);
		}
	}

	return {labels, spec};
}

/** As in `cordoned`. */
export function describeValue(field: Field, value: string | undefined): Message {
	const isSet = value !== undefined;
	if (field.field === 'taint') {
		return message('field-taint', isSet, formatTaint({...field, value}));
	}

	if (field.field === 'label' || field.field === 'note') {
		return message(`field-${field.field}`, field.key, value);
	}

	if (isBound(field.field)) {
		return message('field-bound', field.field, Number(value));
	}

	return field.field === 'replicas' ? message('field-replicas', Number(value)) : message(`field-${field.field}`, isSet);
}
