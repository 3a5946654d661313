import {traitsOf} from '../api/owners.ts';
import {isActive} from '../api/pods.ts';
import {doNotEvictAnnotations} from '../api/read/annotations.ts';
import type {Pod} from '../api/records.ts';
import {groupBy, unique} from '../base/collections.ts';
import {message, messageKey, type Message} from '../base/message.ts';
import {quorumWarnings} from '../forecast/checks/control-plane.ts';
import type {ClusterState} from '../state/state.ts';
import {movablePodsOn} from './shortlist.ts';

const longGraceSeconds = 300;

function concernsOf({workload, owner, spec, annotations}: Pod): Message[] {
	const grace = spec.terminationGracePeriodSeconds;
	return [
		...(traitsOf(owner).runsToCompletion ? [message('job-restarts', workload)] : []),
		...(grace >= longGraceSeconds ? [message('slow-to-stop', workload, grace * 1000)] : []),
		...Object.entries(doNotEvictAnnotations)
			.filter(([key, value]) => annotations[key] === value)
			.map(([key, value]) => message('annotation-ignored', workload, `${key}=${value}`)),
	];
}

/** What is safe by the forecast's measure, and may still surprise. */
export function warningsFor(state: ClusterState, nodes: readonly string[]): Message[] {
	const concerns = nodes.flatMap((node) =>
		movablePodsOn(state, node)
			.filter((pod) => isActive(pod))
			.flatMap((pod) => concernsOf(pod).map((text) => ({node, text}))),
	);
	const cordoned = nodes.filter((node) => state.get('Node', node)?.isCordoned);
	return [
		...[...groupBy(concerns, ({text}) => messageKey(text)).values()].map((same) =>
			message('warning-on-nodes', same[0]!.text, unique(same.map(({node}) => node))),
		),
		...quorumWarnings(state, nodes),
		...(cordoned.length > 0 ? [message('left-cordoned-as-found', cordoned)] : []),
	];
}
