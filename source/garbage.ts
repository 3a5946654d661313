import {setFlagsFromString} from 'node:v8';

/**
Left alone, V8 lets garbage grow to three times what is in use: too much for a long session or a very large cluster.
Collecting it sooner costs about a tenth in time.
*/
export function limitGarbage(): void {
	setFlagsFromString('--heap-growing-percent=40');
}
