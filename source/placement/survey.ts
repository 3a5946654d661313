// Where a pod fits few nodes or none, most nodes refuse it for the same reason as many others, and one can speak for them.
import {xor} from 'es-toolkit';
import type {PodSpec} from '../api/objects.ts';
import {priorityOf} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {requestsOf} from '../api/requests.ts';
import {memoize} from '../base/memo.ts';
import {nodesPerStamp} from '../state/node-usages.ts';
import type {Rejection} from './filters/filter.ts';
import type {Sieve} from './filters/index.ts';
import {portsOf} from './filters/room.ts';
import {nodeRulesOf} from './node-selector.ts';
import {isIncurable, withoutLesser, type Failure} from './preemption.ts';
import {alter, none, type Site} from './subject.ts';

/** Nodes that the rules cannot tell apart, for any pod with the same needs. */
type Group = {
	readonly trait: string;
	/** Evicting the lesser pods of one would come to the same as for any other. */
	readonly isPastHelp: boolean;
	count: number;
	/** Of a member, or of one that has left. */
	place: number;
	/** For the pod that was last surveyed. */
	rejections: readonly Rejection[];
};

/** The groups as they were last seen, in any fork. */
type Grouping = {
	readonly drivers: unknown;
	readonly stamps: number[];
	readonly sites: Array<Site | undefined>;
	readonly groupAt: Array<Group | undefined>;
	readonly groups: Map<string, Group>;
	nominees: readonly Pod[];
};

/** Over all groupings, at some 16 bytes each. */
const mostPlaces = 4_000_000;

const mostStaleBlocks = 4;

const needsOf = memoize((spec: PodSpec) =>
	JSON.stringify([
		requestsOf(spec),
		spec.priority,
		spec.tolerations,
		nodeRulesOf(spec),
		portsOf(spec),
		spec.volumes?.length,
	]),
);

const textOf = ({reason, isUnresolvable}: Rejection) => (isUnresolvable ? `${reason}!` : reason);

/** What the first of the rules about a node alone holds against it, as text. Empty if it passes them. */
function faultOf({checks, subject}: Sieve, bare: Site): string {
	const nominees = subject.nomineesOn(bare.node);
	const site = nominees.length > 0 ? alter(bare, nominees, none) : bare;
	for (const {basis, rejections, isEachCounted} of checks) {
		if (basis !== 'node') {
			break;
		}

		const found = rejections(site);
		if (found[0]) {
			return isEachCounted && found.length > 1 ? found.map((each) => textOf(each)).join(',') : textOf(found[0]);
		}
	}

	return '';
}

function traitOf(sieve: Sieve, site: Site): Pick<Group, 'trait' | 'isPastHelp'> {
	const {order, pod} = sieve.subject;
	const hasLesser = site.usage.lowestPriority < priorityOf(pod);
	const fault = faultOf(sieve, site);
	if (fault) {
		const lasting = hasLesser ? faultOf(sieve, withoutLesser(site, pod)) : undefined;
		return {trait: hasLesser ? `${fault} / ${lasting}` : fault, isPastHelp: lasting !== ''};
	}

	const isPromised = sieve.subject.nomineesOn(site.node).length > 0;
	const labels = sieve.checks.map(({basis, isException}) =>
		basis === undefined || isPromised || isException?.(site)
			? `#${site.place}`
			: basis !== 'node' && basis.map((key) => order.domains(key)[site.place]),
	);
	return {trait: `${labels.join(';')} ${hasLesser}`, isPastHelp: !hasLesser};
}

function groupingFor(
	{subject: {state, pod, dialect, order}, checks, sites}: Sieve,
	mayStart: boolean,
): Grouping | undefined {
	const groupings = order.keep(dialect, () => new Map<string, Grouping>());
	const key =
		needsOf(pod.spec) + checks.map(({basis, isException}) => `${String(basis)}${isException ? '!' : ''}`).join(';');
	// Of a kind that the cluster lacks, each fork has an empty list of its own.
	const drivers = state.count('CSINode') > 0 ? state.all('CSINode') : none;
	let grouping = groupings.get(key);
	if (grouping?.drivers !== drivers) {
		if (!mayStart) {
			return undefined;
		}

		grouping = {
			drivers,
			stamps: [],
			sites: sites.map(() => undefined),
			groupAt: sites.map(() => undefined),
			groups: new Map(),
			nominees: none,
		};
		if (groupings.set(key, grouping).size * sites.length > mostPlaces) {
			groupings.delete(groupings.keys().next().value!);
		}
	}

	return grouping;
}

function regroup(sieve: Sieve, {sites, groupAt, groups}: Grouping, site: Site): void {
	const {place} = site;
	const old = groupAt[place];
	const {trait, isPastHelp} = traitOf(sieve, site);
	if (old?.trait !== trait) {
		if (old && --old.count === 0) {
			groups.delete(old.trait);
		}

		const group =
			groups.get(trait) ?? groups.set(trait, {trait, isPastHelp, count: 0, place, rejections: none}).get(trait)!;
		group.count++;
		groupAt[place] = group;
	}

	sites[place] = site;
}

/** Only the nodes that have changed since are looked at. */
function catchUp(sieve: Sieve, grouping: Grouping): void {
	const {sites, subject} = sieve;
	const stamps = subject.state.nodeStamps();
	for (const [block, stamp] of stamps.entries()) {
		const end = grouping.stamps[block] === stamp ? 0 : Math.min(sites.length, (block + 1) * nodesPerStamp);
		for (let place = block * nodesPerStamp; place < end; place++) {
			if (grouping.sites[place] !== sites[place]) {
				regroup(sieve, grouping, sites[place]!);
			}
		}

		grouping.stamps[block] = stamp;
	}
}

/** A promise of room changes a node without a new stamp. */
function catchUpOnNominees(sieve: Sieve, grouping: Grouping): void {
	const {state, pod, order} = sieve.subject;
	const all = state.nominees();
	const nominees = all.some(({key}) => key === pod.key) ? all.filter(({key}) => key !== pod.key) : all;
	for (const {nominatedNode} of nominees === grouping.nominees ? none : xor(nominees, grouping.nominees)) {
		const place = order.placeOf(nominatedNode);
		if (place !== undefined) {
			regroup(sieve, grouping, sieve.sites[place]!);
		}
	}

	grouping.nominees = nominees;
}

export type Survey = {
	/** The same reasons as the sieve would give. Valid until the next survey. */
	readonly verdict: (site: Site) => readonly Rejection[];
	/** For all the nodes, if none fits, preemption could help on none, and none was promised to the pod. */
	readonly failures: readonly Failure[] | undefined;
};

/**
Undefined for a pod that has a node or names some: nodes then differ in other ways.
Unless it is urgent, also where many nodes would have to be looked at.
*/
export function survey(sieve: Sieve, isUrgent: boolean): Survey | undefined {
	const {subject} = sieve;
	const {state} = subject;
	if (sieve.sites !== state.nodeInfos()) {
		return undefined;
	}

	const grouping = groupingFor(sieve, isUrgent);
	const stale = grouping && state.nodeStamps().filter((stamp, block) => stamp !== grouping.stamps[block]);
	if (!stale || (!isUrgent && stale.length > mostStaleBlocks)) {
		return undefined;
	}

	catchUp(sieve, grouping);
	catchUpOnNominees(sieve, grouping);
	const {groupAt, groups} = grouping;
	const failures: Failure[] = [];
	for (const group of groups.values()) {
		group.place = groupAt[group.place] === group ? group.place : groupAt.indexOf(group);
		const site = sieve.sites[group.place]!;
		const rejections = sieve.verdict(site);
		group.rejections = rejections;
		const failure = {site, rejections, count: group.count};
		if (
			rejections.length > 0 &&
			(group.isPastHelp || rejections.some((each) => each.isUnresolvable) || isIncurable(subject, failure))
		) {
			failures.push(failure);
		}
	}

	return {
		verdict: ({place}) => groupAt[place]!.rejections,
		failures: failures.length === groups.size && !subject.nominatedNode ? failures : undefined,
	};
}
