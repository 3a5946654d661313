import {maxBy} from 'es-toolkit';
import type {Workload} from '../../api/records.ts';
import {groupBy} from '../../base/collections.ts';
import {message, type Message} from '../../base/message.ts';
import {parseIndexes} from '../../simulator/controllers/job-failures.ts';
import type {Base, Rehearsal} from '../rehearse.ts';
import {about, podsIn} from '../touched.ts';
import type {Forecast} from '../types.ts';
import {degraded, type Check} from './check.ts';

const failedConditionOf = ({status}: Workload) =>
	status.conditions?.find(({type, status}) => type === 'Failed' && status === 'True');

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

/** Jobs that fail for good, whole or in part. */
export const checkJobs: Check = (rehearsal, touched) =>
	touched.flatMap(({workload, endings}) => {
		const text = jobFailureIn(rehearsal, workload);
		return text ? degraded(['job-fails', text], about(workload, podsIn(endings.filter(({move}) => move)))) : [];
	});

/** A Job that is retried comes to no harm, but what its pods had done is done again. */
export function lostWorkIn({settled}: Base, {pods, risks}: Pick<Forecast, 'pods' | 'risks'>): Message[] {
	const stopped = pods
		.filter(({fate, from}) => from !== undefined && fate !== 'stays' && fate !== 'blocked')
		.flatMap(({pod}) => settled.state.get('Pod', pod) ?? [])
		.filter(({owner, phase}) => owner?.kind === 'Job' && phase === 'Running');
	const ageOf = ({startedAt = settled.now()}) => Math.round((settled.now() - startedAt) / 1000) * 1000;
	return [...groupBy(stopped, (pod) => pod.workload)]
		.filter(([id]) => !risks.some(({cause, workload}) => cause === 'job-fails' && workload === id))
		.map(([id, own]) => message('job-work-lost', id, own.length, ageOf(maxBy(own, ageOf)!)));
}
