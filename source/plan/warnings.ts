import prettyMilliseconds from 'pretty-ms';
import {groupBy, unique} from '../base/collections.ts';
import {isActive} from '../api/pods.ts';
import {doNotEvictAnnotations} from '../api/read/meta.ts';
import type {Pod} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import {listed} from '../base/text.ts';
import {movablePodsOn} from './shortlist.ts';

const longGraceSeconds = 300;

function concernsOf({owner, spec, annotations}: Pod): string[] {
	const grace = spec.terminationGracePeriodSeconds;
	return [
		...(owner?.kind === 'Job' ? ['is a running Job, and an evicted pod starts its work again'] : []),
		...(grace >= longGraceSeconds ? [`may take ${prettyMilliseconds(grace * 1000)} to stop`] : []),
		...Object.entries(doNotEvictAnnotations)
			.filter(([key, value]) => annotations[key] === value)
			.map(([key, value]) => `is annotated ${key}=${value}, which a drain ignores`),
	];
}

/** What is safe by the forecast's measure, and may still surprise. */
export function warningsFor(state: ClusterState, nodes: readonly string[]): string[] {
	const concerns = nodes.flatMap((node) =>
		movablePodsOn(state, node)
			.filter((pod) => isActive(pod))
			.flatMap((pod) => concernsOf(pod).map((concern) => ({node, text: `${pod.workload} ${concern}`}))),
	);
	const cordoned = nodes.filter((node) => state.get('Node', node)?.isCordoned);
	return [
		...[...groupBy(concerns, ({text}) => text)].map(
			([text, own]) => `${text} (${listed(unique(own.map(({node}) => node)))}).`,
		),
		...(cordoned.length > 0 ? [`Already cordoned, and left so: ${listed(cordoned)}.`] : []),
	];
}
