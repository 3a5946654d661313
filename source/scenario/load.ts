import {realpath} from 'node:fs/promises';
import path from 'node:path';
import {sortBy} from 'es-toolkit';
import {readManifests} from '../files/manifests.ts';
import {InputError} from '../base/errors.ts';
import {isFields} from '../base/fields.ts';
import {message} from '../base/message.ts';
import {findScenario, readDocument} from './catalog.ts';
import {expected, ScenarioError} from './errors.ts';
import {narrationMistakes} from './narration.ts';
import {outlineOf} from './outline.ts';
import {stepsIn, type Scenario} from './source-file.ts';
import {listOf} from './variables.ts';

const mostFiles = 200;

/** A slip in narration explains whatever else is wrong on its line. Alone it refuses nothing: older releases took it. */
function checkScenario(scenario: Scenario, all: readonly Scenario[]): void {
	try {
		outlineOf(scenario);
	} catch (error) {
		const {mistakes} = expected(error, ScenarioError);
		const slips = all.flatMap((each) => narrationMistakes(each));
		const others = mistakes.filter(({file, line}) => !slips.some((slip) => slip.file === file && slip.line === line));
		throw slips.length > 0 ? new ScenarioError(sortBy([...slips, ...others], ['file', 'line'])) : error;
	}
}

/** Reads a scenario by name or path. Throws a `ScenarioError` with every mistake in it. */
export async function loadScenario(nameOrPath: string, {folder}: {folder?: string} = {}): Promise<Scenario> {
	/** By real path, so that a file which includes itself is read once. */
	const scenarios = new Map<string, Scenario>();
	let fileCount = 0;

	async function add<Read>(
		files: Map<string, Read | InputError>,
		name: unknown,
		read: (name: string) => Promise<Read>,
	) {
		if (typeof name === 'string' && !files.has(name)) {
			const tooMany = ++fileCount > mostFiles ? new InputError(message('scenario-files', mostFiles)) : undefined;
			files.set(name, tooMany ?? (await read(name).catch((error: unknown) => expected(error, InputError))));
		}
	}

	async function readScenario(file: string): Promise<Scenario> {
		const identity = await realpath(file).catch(() => file);
		const known = scenarios.get(identity);
		if (known) {
			return known;
		}

		const source = await readDocument(file);
		const scenario: Scenario = {path: file, source, includes: new Map(), manifests: new Map()};
		scenarios.set(identity, scenario);
		const base = path.dirname(file);
		for (const {include, apply} of stepsIn(source.value)) {
			await add(scenario.includes, isFields(include) ? include.scenario : include, async (name) =>
				readScenario(await findScenario(name, {folder: base, base})),
			);
			for (const item of listOf(apply)) {
				await add(scenario.manifests, item, async (name) => readManifests([path.resolve(base, name)]));
			}
		}

		return scenario;
	}

	const scenario = await readScenario(await findScenario(nameOrPath, {folder}));
	checkScenario(scenario, [...scenarios.values()]);
	return scenario;
}
