// What the schema cannot say about a step.
import {ManifestError} from '../files/check.ts';
import {checkManifest} from '../files/manifests.ts';
import type {ApiObject} from '../api/objects.ts';
import {isFields} from '../base/fields.ts';
import {message, type Message} from '../base/message.ts';
import {manifestFlaws} from './manifests/rules.ts';
import {expand, inShorthand} from './manifests/shorthand.ts';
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
	return [
		...others.map((key) => at(key, message('step-two-actions', action))),
		...(isIdle ? [{path, text: message('step-idle')}] : []),
		...('refused' in step && !refusable.includes(action)
			? [at('refused', message('step-not-refusable', refusable))]
			: []),
	];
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

/** A step's manifests, each with its place and a way to get it, which throws if it is bad. */
function sourcesOf({apply, deploy}: Step, scenario: Scenario, path: Path) {
	const placeOf = (field: string, given: unknown, index: number) => [
		...path,
		field,
		...(Array.isArray(given) ? [index] : []),
	];
	// "1" is a valid name, label and quantity, so it can stand for whatever a step is going to pick or measure.
	const sampled = (manifest: unknown) =>
		checkManifest(
			substitute(manifest, (name) => (name === 'namespace' ? name : '1')),
			'',
		);
	return [
		...listOf(apply).map((item, index) => ({
			path: placeOf('apply', apply, index),
			read: () => (typeof item === 'string' ? (scenario.manifests.get(item) ?? []) : [sampled(item)]),
		})),
		...listOf(deploy).map((item, index) => ({
			path: placeOf('deploy', deploy, index),
			read: () => [sampled(expand(item))],
		})),
	];
}

/** Checks a step's manifests, and adds the priority classes among them to `classes`. */
export function checkManifests(step: Step, scenario: Scenario, path: Path, classes: ApiObject[]): Flaw[] {
	return sourcesOf(step, scenario, path).flatMap(({path, read}) => {
		const inside = (rest: Path) => [...path, ...(step.deploy ? inShorthand(rest) : rest)];
		try {
			const objects = read();
			if (objects instanceof Error) {
				return [{path, text: objects.text, hint: objects.hint}];
			}

			classes.push(...objects.filter(({kind}) => kind === 'PriorityClass'));
			const names = classes.map(({metadata}) => metadata.name ?? '');
			return objects
				.flatMap((object) => manifestFlaws(object, 'namespace', names))
				.map((flaw) => ({...flaw, path: inside(flaw.path)}));
		} catch (error) {
			if (!(error instanceof ManifestError)) {
				throw error;
			}

			return [{path: inside(error.path), text: error.problem}];
		}
	});
}
