import {isAlias, isMap, isNode, isScalar, isSeq} from 'yaml';
import type {YamlDocument} from '../files/yaml-positions.ts';
import type {ApiObject} from '../api/objects.ts';
import {isFields} from '../base/fields.ts';
import {plainLine} from '../base/text.ts';
import type {InputError} from '../base/errors.ts';
import type {Mistake} from './errors.ts';
import type {Flaw} from './schema/mistakes.ts';

/** A scenario's file as it was read, with the files that it names. */
export type Scenario = {
	readonly path: string;
	readonly source: YamlDocument;
	/** By the name or path as it is written. An error stands for a file that could not be read. */
	readonly includes: Map<string, Scenario | InputError>;
	readonly manifests: Map<string, ApiObject[] | InputError>;
};

/** Every step as it is written, those inside a `repeat` too. */
export function stepsIn(holder: unknown): Array<Record<string, unknown>> {
	const steps: unknown[] = isFields(holder) && Array.isArray(holder.steps) ? holder.steps : [];
	return steps.filter((step) => isFields(step)).flatMap((step) => [step, ...stepsIn(step.repeat)]);
}

/** Gives a flaw its line and column: those of the deepest part of its path that is written in the file. */
export function locate({path: file, source}: Scenario, {path, text, hint, isKey}: Flaw): Mistake & {file: string} {
	let node: unknown = source.document.contents;
	let offset = source.document.contents?.range[0] ?? 0;
	for (const [index, part] of path.entries()) {
		const parent = isAlias(node) ? node.resolve(source.document) : node;
		const pair = isMap(parent) ? parent.items.find(({key}) => isScalar(key) && String(key.value) === part) : undefined;
		node = isSeq(parent) ? parent.items[Number(part)] : pair?.value;
		const shown = isKey && index === path.length - 1 ? (pair?.key ?? node) : node;
		offset = (isNode(shown) ? shown.range?.[0] : undefined) ?? offset;
	}

	return {file: plainLine(file), ...source.positionAt(offset), text, hint};
}
