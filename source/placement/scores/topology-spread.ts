import type {SpreadConstraint} from '../../model/api.ts';
import {hostnameLabel, zoneLabel} from '../../model/nodes.ts';
import type {Node} from '../../model/records.ts';
import {labelOf, requirementsOf} from '../../model/selector.ts';
import {controllerOf} from '../../model/workloads.ts';
import {selectorOf} from '../affinity-terms.ts';
import {hasEveryKey, hostsCounted, isIncluded, tally} from '../spread-counts.ts';
import {none, type Subject} from '../subject.ts';
import type {Score} from './score.ts';

const spreadByDefault = new Set(['ReplicaSet', 'StatefulSet', 'ReplicationController']);

/** A pod with no constraints is kept apart from the others of its Services and its controller. */
function defaultConstraints({state, pod}: Subject): SpreadConstraint[] {
	const controller = spreadByDefault.has(pod.owner?.kind ?? '') ? controllerOf(state, pod) : undefined;
	const services = state.count('Service') > 0 ? state.servicesSelecting(pod) : none;
	const matchExpressions = [
		...services.flatMap(({spec}) => requirementsOf({matchLabels: spec.selector})),
		...(controller?.spec.selector ? requirementsOf(controller.spec.selector) : none),
	];
	const soft = {whenUnsatisfiable: 'ScheduleAnyway', labelSelector: {matchExpressions}};
	return matchExpressions.length === 0
		? []
		: [
				{topologyKey: hostnameLabel, maxSkew: 3, ...soft},
				{topologyKey: zoneLabel, maxSkew: 5, ...soft},
			];
}

export const topologySpread: Score = (subject, sites) => {
	const own = subject.pod.spec.topologySpreadConstraints;
	const constraints = own?.filter((each) => each.whenUnsatisfiable === 'ScheduleAnyway') ?? defaultConstraints(subject);
	if (constraints.length === 0) {
		return undefined;
	}

	const isRanked = (node: Node) => !own || hasEveryKey(node, constraints);
	const ranked = sites.map(({node}) => node).filter((node) => isRanked(node));
	// The default constraints share one selector.
	const sharedHosts = own ? undefined : hostsCounted(subject, constraints[0]?.labelSelector);
	const penalties = constraints.map((constraint) => {
		const {topologyKey, maxSkew} = constraint;
		const hosts = sharedHosts ?? hostsCounted(subject, selectorOf(constraint, subject.pod.labels));
		const isByHost = topologyKey === hostnameLabel;
		const domainOf = (node: Node) => (isByHost ? node.name : labelOf(node.labels, topologyKey));
		const counts = tally(
			hosts.filter((node) => isRanked(node) && isIncluded(subject, constraint, node)),
			domainOf,
		);
		const weight = Math.log((isByHost ? ranked.length : tally(ranked, domainOf).size) + 2);
		return (node: Node) =>
			labelOf(node.labels, topologyKey) === undefined ? 0 : (counts.get(domainOf(node)) ?? 0) * weight + (maxSkew - 1);
	});

	const crowding = sites.map(({node}) =>
		isRanked(node) ? Math.round(penalties.reduce((sum, penalty) => sum + penalty(node), 0)) : undefined,
	);
	const known = crowding.filter((value) => value !== undefined);
	const [least, most] = [Math.min(...known), Math.max(...known)];
	const scale = (value: number) => (most === 0 ? 100 : Math.floor((100 * (most + least - value)) / most));
	return crowding.map((value) => (value === undefined ? 0 : scale(value)));
};
