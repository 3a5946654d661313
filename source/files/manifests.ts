import type {ApiObject} from '../api/objects.ts';
import {InputError} from '../base/errors.ts';
import {isFields} from '../base/fields.ts';
import {listed} from '../base/text.ts';
import {checkKind, checkObject, isStored, ManifestError} from './check.ts';
import {visitObjects} from './objects.ts';
import {nameOf} from './text.ts';

/**
A copy of an object of any kind, with the fields that bear on placement checked and in their proper types: `cpu: 0.5`
and a label of `1` become text. Throws a `ManifestError`, which has the path to the field.
*/
export function checkManifest(value: unknown, where: string): ApiObject {
	if (!isFields(value)) {
		throw new ManifestError(where, 'this is not a Kubernetes object.', []);
	}

	const checked = checkObject(structuredClone(value), checkKind(value, where), where, !isStored(value));
	// Fields that were null are undefined by now, and this drops them.
	const json = JSON.stringify(checked);
	return JSON.parse(json) as ApiObject;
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
		throw new InputError(
			`There is no Kubernetes object in ${listed(paths.map((path) => nameOf(path)))}.`,
			'Check the path.',
		);
	}

	return manifests;
}
