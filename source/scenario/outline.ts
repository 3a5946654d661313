import {basename} from 'node:path';
import type {ApiObject} from '../api/objects.ts';
import {InputError} from '../base/errors.ts';
import {isFields} from '../base/fields.ts';
import {compareText, plainLine} from '../base/text.ts';
import {message, messageKey} from '../base/message.ts';
import {ScenarioError} from './errors.ts';
import {highlightFlaws} from './play/highlight.ts';
import {probeFlaws} from './probes/declared.ts';
import {invariant} from './schema/expectation.ts';
import {check, suggestionFor, type Flaw, type Path} from './schema/mistakes.ts';
import {formatVersion, header, needs as needsSchema} from './schema/scenario.ts';
import {anyRepeatStep, includeStep, step as stepSchema} from './schema/step.ts';
import {Bindings, chainOf, type Scope} from './scope.ts';
import {locate, type Scenario} from './source-file.ts';
import {checkManifests, shapeFlaws, variableFlaws, variablesSetBy} from './step-rules.ts';
import {subjectFlaws, subjectlessFlaws} from './subject/declared.ts';
import {builtInVariables, type Value, type Values} from './variables.ts';

const mostSteps = 2000;
const mostIncludeDepth = 10;

/** A step as it is written. Without one, the tidying up after an included scenario. */
export type PlannedStep = {
	readonly scope: Scope;
	readonly written?: Record<string, unknown>;
	readonly section?: Section;
};

/** The handout's step that a step comes under, and its position there, from 1. */
type Section = {readonly number: number; readonly position: number};

export type Outline = Readonly<ReturnType<typeof outlineOf>>;

type Place = {readonly scope: Scope; readonly path: Path; readonly defined: Set<string>};

const arrayOr = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const isValue = (entry: [string, unknown]): entry is [string, Value] => typeof entry[1] !== 'object';

class Outliner {
	readonly steps: PlannedStep[] = [];
	readonly classes: ApiObject[] = [];
	readonly required = new Set<string>();
	readonly mistakes = new Map<string, ReturnType<typeof locate>>();
	/** For each scope, the variables that it or its includes declare or pick. */
	readonly settable = new Map<Scope, Set<string>>();
	#visits = 0;
	#number: number | undefined;

	constructor(private readonly bindings: Bindings) {}

	/** Takes what it can from a header, so that mistakes in it do not hide those in the steps. */
	enter(scenario: Scenario, from?: Place, set: Values = {}): Scope {
		const top = isFields(scenario.source.value) ? scenario.source.value : {};
		const {data, flaws} = check(header, scenario.source.value, []);
		const {name = '', title = name} = data ?? {};
		const needs = needsSchema.safeParse(top.needs).data ?? {};
		const defaults = isFields(top.parameters) ? top.parameters : {};
		const declared = Object.keys(defaults);
		const parameters = new Map(Object.entries(defaults).filter((entry) => isValue(entry)));
		const {version, steps, invariants} = top;
		const scope = {scenario, parent: from?.scope, name, title, needs, parameters, set, invariants: arrayOr(invariants)};
		this.settable.set(scope, new Set(['image', 'zoneKey']));
		if (typeof version === 'number' && version > formatVersion) {
			this.#report(scope, [{path: ['version'], text: message('scenario-too-new', version, formatVersion)}]);
			return scope;
		}

		this.#report(scope, flaws);
		const defined = new Set([...(from?.defined ?? builtInVariables), ...Object.keys(set)]);
		for (const name of declared.filter((name) => !parameters.has(name) && !defined.has(name))) {
			this.required.add(name);
		}

		this.#define({scope, path: ['parameters'], defined}, declared);
		this.#report(scope, [...probeFlaws(scope, this.bindings, defined), ...subjectFlaws(scope, this.bindings, defined)]);
		this.#walk(arrayOr(steps), {scope, path: ['steps'], defined});
		for (const [index, written] of scope.invariants.entries()) {
			const path = ['invariants', index];
			const {flaws} = check(invariant, this.bindings.fill(scope, written), path);
			this.#report(scope, [...flaws, ...variableFlaws(written, path, defined)]);
		}

		return scope;
	}

	#report({scenario}: Scope, flaws: readonly Flaw[]): void {
		for (const mistake of flaws.map((flaw) => locate(scenario, flaw))) {
			this.mistakes.set(`${mistake.file}:${mistake.line}:${mistake.column} ${messageKey(mistake.text)}`, mistake);
		}
	}

	#add(step: PlannedStep): void {
		const number = this.#number;
		const before = this.steps.findLast(({section}) => section?.number === number)?.section?.position ?? 0;
		this.steps.push({...step, section: number === undefined ? undefined : {number, position: before + 1}});
	}

	#define({scope, path, defined}: Place, names: readonly string[]): void {
		for (const name of names) {
			defined.add(name);
			for (const outer of chainOf(scope)) {
				this.settable.get(outer)?.add(name);
			}
		}

		if (names.includes('namespace')) {
			this.#report(scope, [{path, text: message('variable-reserved')}]);
		}
	}

	#walk(steps: readonly unknown[], list: Place): void {
		for (const [index, written] of steps.entries()) {
			const path = [...list.path, index];
			const place = {...list, path};
			if (++this.#visits > mostSteps) {
				throw new ScenarioError([locate(list.scope.scenario, {path, text: message('scenario-steps', mostSteps)})]);
			}

			if (!isFields(written)) {
				this.#report(place.scope, [{path, text: message('step-not-mapping')}]);
			} else if ('include' in written) {
				this.#include(written, place);
			} else if ('repeat' in written) {
				this.#repeat(written, place);
			} else {
				this.#step(written, place);
			}
		}
	}

	#step(written: Record<string, unknown>, place: Place): void {
		const {scope, path, defined} = place;
		const {pick, measure, ...rest} = written;
		this.#report(scope, variableFlaws({pick, measure}, path, defined));
		this.#define(place, variablesSetBy(written));
		const {data, flaws} = check(stepSchema, this.bindings.fill(scope, written), path);
		this.#report(scope, [
			...flaws,
			...shapeFlaws(written, path),
			...subjectlessFlaws(written, scope, path),
			...variableFlaws(rest, path, defined),
			...(data ? checkManifests(data, scope.scenario, path, this.classes) : []),
			...(data ? highlightFlaws(data, scope.scenario, path) : []),
		]);
		this.#number = data?.number ?? this.#number;
		this.#add({scope, written});
	}

	#repeat(written: Record<string, unknown>, place: Place): void {
		const {data, flaws} = check(anyRepeatStep, this.bindings.fill(place.scope, written), place.path);
		this.#report(place.scope, flaws);
		const steps = arrayOr(isFields(written.repeat) && written.repeat.steps);
		for (let round = 0; round < (data?.repeat.times ?? 1); round++) {
			this.#walk(steps, {...place, path: [...place.path, 'repeat', 'steps']});
		}
	}

	#include(written: Record<string, unknown>, place: Place): void {
		const {scope, defined} = place;
		const {data, flaws} = check(includeStep, written, place.path);
		this.#report(scope, [...flaws, ...variableFlaws(written, place.path, defined)]);
		if (!data) {
			return;
		}

		const path = [...place.path, 'include'];
		const {
			scenario: name,
			set,
			keep,
			number,
		} = typeof data.include === 'string' ? {scenario: data.include} : data.include;
		const included = includable(scope, name);
		if (included instanceof InputError) {
			this.#report(scope, [{path, text: included.text, hint: included.hint}]);
			return;
		}

		this.#number = number ?? this.#number;
		const inner = this.enter(included, place, set);
		const settable = [...(this.settable.get(inner) ?? [])];
		for (const key of Object.keys(set ?? {}).filter((key) => !settable.includes(key))) {
			const complaint = {text: message('include-variable', name, key), hint: suggestionFor(key, settable)};
			this.#report(scope, [{path: [...path, 'set', key], ...complaint, isKey: true}]);
		}

		if (!keep) {
			this.#add({scope: inner});
		}
	}
}

function includable(scope: Scope, name: string): Scenario | InputError {
	const included = scope.scenario.includes.get(name) ?? new InputError(message('include-unread', name));
	const chain = chainOf(scope);
	if (chain.some(({scenario}) => scenario === included)) {
		const names = chain.map(({scenario}) => basename(scenario.path)).toReversed();
		return new InputError(message('include-circle', [...names, name]));
	}

	return chain.length > mostIncludeDepth ? new InputError(message('include-depth', mostIncludeDepth)) : included;
}

/** The scenario with its includes and repeats laid end to end. Throws every mistake that it has with these values. */
export function outlineOf(scenario: Scenario, values: Values = {}) {
	const outliner = new Outliner(new Bindings(values));
	const root = outliner.enter(scenario);
	const {steps, classes, required, settable, mistakes} = outliner;
	if (mistakes.size > 0) {
		throw new ScenarioError(
			[...mistakes.values()].toSorted((a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column),
		);
	}

	return {
		root,
		/** The root, and each use of an included scenario. */
		scopes: [...settable.keys()],
		steps,
		priorities: classes.map(({value}) => Number(value)),
		/** The variables that `--set` may give, and those among them that it must. */
		settable: [...(settable.get(root) ?? [])],
		required,
	};
}

/** Each value must be for at least one of the scenarios. */
export function checkValues(outlines: readonly Outline[], values: Values): void {
	const settable = outlines.flatMap((outline) => outline.settable);
	const unknown = Object.keys(values).find((name) => !settable.includes(name));
	if (unknown !== undefined) {
		throw new InputError(message('variable-unknown', plainLine(unknown)), suggestionFor(unknown, settable));
	}
}
