// The forecast of a drain that first waits, on its cordoned nodes, for what the model cannot bring about.
import type {Pod} from '../api/records.ts';
import {groupBy, unique} from '../base/collections.ts';
import {message, type Message} from '../base/message.ts';
import type {Action} from '../operations/action.ts';
import {awaitedOn, isJobPod} from '../state/awaited.ts';
import type {Cause} from './causes.ts';
import {forecastOn, type ForecastOptions} from './forecast.ts';
import {nodesOf, type Base} from './rehearse.ts';
import type {Forecast, Risk} from './types.ts';

export type WaitingForecast = Forecast & {
	/** What it counts on: the pods of Jobs that must finish, and those that an unknown operator must release. */
	readonly awaited?: {readonly jobs: readonly Pod[]; readonly held: readonly Pod[]};
};

/** What an eviction would do to a Job wherever its next pod went. */
const jobCauses = new Set<Cause>(['job-fails', 'closed-budget', 'unmodelled']);

const isHeldByStranger = ({text}: Risk) => text.code === 'operator-may-lift';

/** A base in which these pods have finished or been released, on cordoned nodes. */
export async function baseOnceOver(base: Base, nodes: readonly string[], pods: readonly Pod[], signal?: AbortSignal) {
	const settled = base.settled.fork({isUnwatched: true});
	settled.suppose(
		pods.map(({key}) => key),
		nodes,
	);
	await settled.until(() => false, {deadline: settled.now(), signal});
	return {...base, settled};
}

/** As `forecastOn`. To accept that an operator may lift its budget is to count the harm that follows if it does. */
export async function forecastWaiting(
	base: Base,
	actions: readonly Action[],
	options: ForecastOptions = {},
): Promise<{forecast: WaitingForecast; after: Base}> {
	const first = await forecastOn(base, actions, options);
	const {state} = base.settled;
	const nodes = nodesOf(actions);
	const harmed = new Set(first.forecast.risks.flatMap(({cause, workload}) => (jobCauses.has(cause) ? workload : [])));
	const jobs = nodes
		.flatMap((node) => awaitedOn(state, node))
		.filter((pod) => isJobPod(pod) && harmed.has(pod.workload));
	const doubts = first.forecast.excused.filter((risk) => isHeldByStranger(risk));
	const held = doubts.flatMap(({pods}) => pods.flatMap((key) => state.get('Pod', key) ?? []));
	if (jobs.length + held.length === 0) {
		return first;
	}

	const isAccepted = (risk: Risk) => !isHeldByStranger(risk) && options.isAccepted?.(risk) === true;
	const later = await baseOnceOver(base, nodes, [...jobs, ...held], options.signal);
	const {forecast, after} = await forecastOn(later, actions, {...options, isAccepted});
	return {forecast: {...forecast, excused: [...doubts, ...forecast.excused], awaited: {jobs, held}}, after};
}

/** Tells which nodes are done only if a Job finishes, or an operator acts. */
export function waitWarnings(waves: ReadonlyArray<{readonly forecast: WaitingForecast}>): Message[] {
	const told = (field: 'jobs' | 'held', code: 'job-must-finish' | 'operator-must-release') => {
		const pods = waves.flatMap(({forecast}) => forecast.awaited?.[field] ?? []);
		return [...groupBy(pods, ({workload}) => workload)].map(([workload, own]) =>
			message(code, workload, unique(own.map(({node = ''}) => node))),
		);
	};

	return [...told('jobs', 'job-must-finish'), ...told('held', 'operator-must-release')];
}
