import {parseDuration} from '../base/duration.ts';
import {InputError} from '../base/errors.ts';
import {words} from '../words/commands/ticket.ts';

/** `06:00`, `2h` or `2030-01-31T06:00Z`, in milliseconds since the epoch. A time of day is the next one, on this machine's clock. */
export function parseMoment(text: string, complaint: string, now = Date.now()): number {
	const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? [];
	if (hours !== undefined) {
		const time = new Date(now);
		time.setHours(Number(hours), Number(minutes), 0, 0);
		return time.setDate(time.getDate() + Number(time.getTime() < now));
	}

	const isDate = /^\d{4}-\d\d-\d\d[T ]/.test(text);
	const time = isDate || /[:-]/.test(text) ? Date.parse(isDate ? text : '') : now + parseDuration(text);
	if (Number.isNaN(new Date(time).getTime())) {
		throw new InputError(complaint, words.momentHint);
	}

	return time;
}
