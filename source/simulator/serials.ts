const hex = (value: number, digits: number) => value.toString(16).padStart(digits, '0').slice(-digits);

/** Resource versions and UIDs that stay clear of those which a real server or an earlier simulation gave out. */
export class Serials {
	/** A snapshot of a simulation may be taken up at the very time that one began, but then with its pods. */
	static from(time: number, podCount: number): Serials {
		const start = Math.floor(time);
		const stamp = hex(start, 12);
		return new Serials(String(start), `${stamp.slice(0, 8)}-${stamp.slice(8)}-4000-8${hex(podCount, 3)}-`, 0);
	}

	private constructor(
		private readonly versionPrefix: string,
		private readonly uidPrefix: string,
		/** Kept small, since a number the size of a time is several times slower to print. */
		private count: number,
	) {}

	nextVersion(): string {
		return this.versionPrefix + ++this.count;
	}

	nextUid(): string {
		return this.uidPrefix + String(++this.count).padStart(12, '0');
	}

	fork(): Serials {
		return new Serials(this.versionPrefix, this.uidPrefix, this.count);
	}
}
