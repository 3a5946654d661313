import {once} from 'node:events';

/** Waits for the output of a program to match, woken by the output itself. */
export class Watcher {
	#events = new EventTarget();
	#hasEnded = false;
	#read;

	constructor(read) {
		this.#read = read;
	}

	changed() {
		this.#events.dispatchEvent(new Event('change'));
	}

	ended() {
		this.#hasEnded = true;
		this.changed();
	}

	/** `wanted` is a substring, a regular expression or a predicate. Resolves to the text that matched. */
	async waitFor(wanted, {timeout = 90_000} = {}) {
		const deadline = AbortSignal.timeout(timeout);
		for (;;) {
			const text = this.#read();
			if (matches(wanted, text)) {
				return text;
			}

			if (this.#hasEnded || deadline.aborted) {
				throw new Error(`${this.#hasEnded ? 'The program exited' : 'Timed out'} while waiting for ${wanted}\n${text}`);
			}

			await once(this.#events, 'change', {signal: deadline}).catch(() => undefined);
		}
	}
}

function matches(wanted, text) {
	if (typeof wanted === 'function') {
		return wanted(text);
	}

	return typeof wanted === 'string' ? text.includes(wanted) : text.search(wanted) !== -1;
}
