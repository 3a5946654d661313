import prettyMilliseconds from 'pretty-ms';

/** `0.4s`, `12s`, `5m 3s`. */
export const duration = (milliseconds: number): string =>
	milliseconds < 10_000
		? `${(milliseconds / 1000).toFixed(1)}s`
		: prettyMilliseconds(milliseconds, {secondsDecimalDigits: 0, unitCount: 2});

export const age = (since: number | undefined, now: number): string =>
	since === undefined ? '' : prettyMilliseconds(Math.max(1000, now - since), {compact: true});

/** `14:03:27`, in the user's time zone. */
export const timeOfDay = (at: number): string => new Date(at).toTimeString().slice(0, 8);
