/**
Caches a function of one immutable object for as long as that object lives.

Specs and labels are interned, and the state's lists keep their identity until they change, even across forks: so a
result is shared by every replica and every fork.
*/
export function memoize<Input extends WeakKey, Result>(compute: (input: Input) => Result): (input: Input) => Result {
	const results = new WeakMap<Input, Result>();
	return input => {
		let result = results.get(input);
		if (result === undefined) {
			result = compute(input);
			results.set(input, result);
		}

		return result;
	};
}

const interned = new Map<string, WeakRef<WeakKey>>();
const collected = new FinalizationRegistry<string>(key => {
	if (!interned.get(key)?.deref()) {
		interned.delete(key);
	}
});

/** The one shared object with the same JSON as `value`. */
export function intern<Value extends WeakKey>(value: Value): Value {
	const key = JSON.stringify(value);
	const known = interned.get(key)?.deref();
	if (known) {
		return known as Value;
	}

	interned.set(key, new WeakRef(value));
	collected.register(value, key);
	return value;
}
