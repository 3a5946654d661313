import type {ApiObject} from '../api/objects.ts';
import {metadata} from '../api/fields/common.ts';
import {fieldOf, required} from '../api/fields/declare.ts';
import {FieldError, formatPath, isSlipFor, text} from '../api/fields/rules.ts';
import {kindNames, kinds, knownKind, type Kind} from '../api/kinds.ts';
import {autoscalerStatus} from '../api/read/autoscaler-status.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {message, type Message} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import {checkDepth} from './limits.ts';
import {ParseError, type Place} from './parse-error.ts';

/** A mistake in one field of an object. */
export class ManifestError extends ParseError {
	constructor(
		where: Place,
		problem: Message,
		/** From the object to the field. */
		readonly path: ReadonlyArray<string | number>,
	) {
		super(where, problem, message('correct-field'));
	}
}

const anyObject = fieldOf({apiVersion: text, metadata: required(metadata)});

const kindLike = (word: string) =>
	kindNames.find((kind) => isSlipFor(word.normalize('NFKC').replaceAll(/[\s\p{P}]/gu, ''), kind));

/** Undefined for a kind that has no bearing on placement. A near miss is a mistake, and must not pass for one of those. */
export function checkKind({kind, apiVersion}: Fields, where: Place): Kind | undefined {
	if (typeof kind !== 'string' || kind === '') {
		throw new ManifestError(where, message('object-without-kind'), ['kind']);
	}

	if (typeof apiVersion !== 'string' || apiVersion === '') {
		throw new ManifestError(where, message('object-without-version', plainLine(kind)), ['apiVersion']);
	}

	const known = knownKind({kind, apiVersion});
	// The group of a custom resource always has a dot in it.
	const meant = known !== undefined || apiVersion.includes('.') ? undefined : kindLike(kind);
	if (meant) {
		const problem = message('kind-misspelt', plainLine(kind), plainLine(apiVersion), meant, kinds[meant].apiVersion);
		throw new ManifestError(where, problem, [meant === kind ? 'apiVersion' : 'kind']);
	}

	return known;
}

function labelOf({kind, metadata}: Fields): string {
	const parts = isFields(metadata) ? [metadata.namespace, metadata.name] : [];
	return plainLine(`${String(kind)} ${parts.filter((part) => typeof part === 'string').join('/')}`).trim();
}

/** Checks every field that the model reads, and gives each its proper type, in place. */
export function checkObject(value: Fields, kind: Kind | undefined, where: Place, isWritten: boolean): ApiObject {
	try {
		const object = (kind ? kinds[kind] : anyObject).rule(value, isWritten) as ApiObject;
		if (!object.metadata.name && !(isWritten && object.metadata.generateName)) {
			throw new FieldError(message('field-missing'), ['metadata', 'name']);
		}

		// Of a stored pod only checked fields are read, but a template's digest walks through all of it.
		if (isWritten || kind !== 'Pod') {
			checkDepth(object, where);
		}

		return object;
	} catch (error) {
		throw error instanceof FieldError
			? new ManifestError(
					where,
					message('object-field', labelOf(value), formatPath(error.path), error.problem),
					error.path,
				)
			: error;
	}
}

/** Whether an API server gave this object, rather than a person. */
export const isStored = ({metadata}: Fields): boolean => isFields(metadata) && Boolean(metadata.uid);

export const isAutoscalerStatus = (kind: Kind, {metadata}: Fields): boolean =>
	kind === 'ConfigMap' &&
	isFields(metadata) &&
	metadata.name === autoscalerStatus.name &&
	metadata.namespace === autoscalerStatus.namespace;
