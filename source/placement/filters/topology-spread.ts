import type {SpreadConstraint} from '../../api/objects.ts';
import type {Node, Pod} from '../../api/records.ts';
import {formatSelector, matches} from '../../api/selector.ts';
import {tally, unique} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import type {NodeOrder} from '../../state/node-order.ts';
import {selectorOf} from '../affinity-terms.ts';
import {choosesNodes} from '../node-selector.ts';
import {hardSpreadsOf, includedBy, labelledFor, placesCounted} from '../spread-counts.ts';
import {none, type Site, type Subject} from '../subject.ts';
import {unresolvable, type Filter, type Rejection} from './filter.ts';

const reason = "node(s) didn't match pod topology spread constraints";

const domainCache = memoize((_nodes: NodeOrder | readonly Node[]) => new Map<unknown, readonly string[]>());

/** A walk over every node, so it is shared by all pods that see the same domains. */
function domainsOf(subject: Subject, constraint: SpreadConstraint, isCounted: (place: number) => boolean) {
	const {state, order} = subject;
	const {spec} = subject.pod;
	const heedsTaints = constraint.nodeTaintsPolicy === 'Honor';
	const seesEveryNode = spec.topologySpreadConstraints?.length === 1 && !choosesNodes(spec) && !heedsTaints;
	// A constraint belongs to one interned spec, and so stands for it.
	const cacheKey = seesEveryNode ? constraint.topologyKey : constraint;
	const cache = domainCache(heedsTaints ? state.nodes() : order);
	const domains =
		cache.get(cacheKey) ??
		unique(order.column(constraint.topologyKey).filter((_, place): _ is string => isCounted(place)));
	cache.set(cacheKey, domains);
	return domains;
}

/** The two domains with the fewest pods: a change on one node can lift only one of them. */
function twoEmptiest(domains: readonly string[], counts: ReadonlyMap<string | undefined, number>) {
	// Only so many domains can have pods, so any two more than that include the emptiest.
	return domains
		.slice(0, counts.size + 2)
		.map((domain) => ({domain, count: counts.get(domain) ?? 0}))
		.toSorted((a, b) => a.count - b.count)
		.slice(0, 2);
}

function prepare(subject: Subject, constraint: SpreadConstraint, all: readonly SpreadConstraint[]) {
	const {pod} = subject;
	const {topologyKey, maxSkew, minDomains = 1} = constraint;
	const selector = selectorOf(constraint, pod.labels);
	const column = subject.order.column(topologyKey);
	const [isLabelled, isIncluded] = [labelledFor(subject, all), includedBy(subject, constraint)];
	const isCounted = (place: number) => isLabelled(place) && isIncluded(place);
	const places = placesCounted(subject, selector, isCounted);
	const counts = tally(places, (place) => column[place]);
	const domains = domainsOf(subject, constraint, isCounted);
	const [emptiest, nextEmptiest] = twoEmptiest(domains, counts);
	const isShortOfDomains = domains.length < minDomains;
	const own = Number(matches(selector, pod.labels));
	const matching = (pods: readonly Pod[]) =>
		pods.filter((other) => other.namespace === pod.namespace && matches(selector, other.labels)).length;
	const unlabelled = [
		unresolvable(`${reason} (missing required label)`, () => message('spread-needs-label', topologyKey)),
	];
	let occupied: ReadonlySet<number | undefined> | undefined;
	const isCurableAt = (place: number) => {
		occupied ??= new Set(subject.neighbours(selector).map((other) => subject.order.placeOf(other.node)));
		return occupied.has(place);
	};

	const skewed = (domain: string, count: number, fewest: number, where: string | undefined): Rejection => ({
		reason,
		isUnresolvable: false,
		isCurableAt,
		describe() {
			const floor = isShortOfDomains
				? message('too-few-domains', domains.length, minDomains)
				: message('domain-has', where ?? '', fewest);
			const facts = [message('domain-has', `${topologyKey}=${domain}`, count), floor];
			return message('spread-skewed', formatSelector(selector ?? {}), count + own - fewest, maxSkew, facts);
		},
	});

	const judge = (domain: string, change: number): readonly Rejection[] => {
		const count = (counts.get(domain) ?? 0) + change;
		const other = emptiest?.domain === domain ? nextEmptiest : emptiest;
		const fewest = isShortOfDomains ? 0 : Math.min(count, other?.count ?? count);
		return count + own - fewest > maxSkew ? [skewed(domain, count, fewest, other?.domain)] : none;
	};

	return ({place, added, removed}: Site): readonly Rejection[] => {
		const domain = column[place];
		const change = (added ?? removed) && isCounted(place) ? matching(added ?? none) - matching(removed ?? none) : 0;
		return domain === undefined ? unlabelled : judge(domain, change);
	};
}

export const topologySpread: Filter = (subject) => {
	const hard = hardSpreadsOf(subject.pod.spec);
	const checks = hard.map((constraint) => prepare(subject, constraint, hard));
	const [only] = checks;
	return only && {rejections: checks.length === 1 ? only : (site) => checks.flatMap((check) => check(site))};
};
