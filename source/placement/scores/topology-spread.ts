import {hostnameLabel, zoneLabel} from '../../api/nodes.ts';
import type {Selector, SpreadConstraint} from '../../api/objects.ts';
import {traitsOf} from '../../api/owners.ts';
import {requirementsOf} from '../../api/selector.ts';
import {intern} from '../../base/intern.ts';
import {memoize} from '../../base/memo.ts';
import {controllerOf} from '../../state/workloads.ts';
import {selectorOf} from '../affinity-terms.ts';
import {countsIn, isHardSpread, topologyFor} from '../spread-counts.ts';
import {none, type Subject} from '../subject.ts';
import type {Score} from './node.ts';

const defaults: readonly SpreadConstraint[] = [
	{topologyKey: hostnameLabel, maxSkew: 3, whenUnsatisfiable: 'ScheduleAnyway'},
	{topologyKey: zoneLabel, maxSkew: 5, whenUnsatisfiable: 'ScheduleAnyway'},
];

const softAmong = memoize((all: readonly SpreadConstraint[]) => all.filter((each) => !isHardSpread(each)));

/** A pod with no constraints is kept apart from the others of its Services and its controller. */
function defaultSelector({state, pod}: Subject): Selector | undefined {
	const controller = traitsOf(pod.owner).canScale ? controllerOf(state, pod) : undefined;
	const services = state.count('Service') > 0 ? state.servicesSelecting(pod) : none;
	const own = controller?.spec.selector;
	const isImplied = ([key, value]: [string, string]) => own?.matchLabels?.[key] === value;
	const more = services.flatMap(({spec}) => Object.entries(spec.selector ?? {}).filter((pair) => !isImplied(pair)));
	const selector =
		more.length > 0 ? intern({...own, matchLabels: {...own?.matchLabels, ...Object.fromEntries(more)}}) : own;
	return selector && requirementsOf(selector).length > 0 ? selector : undefined;
}

export const topologySpread: Score = (subject, sites) => {
	const {spec, labels} = subject.pod;
	const own = spec.topologySpreadConstraints && softAmong(spec.topologySpreadConstraints);
	const shared = own ? undefined : defaultSelector(subject);
	const constraints = own ?? (shared ? defaults : none);
	if (!constraints[0]) {
		return undefined;
	}

	const isRanked = own && topologyFor(subject, constraints[0]).isLabelled;
	const ranked = isRanked ? sites.filter(({place}) => isRanked(place)) : sites;
	const sums = ranked.map(() => 0);
	for (const constraint of constraints) {
		const topology = topologyFor(subject, constraint);
		const counts = countsIn(subject, topology, shared ?? selectorOf(constraint, labels));
		const domains = ranked.map(({place}) => topology.domainAt(place));
		const weight = Math.log((topology.isByNode ? domains.length : new Set(domains).size) + 2);
		for (const [index, {place}] of ranked.entries()) {
			if (topology.column[place] !== undefined) {
				sums[index]! += (counts.get(domains[index]!) ?? 0) * weight + (constraint.maxSkew - 1);
			}
		}
	}

	const crowding = sums.map((sum) => Math.round(sum));
	const [least, most] = [Math.min(...crowding), Math.max(...crowding)];
	const scores = crowding.map((value) => (most === 0 ? 100 : Math.floor((100 * (most + least - value)) / most)));
	let next = 0;
	return isRanked ? sites.map((site) => (site === ranked[next] ? scores[next++]! : 0)) : scores;
};
