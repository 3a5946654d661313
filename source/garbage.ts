import {setFlagsFromString} from 'node:v8';
import type {ClusterState} from './model/state.ts';

let limit = Infinity;

/** Left alone, V8 lets garbage grow to three times what is in use. Collecting it sooner costs a tenth or more in time. */
function limitGarbage(percent: number): void {
	if (percent < limit) {
		limit = percent;
		setFlagsFromString(`--heap-growing-percent=${percent}`);
	}
}

export function limitGarbageForLongSession(): void {
	limitGarbage(40);
}

/** Keeps an audit of Kubernetes' largest clusters under a gigabyte. It takes effect at the next collection, so call it early. */
export function limitGarbageIfLarge(state: ClusterState): void {
	if (state.count('Pod') > 40_000) {
		limitGarbage(25);
	}
}
