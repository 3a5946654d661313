import {knownKind} from '../../source/api/kinds.ts';
import {readAs} from '../../source/api/read/index.ts';

/** The record for an API object, or undefined if its kind has no bearing on placement. */
export function readObject(object) {
	const kind = knownKind(object);
	return kind && readAs(kind, object);
}
