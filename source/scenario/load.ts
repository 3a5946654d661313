import {realpath} from 'node:fs/promises';
import path from 'node:path';
import {readManifests} from '../files/manifests.ts';
import {InputError} from '../base/errors.ts';
import {isFields} from '../base/fields.ts';
import {message} from '../base/message.ts';
import {findScenario, readDocument} from './catalog.ts';
import {outlineOf} from './outline.ts';
import type {Scenario} from './source-file.ts';
import {listOf} from './variables.ts';

const mostFiles = 200;

/** Every step as it is written, those inside a `repeat` too. */
function stepsIn(holder: unknown): Array<Record<string, unknown>> {
	const steps: unknown[] = isFields(holder) && Array.isArray(holder.steps) ? holder.steps : [];
	return steps.filter((step) => isFields(step)).flatMap((step) => [step, ...stepsIn(step.repeat)]);
}

class Reader {
	/** By real path, so that a file which includes itself is read once. */
	readonly #scenarios = new Map<string, Scenario>();
	#files = 0;

	async read(file: string): Promise<Scenario> {
		const identity = await realpath(file).catch(() => file);
		const known = this.#scenarios.get(identity);
		if (known) {
			return known;
		}

		const scenario: Scenario = {
			path: file,
			source: await readDocument(file),
			includes: new Map(),
			manifests: new Map(),
		};
		this.#scenarios.set(identity, scenario);
		const base = path.dirname(file);
		for (const {include, apply} of stepsIn(scenario.source.value)) {
			await this.#add(scenario.includes, isFields(include) ? include.scenario : include, async (name) =>
				this.read(await findScenario(name, {folder: base, base})),
			);
			for (const item of listOf(apply)) {
				await this.#add(scenario.manifests, item, async (name) => readManifests([path.resolve(base, name)]));
			}
		}

		return scenario;
	}

	async #add<Read>(files: Map<string, Read | InputError>, name: unknown, read: (name: string) => Promise<Read>) {
		if (typeof name !== 'string' || files.has(name)) {
			return;
		}

		try {
			if (++this.#files > mostFiles) {
				throw new InputError(message('scenario-files', mostFiles));
			}

			files.set(name, await read(name));
		} catch (error) {
			if (!(error instanceof InputError)) {
				throw error;
			}

			files.set(name, error);
		}
	}
}

/** Reads a scenario by name or path. Throws a `ScenarioError` with every mistake in it. */
export async function loadScenario(nameOrPath: string, {folder}: {folder?: string} = {}): Promise<Scenario> {
	const scenario = await new Reader().read(await findScenario(nameOrPath, {folder}));
	outlineOf(scenario);
	return scenario;
}
