import {isActive} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {groupBy, unique} from '../base/collections.ts';
import {message, messageKey, type Message} from '../base/message.ts';
import {waitWarnings, type WaitingForecast} from '../forecast/waiting.ts';
import {isJobPod, pleaOf} from '../state/awaited.ts';
import type {ClusterState} from '../state/state.ts';
import {movablePodsOn} from './shortlist.ts';

const longGraceSeconds = 300;

function concernsOf(pod: Pod, mustFinish: ReadonlySet<string>): Message[] {
	const {workload, spec} = pod;
	const [grace, plea] = [spec.terminationGracePeriodSeconds, pleaOf(pod)];
	const wait = isJobPod(pod)
		? message('job-restarts', workload)
		: plea && message('annotation-awaited', workload, plea);
	return mustFinish.has(workload)
		? []
		: [
				...(wait ? [wait] : []),
				...(grace >= longGraceSeconds ? [message('slow-to-stop', workload, grace * 1000)] : []),
			];
}

/** What is safe by the forecast's measure, and may still surprise. */
export function warningsFor(
	state: ClusterState,
	nodes: readonly string[],
	waves: ReadonlyArray<{readonly forecast: WaitingForecast}> = [],
): Message[] {
	const mustFinish = new Set(waves.flatMap(({forecast}) => forecast.awaited?.jobs.map(({workload}) => workload) ?? []));
	const concerns = nodes.flatMap((node) =>
		movablePodsOn(state, node)
			.filter((pod) => isActive(pod))
			.flatMap((pod) => concernsOf(pod, mustFinish).map((text) => ({node, text}))),
	);
	const cordoned = nodes.filter((node) => state.get('Node', node)?.isCordoned);
	return [
		...waitWarnings(waves),
		...[...groupBy(concerns, ({text}) => messageKey(text)).values()].map((same) =>
			message('warning-on-nodes', same[0]!.text, unique(same.map(({node}) => node))),
		),
		...(cordoned.length > 0 ? [message('left-cordoned-as-found', cordoned)] : []),
	];
}
