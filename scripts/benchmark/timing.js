export const percentile = (values, rank) =>
	values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1];
export const median = (values) => percentile(values, 50);

export async function repeat(count, action) {
	const results = [];
	for (let index = 0; index < count; index++) {
		results.push(await action(index));
	}

	return results;
}

/** As `repeat`, thrice as often, as a short run is noisy. None starts after ten seconds: a long one is steady enough alone. */
export async function sample(count, action) {
	const deadline = performance.now() + 10_000;
	const results = [];
	do {
		results.push(await action());
	} while (results.length < 3 * count && performance.now() < deadline);

	return results;
}

export async function timed(action) {
	const start = performance.now();
	await action();
	return performance.now() - start;
}
