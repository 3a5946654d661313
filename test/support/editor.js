import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {temporaryFolder} from './environment.js';

const program = `
const fs = require('node:fs');
const [folder, file] = process.argv.slice(2);
const text = fs.readFileSync(file, 'utf8');
fs.writeFileSync(folder + '/seen.json', JSON.stringify({text, mode: fs.statSync(file).mode & 0o777}));
const replacements = JSON.parse(fs.readFileSync(folder + '/replacements.json', 'utf8'));
fs.writeFileSync(file, replacements.reduce((result, [from, to]) => result.replace(from, to), text));
`;

/** A `KUBE_EDITOR` with arguments. `willReplace([from, to], …)` says what it does next, and `seen()` what it was given. */
export function scriptedEditor() {
	const folder = temporaryFolder();
	const [script, drafts] = [path.join(folder, 'my editor.cjs'), path.join(folder, 'drafts')];
	writeFileSync(script, program);
	mkdirSync(drafts);
	return {
		env: {KUBE_EDITOR: `'${process.execPath}' '${script}' '${folder}'`, EDITOR: 'false', TMPDIR: drafts},
		willReplace: (...pairs) => writeFileSync(path.join(folder, 'replacements.json'), JSON.stringify(pairs)),
		seen: () => JSON.parse(readFileSync(path.join(folder, 'seen.json'), 'utf8')),
		drafts: () => readdirSync(drafts),
	};
}
