import {getHeapStatistics, setFlagsFromString} from 'node:v8';
import type {Cluster} from '../cluster/cluster.ts';
import type {ClusterState} from '../state/state.ts';

const applied = new Set<string>();

function applyOnce(flag: string): void {
	if (!applied.has(flag)) {
		applied.add(flag);
		setFlagsFromString(flag);
	}
}

/** Left alone, V8 lets garbage grow to three times what is in use. Collecting it sooner costs about a tenth in time. */
export function limitGarbage(): void {
	applyOnce('--heap-growing-percent=40');
}

/** Loading teaches V8 that records live long, so it would put every one that a forecast makes with the old objects. */
export function expectShortLives(): void {
	applyOnce('--no-allocation-site-pretenuring');
	// The simulator is many small functions, and inlining them all keeps a second core busy for little gain.
	applyOnce('--max-inlined-bytecode-size-cumulative=200');
}

/** Keeps an audit of Kubernetes' largest clusters to about a gigabyte. It takes effect at the next collection, so call it early. */
export function limitGarbageIfLarge(state: ClusterState): void {
	if (state.count('Pod') > 40_000) {
		limitGarbage();
	}
}

/** The same while files are read, when there is no state to count yet: as many pods take about 100 MB. */
export async function limitGarbageDuring<Result>(reading: Promise<Result>): Promise<Result> {
	const timer = setInterval(() => {
		if (getHeapStatistics().used_heap_size > 100e6) {
			limitGarbage();
		}
	}, 100).unref();
	return reading.finally(() => {
		clearInterval(timer);
	});
}

/** Not at once: after a flag has changed, Node compiles its own modules afresh, and the console has some yet to load. */
export function tuneForConsole(cluster: Cluster | undefined): void {
	setTimeout(() => {
		limitGarbage();
		cluster?.loaded().then(expectShortLives, () => undefined);
	}, 500).unref();
}
