import {basename} from 'node:path';
import type {ApiObject} from '../api/objects.ts';
import {InputError} from '../base/errors.ts';
import {isFields} from '../base/fields.ts';
import {compareText, plainLine} from '../base/text.ts';
import {message, messageKey} from '../base/message.ts';
import {ScenarioError} from './errors.ts';
import {invariant} from './schema/expectation.ts';
import {check, suggestionFor, type Flaw, type Path} from './schema/mistakes.ts';
import {formatVersion, header, needs as needsSchema} from './schema/scenario.ts';
import {anyRepeatStep, includeStep, step as stepSchema} from './schema/step.ts';
import {Bindings, chainOf, type Scope} from './scope.ts';
import {locate, type Scenario} from './source-file.ts';
import {checkManifests, shapeFlaws, variableFlaws, variablesSetBy} from './step-rules.ts';
import {builtInVariables, type Value} from './variables.ts';

const mostSteps = 2000;
const mostIncludeDepth = 10;

/** A step as it is written. Without one, the tidying up after an included scenario. */
export type PlannedStep = {readonly scope: Scope; readonly written?: Record<string, unknown>};

/** A scenario with its includes and repeats laid end to end. */
export type Outline = {
	readonly root: Scope;
	/** The root, and each use of an included scenario. */
	readonly scopes: readonly Scope[];
	readonly steps: readonly PlannedStep[];
	/** The values of its priority classes. */
	readonly priorities: readonly number[];
	/** The variables that `--set` may give, and those among them that it must. */
	readonly settable: ReadonlySet<string>;
	readonly required: ReadonlySet<string>;
};

type Place = {readonly scope: Scope; readonly path: Path; readonly defined: Set<string>};

const arrayOr = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const isValue = (entry: [string, unknown]): entry is [string, Value] => typeof entry[1] !== 'object';

/** Takes what it can from a header, so that mistakes in it do not hide those in the steps. */
function scopeOf(scenario: Scenario, parent: Scope | undefined, set: Record<string, Value>) {
	const written = isFields(scenario.source.value) ? scenario.source.value : {};
	const {name = '', title = name} = header.safeParse(written).data ?? {};
	const declared = Object.entries(isFields(written.parameters) ? written.parameters : {});
	const scope: Scope = {
		scenario,
		parent,
		name,
		title,
		needs: needsSchema.safeParse(written.needs).data ?? {},
		parameters: new Map(declared.filter((entry) => isValue(entry))),
		set: new Map(Object.entries(set)),
		invariants: arrayOr(written.invariants),
	};
	return {
		scope,
		declared: declared.map(([name]) => name),
		steps: arrayOr(written.steps),
		version: written.version,
	};
}

class Outliner {
	readonly steps: PlannedStep[] = [];
	readonly classes: ApiObject[] = [];
	readonly required = new Set<string>();
	readonly mistakes = new Map<string, ReturnType<typeof locate>>();
	/** For each scope, the variables that it or its includes declare or pick. */
	readonly settable = new Map<Scope, Set<string>>();
	#visits = 0;

	constructor(private readonly bindings: Bindings) {}

	enter(scenario: Scenario, from?: Place, set: Record<string, Value> = {}): Scope {
		const {scope, declared, steps, version} = scopeOf(scenario, from?.scope, set);
		this.settable.set(scope, new Set(['image', 'zoneKey']));
		if (typeof version === 'number' && version > formatVersion) {
			this.#report(scope, [{path: ['version'], text: message('scenario-too-new', version, formatVersion)}]);
			return scope;
		}

		this.#report(scope, check(header, scenario.source.value, []).flaws);
		const defined = new Set([...(from?.defined ?? builtInVariables), ...scope.set.keys()]);
		for (const name of declared.filter((name) => !scope.parameters.has(name) && !defined.has(name))) {
			this.required.add(name);
		}

		this.#define({scope, path: ['parameters'], defined}, declared);
		this.#walk(steps, {scope, path: ['steps'], defined});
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
			const place = {...list, path: [...list.path, index]};
			if (++this.#visits > mostSteps) {
				throw new ScenarioError([
					locate(place.scope.scenario, {path: place.path, text: message('scenario-steps', mostSteps)}),
				]);
			}

			if (!isFields(written)) {
				this.#report(place.scope, [{path: place.path, text: message('step-not-mapping')}]);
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
			...variableFlaws(rest, path, defined),
			...(data ? checkManifests(data, scope.scenario, path, this.classes) : []),
		]);
		this.steps.push({scope, written});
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
		const {scenario: name, set, keep} = typeof data.include === 'string' ? {scenario: data.include} : data.include;
		const included = includable(scope, name);
		if (included instanceof InputError) {
			this.#report(scope, [{path, text: included.text, hint: included.hint}]);
			return;
		}

		const inner = this.enter(included, place, set);
		const settable = [...(this.settable.get(inner) ?? [])];
		for (const key of Object.keys(set ?? {}).filter((key) => !settable.includes(key))) {
			const complaint = {text: message('include-variable', name, key), hint: suggestionFor(key, settable)};
			this.#report(scope, [{path: [...path, 'set', key], ...complaint, isKey: true}]);
		}

		if (!keep) {
			this.steps.push({scope: inner});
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

/** Throws a `ScenarioError` with every mistake that the scenario has when its variables have these values. */
export function outlineOf(scenario: Scenario, values: Readonly<Record<string, string>> = {}): Outline {
	const outliner = new Outliner(new Bindings(new Map(Object.entries(values))));
	const root = outliner.enter(scenario);
	const mistakes = [...outliner.mistakes.values()];
	if (mistakes.length > 0) {
		throw new ScenarioError(
			mistakes.toSorted((a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column),
		);
	}

	const {steps, classes, required, settable} = outliner;
	const priorities = classes.map(({value}) => Number(value));
	return {root, scopes: [...settable.keys()], steps, priorities, required, settable: settable.get(root) ?? new Set()};
}

/** Each value must be for at least one of the scenarios. */
export function checkValues(outlines: readonly Outline[], values: Readonly<Record<string, string>>): void {
	const settable = outlines.flatMap((outline) => [...outline.settable]);
	const unknown = Object.keys(values).find((name) => !settable.includes(name));
	if (unknown !== undefined) {
		throw new InputError(message('variable-unknown', plainLine(unknown)), suggestionFor(unknown, settable));
	}
}
