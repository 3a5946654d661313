// When a CronJob runs, as Kubernetes' controller reads its schedule.
import {CronPattern} from 'croner';
import {attempt, memoize} from 'es-toolkit';

const minute = 60_000;

/** No zone changes its offset between two of these. */
const quarterHour = 15 * minute;

/** A minute, and what a clock and a calendar in some zone say then. */
type Reading = {readonly at: number} & Readonly<Record<'minute' | 'hour' | 'day' | 'month' | 'weekday', number>>;

function readingsIn(timeZone: string, from: number, to: number): Reading[] {
	const format = new Intl.DateTimeFormat('en', {timeZone, timeZoneName: 'longOffset'});
	const offsetAt = memoize((at: number) => {
		const [, offset = 'Z'] = /GMT([+-]\d\d:\d\d)/.exec(format.format(at)) ?? [];
		return -Date.parse(`1970-01-01T00:00${offset}`);
	});
	const readings: Reading[] = [];
	for (let at = Math.ceil(from / minute) * minute; at <= to; at += minute) {
		const wall = new Date(at + offsetAt(Math.floor(at / quarterHour) * quarterHour));
		readings.push({
			at,
			minute: wall.getUTCMinutes(),
			hour: wall.getUTCHours(),
			day: wall.getUTCDate() - 1,
			month: wall.getUTCMonth(),
			weekday: wall.getUTCDay(),
		});
	}

	return readings;
}

/** If neither the day of the month nor that of the week is one of these, either will do. */
const isEveryDay = (field = '*') => field.split(',').some((range) => /^[*?](\/1)?$/.test(range));

function matcherOf(schedule: string): (reading: Reading) => boolean {
	const pattern = new CronPattern(schedule, undefined, {mode: '5-part', sloppyRanges: true});
	const fields = schedule.split(/\s+/);
	const needsBoth = isEveryDay(fields[2]) || isEveryDay(fields[4]);
	return ({minute, hour, day, month, weekday}) => {
		if (!pattern.minute[minute] || !pattern.hour[hour] || !pattern.month[month]) {
			return false;
		}

		const days = [pattern.day[day], pattern.dayOfWeek[weekday]];
		return needsBoth ? days.every(Boolean) : days.some(Boolean);
	};
}

/**
For any schedule, the times from `from` to `to` at which it fires. Undefined where they cannot be told: `@every` counts
from the last run, and a schedule or a zone may be invalid.

Each minute is tried, since croner's own search treats daylight saving otherwise: Kubernetes skips a time that the clocks
jump over, and fires twice at one that they repeat. Without a zone it uses the control plane's, taken to be UTC.
*/
export function firingsBetween(from: number, to: number) {
	const readings = memoize((zone: string) => readingsIn(zone, from, to));
	return (schedule: string, timeZone?: string): number[] | undefined => {
		const [, zone = timeZone ?? 'UTC', fields = ''] = /^(?:(?:CRON_)?TZ=(\S+) )?(.*)$/s.exec(schedule) ?? [];
		const [, times] = attempt(() => {
			const matches = matcherOf(fields.trim());
			return readings(zone).flatMap((reading) => (matches(reading) ? reading.at : []));
		});
		return times ?? undefined;
	};
}
