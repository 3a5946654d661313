import {setFlagsFromString} from 'node:v8';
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
}

/** Keeps an audit of Kubernetes' largest clusters under a gigabyte. It takes effect at the next collection, so call it early. */
export function limitGarbageIfLarge(state: ClusterState): void {
	if (state.count('Pod') > 40_000) {
		limitGarbage();
	}
}
