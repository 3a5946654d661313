import {maxBy} from 'es-toolkit';
import type {Workload} from '../../api/records.ts';
import {groupBy} from '../../base/collections.ts';
import {message, type Message} from '../../base/message.ts';
import {parseIndexes, type Job} from '../../simulator/controllers/job-failures.ts';
import type {Base, Rehearsal} from '../rehearse.ts';
import {about, podsIn, type Touched} from '../touched.ts';
import type {Forecast, Risk} from '../types.ts';
import {degraded, unknown, type Check} from './check.ts';

const failedConditionOf = ({status}: Workload) =>
	status.conditions?.find(({type, status}) => type === 'Failed' && status === 'True');

const wholeSeconds = (time: number) => Math.round(time / 1000) * 1000;

export function jobFailureIn({base, cluster}: Rehearsal, id: string): Message | undefined {
	const [before, after] = [base.settled.state.workload(id), cluster.state.workload(id)];
	if (after?.kind !== 'Job') {
		return undefined;
	}

	const failure = before && failedConditionOf(before) ? undefined : failedConditionOf(after);
	if (failure) {
		return message('job-fails', id, failure.reason ?? '');
	}

	const known = new Set(parseIndexes(before?.status.failedIndexes));
	const indexes = parseIndexes(after.status.failedIndexes).filter((index) => !known.has(index));
	return indexes.length > 0 ? message('job-indexes-fail', id, indexes.map(String)) : undefined;
}

const deadlineOf = ({spec: {activeDeadlineSeconds: seconds}, status: {startTime}}: Job) =>
	seconds === undefined || startTime === undefined ? undefined : Date.parse(startTime) + seconds * 1000;

/** A deadline is no event in the model, where no Job finishes: it counts only against the pods that an action stops. */
function missedDeadline({workload, endings, initialReady}: Touched, rehearsal: Rehearsal): Risk[] {
	const {base, cluster, timeline, actions} = rehearsal;
	const job = cluster.state.workload(workload);
	const deadline = job?.kind === 'Job' ? deadlineOf(job as Job) : undefined;
	const start = base.settled.now();
	if (deadline === undefined || deadline <= start) {
		return [];
	}

	// The cluster is slow to notice that a node has stopped.
	const dead = new Set(actions.flatMap((action) => (action.type === 'outage' ? action.nodes : [])));
	const stopped = endings.flatMap(({pod, move}) => {
		const at = dead.has(pod.node ?? '') ? start : (move?.at ?? Infinity);
		return move && at < deadline && pod.phase === 'Running' ? {pod, move, ran: at - (pod.startedAt ?? at)} : [];
	});
	if (stopped.length === 0) {
		return [];
	}

	const lastMove = Math.max(...stopped.map(({move}) => move.at));
	const longest = Math.max(...stopped.map(({ran}) => ran));
	const back = timeline.readiness.get(workload)?.samples.find(({at, ready}) => at > lastMove && ready >= initialReady);
	const left = deadline - (back?.at ?? cluster.now());
	const concern = about(workload, podsIn(stopped));
	if (left <= 0) {
		return [degraded(['job-fails', message('job-fails', workload, 'DeadlineExceeded')], concern)];
	}

	// One that never gets its pods back is harmed already.
	const text = message('job-may-miss-deadline', workload, wholeSeconds(left), wholeSeconds(longest));
	return back && left < longest ? [unknown(['job-fails', text], concern)] : [];
}

/** Jobs that fail for good, whole or in part. */
export const checkJobs: Check = (rehearsal, touched) =>
	touched.flatMap((each) => {
		const {workload, endings} = each;
		const text = jobFailureIn(rehearsal, workload);
		return text
			? degraded(['job-fails', text], about(workload, podsIn(endings.filter(({move}) => move))))
			: missedDeadline(each, rehearsal);
	});

/** A Job that is retried comes to no harm, but what its pods had done is done again. */
export function lostWorkIn({settled}: Base, {pods, risks}: Pick<Forecast, 'pods' | 'risks'>): Message[] {
	const stopped = pods
		.filter(({fate, from}) => from !== undefined && fate !== 'stays' && fate !== 'blocked')
		.flatMap(({pod}) => settled.state.get('Pod', pod) ?? [])
		.filter(({owner, phase}) => owner?.kind === 'Job' && phase === 'Running');
	const ageOf = ({startedAt = settled.now()}) => wholeSeconds(settled.now() - startedAt);
	return [...groupBy(stopped, (pod) => pod.workload)]
		.filter(([id]) => !risks.some(({cause, workload}) => cause === 'job-fails' && workload === id))
		.map(([id, own]) => message('job-work-lost', id, own.length, ageOf(maxBy(own, ageOf)!)));
}
