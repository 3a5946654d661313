import {setFlagsFromString} from 'node:v8';
import type {ClusterState} from './model/state.ts';

let isLimited = false;

/** Left alone, V8 lets garbage grow to three times what is in use. Collecting it sooner costs about a tenth in time. */
export function limitGarbage(): void {
	if (!isLimited) {
		isLimited = true;
		setFlagsFromString('--heap-growing-percent=40');
	}
}

/** Keeps an audit of Kubernetes' largest clusters under a gigabyte. It takes effect at the next collection, so call it early. */
export function limitGarbageIfLarge(state: ClusterState): void {
	if (state.count('Pod') > 40_000) {
		limitGarbage();
	}
}
