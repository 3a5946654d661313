import {common} from '../../words/report/common.ts';

export const {duration} = common;

export const age = (since: number | undefined, now: number): string =>
	since === undefined ? '' : common.age(Math.max(1000, now - since));

/** `14:03:27`, in the user's time zone. */
export const timeOfDay = (at: number): string => new Date(at).toTimeString().slice(0, 8);
