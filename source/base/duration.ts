import parse from 'parse-duration';
import {InputError} from './errors.ts';
import {message} from './message.ts';

/** Milliseconds in `90s` or `1m30s`. As with kubectl, only 0 may go without a unit. */
export function parseDuration(text: string): number {
	const milliseconds = /^(0|(\d+(\.\d+)?(ms|[smhd]))+)$/.test(text) ? parse(text) : undefined;
	if (typeof milliseconds !== 'number') {
		throw new InputError(message('not-a-duration', text));
	}

	return milliseconds;
}
