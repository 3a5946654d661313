import {common} from '../../words/report/common.ts';

/** `3.0s`, `12s`, `5m 3s`: the tenths stay, so that a column of them lines up. */
export const duration = (milliseconds: number): string =>
	milliseconds < 10_000 ? common.seconds((milliseconds / 1000).toFixed(1)) : common.duration(milliseconds);

export const age = (since: number | undefined, now: number): string =>
	since === undefined ? '' : common.age(Math.max(1000, now - since));

/** `14:03:27`, in the user's time zone. */
export const timeOfDay = (at: number): string => new Date(at).toTimeString().slice(0, 8);
