// What an edit changes in an object, field by field.
import {isDeepStrictEqual} from 'node:util';
import {omit, pickBy} from 'es-toolkit';
import type {ApiObject, Labels} from '../api/objects.ts';
import {priorPrefix} from '../api/read/annotations.ts';
import {appliedFieldsAnnotation} from '../api/read/applied.ts';
import {unappliedAnnotation} from '../api/read/unapplied.ts';
import {unique} from '../base/collections.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {journalPrefix} from '../state/indexes.ts';
import {runLabel} from './run.ts';

/** In a list, a step of the path is an item's name. An absent value is an absent field. */
export type Difference = {readonly path: readonly string[]; readonly prior?: unknown; readonly written?: unknown};

const nameOfItem = (item: unknown) => (isFields(item) && typeof item.name === 'string' ? item.name : undefined);

function memberOf(parent: unknown, step: string): unknown {
	if (Array.isArray(parent)) {
		return parent.find((item) => nameOfItem(item) === step);
	}

	return isFields(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
}

/** Two lists are compared item by item only if they name the same items, in the same order. */
function stepsInto(before: unknown, after: unknown): string[] | undefined {
	if (Array.isArray(before) && Array.isArray(after)) {
		const names = unique(before.flatMap((item) => nameOfItem(item) ?? []));
		const others = after.map((item) => nameOfItem(item));
		return names.length === before.length && isDeepStrictEqual(names, others) ? names : undefined;
	}

	return isFields(before) && isFields(after) ? Object.keys({...before, ...after}) : undefined;
}

export function differences(prior: unknown, written: unknown, path: readonly string[] = []): Difference[] {
	const steps = stepsInto(prior, written);
	if (steps) {
		return steps.flatMap((step) => differences(memberOf(prior, step), memberOf(written, step), [...path, step]));
	}

	return isDeepStrictEqual(prior, written) ? [] : [{path, prior, written}];
}

export function valueAt(root: unknown, [step, ...rest]: readonly string[]): unknown {
	return step === undefined ? root : valueAt(memberOf(root, step), rest);
}

/** Writes in place. False if what held the field has gone. */
export function setAt(root: unknown, path: readonly string[], value: unknown): boolean {
	const parent = valueAt(root, path.slice(0, -1));
	const name = path.at(-1) ?? '';
	return isFields(parent) && (value === undefined ? Reflect.deleteProperty : Reflect.set)(parent, name, value);
}

/** Unlike `structuredClone`, it drops what is undefined, and unties the parts that a record shares. */
export function plainCopy<Value>(value: Value): Value {
	const json = JSON.stringify(value);
	return JSON.parse(json) as Value;
}

const bookkeeping = [
	journalPrefix,
	priorPrefix,
	runLabel,
	appliedFieldsAnnotation,
	unappliedAnnotation,
	'deployment.kubernetes.io/revision',
];
const entriesOf = (labels: Labels | undefined, areBookkeeping: boolean) =>
	pickBy(labels ?? {}, (_, key) => bookkeeping.some((start) => key.startsWith(start)) === areBookkeeping) as Labels;

const serversOwn = ['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'managedFields', 'selfLink'];

/** All that a person may change: not the status, nor what the server and the journal keep for themselves. */
export function editablePartOf({apiVersion, kind, metadata, status, ...body}: ApiObject): ApiObject {
	const [labels, annotations] = [entriesOf(metadata.labels, false), entriesOf(metadata.annotations, false)];
	const given = {name: metadata.name, namespace: metadata.namespace, ...omit(metadata as Fields, serversOwn)};
	return plainCopy({apiVersion, kind, metadata: {...given, labels, annotations}, ...body});
}

/** The stored object, with its editable part replaced. */
export function withEditablePart({metadata, status}: ApiObject, edited: ApiObject): ApiObject {
	const part = editablePartOf(edited);
	const labels = {...part.metadata.labels, ...entriesOf(metadata.labels, true)};
	const annotations = {...part.metadata.annotations, ...entriesOf(metadata.annotations, true)};
	const {uid, resourceVersion} = metadata;
	return {...part, metadata: {...part.metadata, uid, resourceVersion, labels, annotations}, status};
}
