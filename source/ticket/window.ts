import {memoize, partition, sortBy} from 'es-toolkit';
import type {Sayable} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import {firingsBetween} from './cron.ts';
import type {Course} from './types.ts';

/** `start` is since the epoch, and the others are lengths. */
export type Window = {readonly start: number; readonly likely: number; readonly worst: number};

/** At worst, every step takes this many times as long. */
const overrun = 1.5;

/** Nobody books a long window to the second. */
const bookable = (time: number) => (time < 600_000 ? time : Math.ceil(time / 60_000) * 60_000);

export function windowOf({waves, end}: Course, start: number): Window {
	// Waves that overlap wait for their slow pods at the same time.
	const turns: Array<{end: number; slack: number}> = [];
	for (const {start: from, end: to, slack = 0} of sortBy(waves, ['start'])) {
		const turn = turns.at(-1);
		if (turn && from < turn.end) {
			turn.slack = Math.max(turn.slack, slack);
		} else {
			turns.push({end: to, slack});
		}
	}

	return {start, likely: bookable(end), worst: bookable(turns.reduce((sum, {slack}) => sum + slack, end * overrun))};
}

export type DueJob = {
	/** `namespace/name`. */
	readonly key: string;
	readonly team: string | undefined;
	readonly schedule: string;
	readonly timeZone: string | undefined;
	/** Unset if its times cannot be told, so that it may fall anywhere. */
	readonly runs?: {readonly first: number; readonly likely: number; readonly worst: number};
};

export type Calendar = {
	readonly due: readonly DueJob[];
	readonly total: number;
	readonly suspended: number;
	/** Why some or all of the CronJobs could not be seen. */
	readonly gap: Sayable | undefined;
};

const year = 366 * 24 * 3_600_000;

/** The CronJobs that start within the worst window, soonest first. */
export function calendarOf(
	state: ClusterState,
	{start, likely, worst}: Window,
	teamOf: (job: {namespace: string; labels: Readonly<Record<string, string>>}) => string | undefined,
): Calendar {
	const firings = firingsBetween(start, start + Math.min(worst, year));
	const runsOf = memoize(
		([schedule, timeZone]: readonly [string, string | undefined]) => {
			const times = firings(schedule, timeZone);
			return (
				times && {first: times[0] ?? 0, likely: times.filter((at) => at <= start + likely).length, worst: times.length}
			);
		},
		{getCacheKey: (terms) => terms.join('\n')},
	);
	const [suspended, active] = partition(state.all('CronJob'), ({spec}) => spec.suspend === true);
	const due = active.flatMap((job) => {
		const {schedule = '', timeZone} = job.spec;
		const runs = runsOf([schedule, timeZone]);
		return runs?.worst === 0 ? [] : {key: job.key, team: teamOf(job), schedule, timeZone, runs};
	});
	return {
		due: sortBy(due, [({runs}) => runs?.first ?? Infinity, 'key']),
		total: state.count('CronJob'),
		suspended: suspended.length,
		gap: state.gaps.get('CronJob'),
	};
}
