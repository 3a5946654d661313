// A ticket's options, as they are typed on the command line or in the console.
import {parseDuration} from '../../base/duration.ts';
import {InputError} from '../../base/errors.ts';
import type {TicketOptions} from '../../ticket/types.ts';
import {words} from '../../words/commands/ticket.ts';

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

type Typed = Readonly<Partial<Record<'nodeTime' | 'ownerLabel' | 'windowStart', string>>>;

const longestNodeTime = 24 * 3_600_000;

export function nodeTimeFrom({nodeTime}: Typed): number | undefined {
	if (nodeTime !== undefined && parseDuration(nodeTime) > longestNodeTime) {
		throw new InputError(words.longNodeTime(nodeTime));
	}

	return nodeTime === undefined ? undefined : parseDuration(nodeTime);
}

export function ticketOptionsFrom({ownerLabel, windowStart, ...flags}: Typed): TicketOptions {
	if (ownerLabel !== undefined && !/^[\w./-]+$/.test(ownerLabel)) {
		throw new InputError(words.badLabel(ownerLabel), words.labelHint);
	}

	const start = windowStart === undefined ? undefined : parseMoment(windowStart, words.badStart(windowStart));
	return {nodeTime: nodeTimeFrom(flags), ownerLabel, start};
}
