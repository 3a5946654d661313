// What the schema cannot say about a step.
import {compact} from 'es-toolkit';
import {ManifestError} from '../files/check.ts';
import {checkManifest} from '../files/manifests.ts';
import type {ApiObject} from '../api/objects.ts';
import {isFields} from '../base/fields.ts';
import {message, type Message} from '../base/message.ts';
import {expected} from './errors.ts';
import {manifestFlaws} from './manifests/rules.ts';
import {expand, inShorthand} from './manifests/shorthand.ts';
import {isOnProbes} from './probes/schema.ts';
import {suggestionFor, type Flaw, type Path} from './schema/mistakes.ts';
import {actionFields, narrationFields, type Step} from './schema/step.ts';
import type {Scenario} from './source-file.ts';
import {listOf, substitute, variablesIn} from './variables.ts';

const refusable = ['apply', 'deploy', 'patch', 'scale', 'evict', 'drain'];

export function shapeFlaws(step: Record<string, unknown>, path: Path): Flaw[] {
	const keys = Object.keys(step);
	const [action = '', ...others] = keys.filter((key) => Object.hasOwn(actionFields, key));
	const at = (key: string, text: Message) => ({path: [...path, key], text, isKey: true});
	const isIdle = !('say' in step) && keys.every((key) => key in narrationFields);
	return compact([
		...others.map((key) => at(key, message('step-two-actions', action))),
		isIdle && {path, text: message('step-idle')},
		'challenge' in step && !('expect' in step) && at('challenge', message('challenge-no-expect')),
		isFields(step.challenge) &&
			[step.expect, step.challenge.invariants].flat().some((claim) => isOnProbes(claim)) &&
			at('challenge', message('challenge-no-probe')),
		'refused' in step && !refusable.includes(action) && at('refused', message('step-not-refusable', refusable)),
	]);
}

/** The variables that a step gives a value to. */
export function variablesSetBy(step: Record<string, unknown>): string[] {
	const setters = [step.pick, step.measure].filter((setter) => isFields(setter));
	return setters
		.flatMap((setter) => [...listOf(setter.as), ...listOf(setter.zones)])
		.filter((name) => typeof name === 'string');
}

export function variableFlaws(value: unknown, path: Path, defined: ReadonlySet<string>): Flaw[] {
	const inText = (text: string, path: Path, isKey: boolean) =>
		variablesIn(text)
			.filter((name) => !defined.has(name))
			.map((name) => ({path, text: message('variable-undefined', name, suggestionFor(name, [...defined])), isKey}));
	if (typeof value !== 'object' || value === null) {
		return typeof value === 'string' ? inText(value, path, false) : [];
	}

	return Object.entries(value).flatMap(([key, item]) => [
		...inText(key, [...path, key], true),
		...variableFlaws(item, [...path, key], defined),
	]);
}

// "1" is a valid name, label and quantity, so it can stand for whatever a step is going to pick or measure.
const sampleOf = (name: string) => (name === 'namespace' ? name : '1');

/** Checks a step's manifests, and adds the priority classes among them to `classes`. */
export function checkManifests(step: Step, {manifests}: Scenario, stepPath: Path, classes: ApiObject[]): Flaw[] {
	const flawsOf = (manifest: unknown, path: Path): Flaw[] => {
		const inside = (rest: Path) => [...path, ...(step.deploy ? inShorthand(rest) : rest)];
		try {
			const objects =
				typeof manifest === 'string'
					? (manifests.get(manifest) ?? [])
					: [checkManifest(substitute(manifest, sampleOf), '')];
			if (objects instanceof Error) {
				return [{path, text: objects.text, hint: objects.hint}];
			}

			classes.push(...objects.filter(({kind}) => kind === 'PriorityClass'));
			const names = classes.map(({metadata}) => metadata.name ?? '');
			return objects
				.flatMap((object) => manifestFlaws(object, 'namespace', names))
				.map((flaw) => ({...flaw, path: inside(flaw.path)}));
		} catch (error) {
			const {path, problem} = expected(error, ManifestError);
			return [{path: inside(path), text: problem}];
		}
	};

	const placeOf = (key: keyof Step, index: number) => [...stepPath, key, ...(Array.isArray(step[key]) ? [index] : [])];
	return [
		...listOf(step.apply).flatMap((item, index) => flawsOf(item, placeOf('apply', index))),
		...listOf(step.deploy).flatMap((item, index) => flawsOf(expand(item), placeOf('deploy', index))),
	];
}
