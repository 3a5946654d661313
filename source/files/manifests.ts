import {asWritten, type ApiObject} from '../api/objects.ts';
import {InputError} from '../base/errors.ts';
import {isFields} from '../base/fields.ts';
import {isMessage, message, type Sayable} from '../base/message.ts';
import {checkKind, checkObject, isStored, ManifestError} from './check.ts';
import {visitObjects} from './objects.ts';
import type {Place} from './parse-error.ts';
import {nameOf} from './text.ts';

/**
A copy of an object of any kind, with the fields that bear on placement checked and in their proper types: `cpu: 0.5`
and a label of `1` become text. Throws a `ManifestError`, which has the path to the field.
*/
export function checkManifest(value: unknown, source: Place | Sayable): ApiObject {
	const where = typeof source === 'string' || isMessage(source) ? {file: source} : source;
	if (!isFields(value)) {
		throw new ManifestError(where, message('not-an-object'), []);
	}

	const checked = checkObject(structuredClone(value), checkKind(value, where), where, !isStored(value));
	// Fields that were null are undefined by now, and this drops them.
	const json = JSON.stringify(checked);
	const manifest = JSON.parse(json) as ApiObject;
	return JSON.stringify(value) === json && !json.includes(':null') ? manifest : {...manifest, [asWritten]: value};
}

/** Every object, of any kind, in some files and folders. */
export async function readManifests(paths: readonly string[]): Promise<ApiObject[]> {
	const manifests: ApiObject[] = [];
	await visitObjects(paths, {
		object(value, where) {
			manifests.push(checkManifest(value, where));
		},
	});
	if (manifests.length === 0) {
		const names = paths.map((path) => nameOf(path));
		throw new InputError(message('files-without-objects', names), message('check-path'));
	}

	return manifests;
}
