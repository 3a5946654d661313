import {writeFileSync} from 'node:fs';
import path from 'node:path';
import {temporaryFolder} from '../support/environment.js';

/** A file with this text, or this value as JSON. */
export function fileWith(content, name = 'file.json') {
	const file = path.join(temporaryFolder(), name);
	writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
	return file;
}

export const grounds = {reason: 'Rarely used', owner: 'team-shop', expires: '2999-01-31'};
