/**
Caches a function of one immutable object for as long as that object lives.

Specs and labels are interned, and the state's lists keep their identity until they change, even across forks: so a
result is shared by every replica and every fork.
*/
export function memoize<Input extends WeakKey, Result>(compute: (input: Input) => Result): (input: Input) => Result {
	const results = new WeakMap<Input, Result>();
	// Most calls repeat the one before, and a comparison is several times cheaper than the map.
	let last: Input | undefined;
	let lastResult: Result;
	return (input) => {
		if (input !== last) {
			let result = results.get(input);
			if (result === undefined) {
				result = compute(input);
				results.set(input, result);
			}

			last = input;
			lastResult = result;
		}

		return lastResult;
	};
}

/** As `memoize`, for a function of two such objects. */
export function memoizePair<First extends WeakKey, Second extends WeakKey, Result>(
	compute: (first: First, second: Second) => Result,
): (first: First, second: Second) => Result {
	const withFirst = memoize((first: First) => memoize((second: Second) => compute(first, second)));
	return (first, second) => withFirst(first)(second);
}

/** As `memoize`, for a result that also depends on a namespace: interned objects are shared across them. */
export function memoizeByNamespace<Input extends WeakKey, Result>(
	compute: (namespace: string, input: Input) => Result,
): (namespace: string, input: Input) => Result {
	const firsts = new WeakMap<Input, {readonly namespace: string; readonly result: Result}>();
	const othersFor = memoize((_input: Input) => new Map<string, Result>());
	return (namespace, input) => {
		const first = firsts.get(input);
		if (first?.namespace === namespace) {
			return first.result;
		}

		// Most are used in one namespace only, and need no map.
		const others = first && othersFor(input);
		const result = others?.get(namespace) ?? compute(namespace, input);
		if (others) {
			others.set(namespace, result);
		} else {
			firsts.set(input, {namespace, result});
		}

		return result;
	};
}
