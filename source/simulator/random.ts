// Kubernetes leaves out vowels and look-alike digits, so that generated names spell nothing.
const alphabet = 'bcdfghjklmnpqrstvwxz2456789';
const modulus = 2 ** 31 - 1;

/** A seeded generator whose whole state is one number, so that a fork carries on where the original stands. */
export class Random {
	/** Neighbouring seeds would start with neighbouring draws, were they not spread out first. */
	static from(seed: number): Random {
		return new Random(1 + Math.floor(((Math.abs(Math.sin(seed + 1)) * 1e6) % 1) * (modulus - 1)));
	}

	private constructor(private state: number) {}

	/** From 0 up to, but not including, 1. */
	next(): number {
		this.state = (this.state * 48_271) % modulus;
		return this.state / modulus;
	}

	suffix(length: number): string {
		let suffix = '';
		while (suffix.length < length) {
			suffix += alphabet.charAt(Math.floor(this.next() * alphabet.length));
		}

		return suffix;
	}

	fork(): Random {
		return new Random(this.state);
	}
}
