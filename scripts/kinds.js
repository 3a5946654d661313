// Writes what the docs say of the kinds: the view role and the dump command.
import {readFile, writeFile} from 'node:fs/promises';
import process from 'node:process';
import wrapAnsi from 'wrap-ansi';
import {kinds, listedKinds} from '../source/api/kinds.ts';
import {groupBy} from '../source/base/collections.ts';
import {dumpCommand} from '../source/files/dump.ts';

const verbs = 'verbs: [get, list, watch]';

function ruleOf(group, resources) {
	const line = `  - {apiGroups: [${group}], resources: [${resources}], ${verbs}}\n`;
	const wrapped = wrapAnsi(`resources: [${resources}]`, 116).replaceAll('\n', '\n      ');
	return line.length <= 120 ? line : `  - apiGroups: [${group}]\n    ${wrapped}\n    ${verbs}\n`;
}

/** Resources that the role has already keep their place, so that people who copied it see only what is new. */
function viewRules(before) {
	const listed = before.match(/\w+/g);
	const placeOf = (resource) => (listed.includes(resource) ? listed.indexOf(resource) : listed.length);
	const groups = groupBy(
		listedKinds.map((kind) => kinds[kind]).toSorted((a, b) => placeOf(a.resource) - placeOf(b.resource)),
		({apiVersion}) => (apiVersion.includes('/') ? apiVersion.split('/')[0] : '""'),
	);
	return [...groups]
		.map(([group, members]) => ruleOf(group, members.map(({resource}) => resource).join(', ')))
		.join('');
}

const generated = [
	['connecting.md', /(?<={name: kubedrill-view}\nrules:\n)[^`]*verbs: \[get, list, watch]}?\n/, viewRules],
	['files.md', /^kubectl get nodes,.*/m, () => dumpCommand],
];

const isCheck = process.argv.includes('--check');
for (const [page, pattern, write] of generated) {
	const file = new URL(`../docs/${page}`, import.meta.url);
	const before = await readFile(file, 'utf8');
	const after = before.replace(pattern, write);
	if (!pattern.test(before)) {
		throw new Error(`docs/${page} has nothing that matches ${pattern}.`);
	} else if (!isCheck) {
		await writeFile(file, after);
	} else if (after !== before) {
		throw new Error(`docs/${page} is behind the kinds. Run: npx tsx scripts/kinds.js`);
	}
}
