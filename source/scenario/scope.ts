import type {Text} from './language.ts';
import type {Needs} from './schema/scenario.ts';
import type {Scenario} from './source-file.ts';
import {substitute, type Value, type Values} from './variables.ts';

/** One use of a scenario: the one that is run, or one that it includes. */
export type Scope = {
	readonly scenario: Scenario;
	readonly parent: Scope | undefined;
	readonly name: string;
	readonly title: Text;
	readonly needs: Needs;
	/** The defaults. A parameter with none is absent. */
	readonly parameters: ReadonlyMap<string, Value>;
	/** What the including step sets, as it is written. */
	readonly set: Values;
	/** As they are written. */
	readonly invariants: readonly unknown[];
};

/** A scope, then those that include it. */
export const chainOf = (scope: Scope | undefined): Scope[] => (scope ? [scope, ...chainOf(scope.parent)] : []);

const valueIn = (values: Values, name: string) => (Object.hasOwn(values, name) ? values[name] : undefined);

/** `--set` gives text, and a parameter has the type of its default. */
function asTypeOf(model: Value | undefined, value: Value): Value {
	if (typeof model === 'number' && /^-?\d+(\.\d+)?$/.test(String(value))) {
		return Number(value);
	}

	return typeof model === 'boolean' && (value === 'true' || value === 'false') ? value === 'true' : value;
}

/** The values of variables. An included scenario sees those of its includer as if they came from `--set`. */
export class Bindings {
	readonly #bound = new Map<Scope, Map<string, Value>>();

	constructor(
		private readonly outermost: Values,
		/** For variables that no scope gives a value. */
		private readonly fallbacks: Values = {},
	) {}

	/** The value that comes from outside the scope, which stands in for a default or a pick. */
	given(scope: Scope, name: string): Value | undefined {
		const {parent} = scope;
		if (!parent) {
			return valueIn(this.outermost, name);
		}

		const set = valueIn(scope.set, name);
		return set === undefined ? this.#inScope(parent, name) : (this.fill(parent, set) as Value);
	}

	get(scope: Scope, name: string): Value | undefined {
		return this.#inScope(scope, name) ?? valueIn(this.fallbacks, name);
	}

	bind(scope: Scope, name: string, value: Value): void {
		this.#bound.set(scope, (this.#bound.get(scope) ?? new Map<string, Value>()).set(name, value));
	}

	fill(scope: Scope, written: unknown): unknown {
		return substitute(written, (name) => this.get(scope, name));
	}

	#inScope(scope: Scope, name: string): Value | undefined {
		const byDefault = scope.parameters.get(name);
		const value = this.#bound.get(scope)?.get(name) ?? this.given(scope, name);
		return value === undefined ? byDefault : asTypeOf(byDefault, value);
	}
}
