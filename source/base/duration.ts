import parse from 'parse-duration';
import {InputError} from './errors.ts';

/** Milliseconds in `90s` or `1m30s`. As with kubectl, only 0 may go without a unit. */
export function parseDuration(text: string): number {
	const milliseconds = /^(0|(\d+(\.\d+)?(ms|[smhd]))+)$/.test(text) ? parse(text) : undefined;
	if (typeof milliseconds !== 'number') {
		throw new InputError(`"${text}" is not a duration.`, 'Write it with a unit, like 40s, 5m or 1h30m.');
	}

	return milliseconds;
}
