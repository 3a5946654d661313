// What a forecast says about time.
import {maxBy} from 'es-toolkit';
import {message, type Message} from '../base/message.ts';
import {compareText} from '../base/text.ts';
import {sleepOf, startTimeBy} from '../simulator/pod-times.ts';
import {defaultTimings} from '../simulator/timings.ts';
import {timeAtZero} from '../state/readiness.ts';
import type {Rehearsal} from './rehearse.ts';

/** No pod shows whether it heeds SIGTERM, so this names the longest grace period, if that would outlast the forecast. */
function lingeringOf({timeline, endsAt}: Rehearsal): Message[] {
	const graces = timeline.moves
		.filter(({pod, cause, goneAt}) => cause === 'eviction' && pod.phase === 'Running' && goneAt !== undefined)
		.flatMap(({pod: {deletesAt = 0}, at}) => (deletesAt > endsAt ? deletesAt - at : []));
	const longest = maxBy(graces, (time) => time);
	return longest ? [message('stop-may-linger', longest)] : [];
}

/** Where the times come from: the new pod that is slowest to start, and the old one that sleeps longest. */
export function timeSourcesOf(rehearsal: Rehearsal): Message[] {
	const {base, cluster, createdPods, timeline} = rehearsal;
	const placed = [...createdPods].flatMap((key) => cluster.state.get('Pod', key) ?? []).filter(({isReady}) => isReady);
	const starts = placed.map((pod) => ({pod, ...startTimeBy(base.examples, pod, defaultTimings)}));
	const stops = timeline.moves.map(({pod, at, goneAt = at}) => ({pod, time: Math.min(sleepOf(pod), goneAt - at)}));
	const [slowest, sleeper] = [maxBy(starts, ({time}) => time), maxBy(stops, ({time}) => time)];
	return [
		...(slowest ? [message(`start-${slowest.source}`, slowest.pod.workload, slowest.time)] : []),
		...(sleeper?.time ? [message('stop-sleeps', sleeper.pod.workload, sleeper.time)] : []),
		...lingeringOf(rehearsal),
	];
}

/** For how long a workload has no ready pod, unless it ends that way. */
export function secondsAtZeroOf({timeline, endsAt}: Rehearsal, workload: string): number | undefined {
	const readiness = timeline.readiness.get(workload);
	if (!readiness) {
		return 0;
	}

	return readiness.current === 0 ? undefined : Math.round(timeAtZero(readiness, endsAt) / 1000);
}

/** Names the workloads that the actions meet in mid-course. */
export function underWayNotes({base, bystanders}: Rehearsal): Message[] {
	const met = base.underWay?.workloads.filter((workload) => !bystanders?.has(workload)) ?? [];
	return met.length > 0 ? [message('already-under-way', met.toSorted(compareText))] : [];
}
