import {hostnameLabel, zoneLabel} from '../../api/nodes.ts';
import type {Selector, SpreadConstraint} from '../../api/objects.ts';
import {traitsOf} from '../../api/owners.ts';
import {requirementsOf} from '../../api/selector.ts';
import {memoize} from '../../base/memo.ts';
import type {NodeOrder} from '../../state/node-order.ts';
import {controllerOf} from '../../state/workloads.ts';
import {selectorOf} from '../affinity-terms.ts';
import {includedBy, isHardSpread, labelledFor, placesCounted} from '../spread-counts.ts';
import {none, type Site, type Subject} from '../subject.ts';
import type {Score} from './node.ts';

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
	const controller = traitsOf(pod.owner).canScale ? controllerOf(state, pod) : undefined;
	const services = state.count('Service') > 0 ? state.servicesSelecting(pod) : none;
	const own = controller?.spec.selector;
	const isImplied = ([key, value]: [string, string]) => own?.matchLabels?.[key] === value;
	const more = services.flatMap(({spec}) => Object.entries(spec.selector ?? {}).filter((pair) => !isImplied(pair)));
	const selector = more.length > 0 ? {...own, matchLabels: {...own?.matchLabels, ...Object.fromEntries(more)}} : own;
	return selector ? defaultsFor(selector) : none;
}

/** By domain, and all zeros between uses: a map for each pod would cost more than the rest of its scoring. */
const scratchFor = memoize((order: NodeOrder) => new Int32Array(order.nodes.length + 1));

/** For each of the ranked nodes, how many of the counted pods share its domain, and how many domains they are in. */
function crowdingOf(order: NodeOrder, key: string, counted: readonly number[], ranked: readonly Site[]) {
	const domains = order.domains(key);
	const isByNode = key === hostnameLabel;
	const domainAt = (place: number) => (isByNode ? place : domains[place]!);
	// One more than the count, for the domains of the ranked.
	const tallies = scratchFor(order);
	let domainCount = 0;
	for (const {place} of ranked) {
		domainCount += Number(tallies[domainAt(place)] === 0);
		tallies[domainAt(place)] = 1;
	}

	for (const place of counted) {
		tallies[domainAt(place)]! += Number(tallies[domainAt(place)]! > 0);
	}

	const counts = ranked.map(({place}) => tallies[domainAt(place)]! - 1);
	for (const {place} of ranked) {
		tallies[domainAt(place)] = 0;
	}

	return {domains, counts, domainCount};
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
		const isCounted = isRanked ? (place: number) => isIncluded(place) && isRanked(place) : isIncluded;
		return placesCounted(subject, selectorOf(constraint, subject.pod.labels), isCounted);
	};

	// The default constraints count the same pods.
	const shared = own ? undefined : countedFor(constraints[0]!);
	const penalties = constraints.map((constraint) => {
		const counted = shared ?? countedFor(constraint);
		const {domains, counts, domainCount} = crowdingOf(subject.order, constraint.topologyKey, counted, ranked);
		return {domains, counts, weight: Math.log(domainCount + 2), slack: constraint.maxSkew - 1};
	});
	const crowding = ranked.map(({place}, index) => {
		let sum = 0;
		for (const {domains, counts, weight, slack} of penalties) {
			sum += domains[place] === 0 ? 0 : counts[index]! * weight + slack;
		}

		return Math.round(sum);
	});
	const [least, most] = [Math.min(...crowding), Math.max(...crowding)];
	const scores = crowding.map((value) => (most === 0 ? 100 : Math.floor((100 * (most + least - value)) / most)));
	let next = 0;
	return isRanked ? sites.map((site) => (site === ranked[next] ? scores[next++]! : 0)) : scores;
};
