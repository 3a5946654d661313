import type {SpreadConstraint} from '../../model/api.ts';
import {memoize} from '../../model/memo.ts';
import type {Node, Pod} from '../../model/records.ts';
import {formatSelector, labelOf, matches} from '../../model/selector.ts';
import {counted} from '../../model/text.ts';
import {selectorOf} from '../affinity-terms.ts';
import {choosesNodes} from '../node-selector.ts';
import {hasEveryKey, hostsCounted, isIncluded, tally} from '../spread-counts.ts';
import {none, type Site, type Subject} from '../subject.ts';
import {resolvable, unresolvable, type Filter, type Rejection} from './filter.ts';

const reason = "node(s) didn't match pod topology spread constraints";

const domainCache = memoize((_nodes: readonly Node[]) => new Map<unknown, readonly string[]>());

/** A walk over every node, so it is shared by all pods that see the same domains. */
function domainsOf(subject: Subject, constraint: SpreadConstraint, isCounted: (node: Node) => boolean) {
	const {spec} = subject.pod;
	const nodes = subject.state.nodes();
	const seesEveryNode =
		spec.topologySpreadConstraints?.length === 1 && !choosesNodes(spec) && constraint.nodeTaintsPolicy !== 'Honor';
	// A constraint belongs to one interned spec, and so stands for it.
	const cacheKey = seesEveryNode ? constraint.topologyKey : constraint;
	const domains = domainCache(nodes).get(cacheKey) ?? [
		...new Set(
			nodes.filter((node) => isCounted(node)).map((node) => labelOf(node.labels, constraint.topologyKey) ?? ''),
		),
	];
	domainCache(nodes).set(cacheKey, domains);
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
	const isCounted = (node: Node) => hasEveryKey(node, all) && isIncluded(subject, constraint, node);
	const hosts = hostsCounted(subject, selector).filter((node) => isCounted(node));
	const counts = tally(hosts, (node) => labelOf(node.labels, topologyKey));
	const domains = domainsOf(subject, constraint, isCounted);
	const [emptiest, nextEmptiest] = twoEmptiest(domains, counts);
	const isShortOfDomains = domains.length < minDomains;
	const own = Number(matches(selector, pod.labels));
	const matching = (pods: readonly Pod[]) =>
		pods.filter((other) => other.namespace === pod.namespace && matches(selector, other.labels)).length;
	const unlabelled = unresolvable(
		`${reason} (missing required label)`,
		() => `topology spread needs the label ${topologyKey}`,
	);
	const skewed = (domain: string, count: number, fewest: number, where: string | undefined) =>
		resolvable(reason, () => {
			const floor = isShortOfDomains
				? `only ${counted(domains.length, 'domain')} for minDomains ${minDomains}`
				: `${where} has ${fewest}`;
			const skew = `skew would be ${count + own - fewest}, over maxSkew ${maxSkew}`;
			return `spread of ${formatSelector(selector ?? {})}: ${skew} (${topologyKey}=${domain} has ${count}, ${floor})`;
		});

	return ({node, added, removed}: Site): Rejection | undefined => {
		const domain = labelOf(node.labels, topologyKey);
		if (domain === undefined) {
			return unlabelled;
		}

		const change = added.length + removed.length > 0 && isCounted(node) ? matching(added) - matching(removed) : 0;
		const count = (counts.get(domain) ?? 0) + change;
		const other = emptiest?.domain === domain ? nextEmptiest : emptiest;
		const fewest = isShortOfDomains ? 0 : Math.min(count, other?.count ?? count);
		return count + own - fewest > maxSkew ? skewed(domain, count, fewest, other?.domain) : undefined;
	};
}

export const topologySpread: Filter = (subject) => {
	const hard = subject.pod.spec.topologySpreadConstraints?.filter(
		(each) => each.whenUnsatisfiable !== 'ScheduleAnyway',
	);
	if (!hard?.length) {
		return undefined;
	}

	const checks = hard.map((constraint) => prepare(subject, constraint, hard));
	return {
		rejections(site) {
			let found: readonly Rejection[] = none;
			for (const check of checks) {
				const rejection = check(site);
				found = rejection ? [...found, rejection] : found;
			}

			return found;
		},
	};
};
