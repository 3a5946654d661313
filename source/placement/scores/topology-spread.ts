import type {Selector, SpreadConstraint} from '../../model/api.ts';
import {tally} from '../../model/collections.ts';
import {memoize} from '../../model/memo.ts';
import {hostnameLabel, zoneLabel} from '../../model/nodes.ts';
import {requirementsOf} from '../../model/selector.ts';
import {controllerOf} from '../../model/workloads.ts';
import {selectorOf} from '../affinity-terms.ts';
import {includedBy, labelledFor, placesCounted} from '../spread-counts.ts';
import {none, type Site, type Subject} from '../subject.ts';
import type {Score} from './score.ts';

const spreadByDefault = new Set(['ReplicaSet', 'StatefulSet', 'ReplicationController']);

const defaultsFor = memoize((labelSelector: Selector): SpreadConstraint[] =>
	requirementsOf(labelSelector).length === 0
		? []
		: [
				{topologyKey: hostnameLabel, maxSkew: 3, whenUnsatisfiable: 'ScheduleAnyway', labelSelector},
				{topologyKey: zoneLabel, maxSkew: 5, whenUnsatisfiable: 'ScheduleAnyway', labelSelector},
			],
);

/** A pod with no constraints is kept apart from the others of its Services and its controller. */
function defaultConstraints({state, pod}: Subject): readonly SpreadConstraint[] {
	const controller = spreadByDefault.has(pod.owner?.kind ?? '') ? controllerOf(state, pod) : undefined;
	const services = state.count('Service') > 0 ? state.servicesSelecting(pod) : none;
	const own = controller?.spec.selector;
	const isImplied = ([key, value]: [string, string]) => own?.matchLabels?.[key] === value;
	const more = services.flatMap(({spec}) => Object.entries(spec.selector ?? {}).filter((pair) => !isImplied(pair)));
	const selector = more.length > 0 ? {...own, matchLabels: {...own?.matchLabels, ...Object.fromEntries(more)}} : own;
	return selector ? defaultsFor(selector) : none;
}

function byHost(counted: readonly number[], ranked: readonly Site[]) {
	const counts = tally(counted, (place) => place);
	return {domains: ranked.length, countAt: (place: number) => counts.get(place) ?? 0};
}

function byLabel(counted: readonly number[], ranked: readonly Site[], column: ReadonlyArray<string | undefined>) {
	const counts = tally(counted, (place) => column[place]);
	return {
		domains: new Set(ranked.map(({place}) => column[place])).size,
		countAt: (place: number) => counts.get(column[place]) ?? 0,
	};
}

export const topologySpread: Score = (subject, sites) => {
	const own = subject.pod.spec.topologySpreadConstraints;
	const constraints = own?.filter((each) => each.whenUnsatisfiable === 'ScheduleAnyway') ?? defaultConstraints(subject);
	if (constraints.length === 0) {
		return undefined;
	}

	const isRanked = labelledFor(subject, own ? constraints : none);
	const ranked = sites.filter(({place}) => isRanked(place));
	// The default constraints share one selector.
	const shared = own ? undefined : placesCounted(subject, constraints[0]?.labelSelector);
	const penalties = constraints.map((constraint) => {
		const {topologyKey, maxSkew} = constraint;
		const column = subject.layout.column(topologyKey);
		const isIncluded = includedBy(subject, constraint);
		const counted = (shared ?? placesCounted(subject, selectorOf(constraint, subject.pod.labels))).filter(
			(place) => isRanked(place) && isIncluded(place),
		);
		const {domains, countAt} =
			topologyKey === hostnameLabel ? byHost(counted, ranked) : byLabel(counted, ranked, column);
		const weight = Math.log(domains + 2);
		return ranked.map(({place}) => (column[place] === undefined ? 0 : countAt(place) * weight + (maxSkew - 1)));
	});

	const crowding = ranked.map((_, index) => Math.round(penalties.reduce((sum, each) => sum + each[index]!, 0)));
	const [least, most] = [Math.min(...crowding), Math.max(...crowding)];
	const scores = crowding.map((value) => (most === 0 ? 100 : Math.floor((100 * (most + least - value)) / most)));
	let next = 0;
	return sites.map((site) => (site === ranked[next] ? scores[next++]! : 0));
};
