import type {ApiObject} from '../api/objects.ts';
import {InputError} from '../base/errors.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {kindNames, kinds, knownKind, type Kind} from '../api/kinds.ts';
import {plainLine} from '../base/text.ts';
import {checkDepth} from './limits.ts';
import {anyObject, objectRules} from './object-rules.ts';
import {FieldError, formatPath, isSlipFor} from './rules.ts';

/** A mistake in one field of an object. */
export class ManifestError extends InputError {
	constructor(
		where: string,
		/** The message without the file's name. */
		readonly problem: string,
		/** From the object to the field. */
		readonly path: ReadonlyArray<string | number>,
	) {
		super(`${where}: ${problem}`, 'Correct that field. `kubectl explain` describes each one.');
	}
}

const kindLike = (word: string) => kindNames.find((kind) => isSlipFor(word.trim(), kind));

/** Undefined for a kind that has no bearing on placement. A near miss is a mistake, and must not pass for one of those. */
export function checkKind({kind, apiVersion}: Fields, where: string): Kind | undefined {
	if (typeof kind !== 'string' || kind === '') {
		throw new ManifestError(where, 'this is not a Kubernetes object: it has no kind.', ['kind']);
	}

	if (typeof apiVersion !== 'string' || apiVersion === '') {
		throw new ManifestError(where, `this ${plainLine(kind)} has no apiVersion.`, ['apiVersion']);
	}

	const known = knownKind({kind, apiVersion});
	// The group of a custom resource always has a dot in it.
	const meant = known !== undefined || apiVersion.includes('.') ? undefined : kindLike(kind);
	if (meant) {
		const problem = `there is no ${kind} in ${apiVersion}: write kind: ${meant} and apiVersion: ${kinds[meant].apiVersion}.`;
		throw new ManifestError(where, plainLine(problem), [meant === kind ? 'apiVersion' : 'kind']);
	}

	return known;
}

function labelOf({kind, metadata}: Fields): string {
	const parts = isFields(metadata) ? [metadata.namespace, metadata.name] : [];
	return `${String(kind)} ${parts.filter((part) => typeof part === 'string').join('/')}`.trim();
}

/** Checks every field that the model reads, and gives each its proper type, in place. */
export function checkObject(value: Fields, kind: Kind | undefined, where: string, isWritten: boolean): ApiObject {
	try {
		const object = (objectRules.get(kind) ?? anyObject)(value, isWritten) as ApiObject;
		if (!object.metadata.name && !(isWritten && object.metadata.generateName)) {
			throw Object.assign(new FieldError('is missing'), {path: ['metadata', 'name']});
		}

		// Of a stored pod only checked fields are read, but a template's digest walks through all of it.
		if (isWritten || kind !== 'Pod') {
			checkDepth(object, {file: where});
		}

		return object;
	} catch (error) {
		if (!(error instanceof FieldError)) {
			throw error;
		}

		const problem = `${labelOf(value)}: ${formatPath(error.path)} ${error.message}`.replace(/(?<!\?)$/, '.');
		throw new ManifestError(where, plainLine(problem), error.path);
	}
}

/** Whether an API server gave this object, rather than a person. */
export const isStored = ({metadata}: Fields): boolean => isFields(metadata) && Boolean(metadata.uid);
