// A subject's figures against its thresholds, beside those of the rehearsal.
import {message, type Message} from '../../base/message.ts';
import type {ProbeResult} from '../../probes/probes.ts';
import {timeAtZero, timeToRecover} from '../../state/readiness.ts';
import {inSeconds} from '../play/chronicle.ts';
import type {Verdict} from '../play/ending.ts';
import type {Score, WorkloadSummary} from '../progress.ts';
import type {Subject, Subjects} from './subject.ts';

function figuresOf({readiness, closedAt = 0}: Subject) {
	const recovery = timeToRecover(readiness);
	return {
		lowestReady: readiness.lowest,
		secondsToRecover: recovery && inSeconds(recovery),
		secondsAtZero: inSeconds(timeAtZero(readiness, closedAt)),
	};
}

function scoresOfOne(subject: Subject, rehearsed: Subject | undefined, probes: readonly ProbeResult[]): Score[] {
	const {id: workload, thresholds, readiness, closedAt = 0} = subject;
	const {lowestReady, secondsToRecover} = figuresOf(subject);
	const forecast = rehearsed && figuresOf(rehearsed);
	const [maxRecovery, maxDowntime] = [thresholds.maxRecovery / 1000, thresholds.maxDowntime / 1000];
	const downtimes = probes.filter(({requests}) => requests > 0).map(({secondsDown}) => secondsDown);
	const secondsDown = downtimes.length > 0 ? Math.max(...downtimes) : undefined;
	// A run that ends early may leave a recovery that was not yet late.
	const isLate = closedAt - (readiness.samples[1]?.at ?? closedAt) >= thresholds.maxRecovery;
	const judge = (measured: number | undefined, most: number, otherwise: Score['result']) =>
		measured === undefined ? otherwise : measured > most ? 'failed' : 'passed';
	const common = {workload, desired: readiness.initial, frailty: subject.frailty};
	return [
		{
			...common,
			figure: 'lowestReady',
			measured: lowestReady,
			forecast: forecast?.lowestReady,
			threshold: thresholds.minReady,
			result: lowestReady < thresholds.minReady ? 'failed' : 'passed',
		},
		{
			...common,
			figure: 'secondsToRecover',
			measured: secondsToRecover,
			forecast: forecast?.secondsToRecover,
			threshold: maxRecovery,
			result: judge(secondsToRecover, maxRecovery, isLate ? 'failed' : 'skipped'),
		},
		{
			...common,
			figure: 'secondsDown',
			measured: secondsDown,
			forecast: undefined,
			threshold: maxDowntime,
			result: judge(secondsDown, maxDowntime, 'skipped'),
		},
	];
}

/** Of subjects that are closed. One that was never disturbed has proven nothing. */
export const scoresOf = (subjects: Subjects, rehearsed?: Subjects, probes: readonly ProbeResult[] = []): Score[] =>
	[...subjects].flatMap(([scope, subject]) =>
		subject.isDisturbed ? scoresOfOne(subject, rehearsed?.get(scope), probes) : [],
	);

/** The timeline hears of a stopped machine only when Kubernetes does, and one report must not give two figures. */
export const withFiguresOf = (subjects: Subjects, summary: readonly WorkloadSummary[]): WorkloadSummary[] =>
	summary.map((row) => {
		const [subject, other] = [...subjects.values()].filter(({id}) => id === row.workload);
		return subject && !other ? {...row, ...figuresOf(subject)} : row;
	});

export function breachOf({workload, figure, measured, threshold, desired, frailty}: Score): Message {
	if (figure === 'lowestReady') {
		return message('breach-ready', workload, {ready: measured ?? 0, desired, least: threshold}, frailty);
	}

	const time = measured === undefined ? undefined : measured * 1000;
	return figure === 'secondsDown'
		? message('breach-downtime', time ?? 0, threshold * 1000)
		: message('breach-recovery', workload, time, threshold * 1000);
}

/** A breach fails a run that passed, and comes first among the reasons of one that failed. */
export function judged(verdict: Verdict, scores: readonly Score[]): Verdict {
	const breaches = scores.filter(({result}) => result === 'failed').map((score) => breachOf(score));
	if (breaches.length === 0 || !['passed', 'failed'].includes(verdict.result)) {
		return verdict;
	}

	const reason = message('breaches', [...breaches, ...(verdict.reason ? [verdict.reason] : [])]);
	return {...verdict, result: 'failed', reason, exitCode: verdict.exitCode || 1};
}
