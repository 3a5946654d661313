import type {Selector, SpreadConstraint} from '../../model/api.ts';
import {memoize} from '../../model/memo.ts';
import {hostnameLabel, zoneLabel} from '../../model/nodes.ts';
import {requirementsOf} from '../../model/selector.ts';
import {controllerOf} from '../../model/workloads.ts';
import {selectorOf} from '../affinity-terms.ts';
import {includedBy, isHardSpread, labelledFor, placesCounted} from '../spread-counts.ts';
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

/** For each of the ranked nodes, how many of the counted pods share its domain, and how many domains they are in. */
function crowdingOf(counted: readonly number[], ranked: readonly Site[], domainAt: (place: number) => unknown) {
	const domains = ranked.map(({place}) => domainAt(place));
	const counts = new Map<unknown, number>();
	for (const domain of domains) {
		counts.set(domain, 0);
	}

	for (const place of counted) {
		const count = counts.get(domainAt(place));
		if (count !== undefined) {
			counts.set(domainAt(place), count + 1);
		}
	}

	return {counts: domains.map((domain) => counts.get(domain)!), domainCount: counts.size};
}

export const topologySpread: Score = (subject, sites) => {
	const own = subject.pod.spec.topologySpreadConstraints;
	const constraints = own?.filter((each) => !isHardSpread(each)) ?? defaultConstraints(subject);
	if (constraints.length === 0) {
		return undefined;
	}

	const isRanked = own && labelledFor(subject, constraints);
	const ranked = isRanked ? sites.filter(({place}) => isRanked(place)) : sites;
	const countedFor = (constraint: SpreadConstraint) => {
		const isIncluded = includedBy(subject, constraint);
		const places = placesCounted(subject, selectorOf(constraint, subject.pod.labels));
		return places.filter((place) => isIncluded(place) && (isRanked?.(place) ?? true));
	};

	// The default constraints count the same pods.
	const shared = own ? undefined : countedFor(constraints[0]!);
	let penalties = ranked.map(() => 0);
	for (const constraint of constraints) {
		const {topologyKey, maxSkew} = constraint;
		const column = subject.layout.column(topologyKey);
		const domainAt = topologyKey === hostnameLabel ? (place: number) => place : (place: number) => column[place];
		const {counts, domainCount} = crowdingOf(shared ?? countedFor(constraint), ranked, domainAt);
		const weight = Math.log(domainCount + 2);
		penalties = penalties.map((sum, index) =>
			column[ranked[index]!.place] === undefined ? sum : sum + (counts[index]! * weight + (maxSkew - 1)),
		);
	}

	const crowding = penalties.map((penalty) => Math.round(penalty));
	const [least, most] = [Math.min(...crowding), Math.max(...crowding)];
	const scores = crowding.map((value) => (most === 0 ? 100 : Math.floor((100 * (most + least - value)) / most)));
	let next = 0;
	return isRanked ? sites.map((site) => (site === ranked[next] ? scores[next++]! : 0)) : scores;
};
