import {readdir} from 'node:fs/promises';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {fileError, nameOf, readText} from '../files/text.ts';
import {parseYaml, type YamlDocument} from '../files/yaml-positions.ts';
import {InputError} from '../base/errors.ts';
import {isFields} from '../base/fields.ts';
import {compareText, plainLine} from '../base/text.ts';
import {packageRoot} from '../package-root.ts';
import {message} from '../base/message.ts';
import {ParseError} from '../files/parse-error.ts';
import {expected} from './errors.ts';
import {rejoinCommas, translate, type Text} from './language.ts';
import type {CatalogEntry} from './progress.ts';
import {suggestionFor} from './schema/mistakes.ts';
import {stepsIn} from './source-file.ts';

const builtInFolder = fileURLToPath(new URL('scenarios', packageRoot));
const challengeFolder = path.join(builtInFolder, 'challenges');
const drillFolder = path.join(builtInFolder, 'drills');
const builtInFolders = [builtInFolder, challengeFolder, drillFolder];
const extension = /\.ya?ml$/i;
const mostMegabytes = 1;

type Found = Pick<CatalogEntry, 'name' | 'path' | 'isBuiltIn'>;

async function filesIn(folder: string, isOptional = false): Promise<Found[]> {
	const names = await readdir(folder).catch((error: unknown) => {
		if (!isOptional) {
			throw fileError('read', folder, error);
		}
	});
	const isBuiltIn = builtInFolders.includes(path.resolve(folder));
	return (names ?? [])
		.filter((name) => extension.test(name) && !name.startsWith('.'))
		.map((name) => ({name: plainLine(name.replace(extension, '')), path: path.join(folder, name), isBuiltIn}));
}

/** A file in a given folder hides a built-in one of its name. One that merely lies in ./scenarios does not. */
async function findAll(folder?: string): Promise<Found[]> {
	const [own, ...others] = await Promise.all([
		filesIn(folder ?? 'scenarios', !folder),
		...builtInFolders.map(async (each) => filesIn(each)),
	]);
	// Someone's lose-a-zone may be older than the built-in one, and its name must go on meaning it.
	const isTaken = (found: Found) =>
		path.dirname(found.path) === drillFolder && own.some(({name}) => name === found.name);
	const builtIn = others.flat().filter((found) => !isTaken(found));
	const byName = new Map((folder ? [...builtIn, ...own] : [...own, ...builtIn]).map((found) => [found.name, found]));
	return [...byName.values()].toSorted((a, b) => compareText(a.name, b.name));
}

/** The file that a name or a path stands for. A relative path starts at `base`. */
export async function findScenario(wanted: string, {folder, base = '.'}: {folder?: string; base?: string} = {}) {
	if (/\.(?:ya?ml|json)$/i.test(wanted) || wanted !== path.basename(wanted)) {
		return path.isAbsolute(wanted) ? wanted : path.join(base, wanted);
	}

	const all = await findAll(folder);
	const found = all.find(({name}) => name === wanted);
	if (found) {
		return found.path;
	}

	const names = all.map(({name}) => name);
	throw new InputError(message('no-scenario', plainLine(wanted), suggestionFor(wanted, names)));
}

export async function readDocument(file: string): Promise<YamlDocument> {
	const [first, second] = parseYaml(await readText(file, mostMegabytes), nameOf(file));
	if (!first || second) {
		const place = {file: nameOf(file), line: 1, column: 1, ...second?.positionAt(second.document.range[0])};
		throw new ParseError(place, message('scenario-documents', Boolean(first)), message('scenario-shape'));
	}

	return first;
}

const isText = (value: unknown): value is Text =>
	typeof value === 'string' || (isFields(value) && Object.values(value).every((each) => typeof each === 'string'));

async function describe(found: Found, language: string): Promise<CatalogEntry[]> {
	try {
		const text = await readText(found.path, mostMegabytes);
		// The built-in files put their steps last, and parsing those would take most of the time.
		const [first] = parseYaml(found.isBuiltIn ? text.replace(/^steps:.*/ms, '') : text, nameOf(found.path));
		const value = first?.value;
		// Manifests may lie beside the scenarios that apply them.
		if (!isFields(value) || 'apiVersion' in value) {
			return [];
		}

		const read = (field: string) => {
			const text = rejoinCommas(value[field]);
			return isText(text) ? plainLine(translate(text, language)) : undefined;
		};

		const isChallenge =
			path.dirname(found.path) === challengeFolder || stepsIn(value).some((step) => 'challenge' in step);
		const isAimable = isFields(value.subject) && value.subject.workload === '$workload';
		return [
			{...found, title: read('title') ?? found.name, description: read('description') ?? '', isChallenge, isAimable},
		];
	} catch (error) {
		return [{...found, title: found.name, description: '', problem: expected(error, InputError).text}];
	}
}

/** The built-in scenarios, and those in `folder` or else ./scenarios. Each goes by its file's name. */
export async function listScenarios({folder, language = 'en'}: {folder?: string; language?: string} = {}) {
	const all = await findAll(folder);
	const entries = await Promise.all(all.map(async (found) => describe(found, language)));
	return entries.flat();
}
