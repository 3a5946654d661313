import {setTimeout as delay} from 'node:timers/promises';

/**
Resolves to the predicate's first truthy result. A throw counts as "not yet", and the last one is reported on timeout.
`message` is a string, or a function called on timeout to describe what there is instead.
*/
export async function waitFor(predicate, message = String(predicate), {timeout = 90_000} = {}) {
	const deadline = Date.now() + timeout;
	for (let pause = 10; ; pause = Math.min(pause * 1.5, 200)) {
		let cause;
		try {
			const result = await predicate();
			if (result) {
				return result;
			}
		} catch (error) {
			cause = error;
		}

		if (Date.now() > deadline) {
			const wanted = typeof message === 'function' ? await message() : message;
			throw new Error(`Timed out waiting for ${wanted}${cause ? `\nLast error: ${cause.message}` : ''}`, {cause});
		}

		await delay(pause);
	}
}
