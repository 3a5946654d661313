import {mkdirSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {kindNames} from '../../source/api/kinds.ts';
import {toApiObject} from '../../source/api/read/index.ts';
import {temporaryFolder} from './environment.js';

export const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

/** Writes text or bytes to a new file, and gives its path. */
export function saved(content, name = 'file.yaml', folder = temporaryFolder()) {
	const file = path.join(folder, name);
	mkdirSync(path.dirname(file), {recursive: true});
	writeFileSync(file, content);
	return file;
}

/** Everything in a state, in a form to compare. */
export const contentsOf = (state) =>
	Object.fromEntries(
		kindNames
			.flatMap((kind) => state.all(kind))
			.map((record) => [`${record.kind} ${record.key}`, JSON.stringify(toApiObject(record))]),
	);
