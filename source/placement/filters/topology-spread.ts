import type {SpreadConstraint} from '../../api/objects.ts';
import {priorityOf} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {formatSelector, matches} from '../../api/selector.ts';
import {message} from '../../base/message.ts';
import {selectorOf} from '../affinity-terms.ts';
import {countsIn, hardSpreadsOf, topologyFor} from '../spread-counts.ts';
import {none, type Site, type Subject} from '../subject.ts';
import {unresolvable, type Filter, type Rejection} from './filter.ts';

const reason = "node(s) didn't match pod topology spread constraints";

type Counted = {readonly domain: string; readonly count: number} | undefined;

/** The two domains with the fewest pods: a change on one node can lift only one of them. */
function twoEmptiest(domains: readonly string[], counts: ReadonlyMap<string, number>): [Counted, Counted] {
	let [first, second]: [Counted, Counted] = [undefined, undefined];
	for (const domain of domains) {
		const count = counts.get(domain) ?? 0;
		if (!first || count < first.count) {
			[first, second] = [{domain, count}, first];
		} else if (!second || count < second.count) {
			second = {domain, count};
		}

		if (second?.count === 0) {
			break;
		}
	}

	return [first, second];
}

function prepare(subject: Subject, constraint: SpreadConstraint) {
	const {state, pod} = subject;
	const {topologyKey, maxSkew, minDomains = 1} = constraint;
	const selector = selectorOf(constraint, pod.labels);
	const topology = topologyFor(subject, constraint);
	const {column, isCounted} = topology;
	const counts = countsIn(subject, topology, selector);
	const domains = topology.domains();
	const [emptiest, nextEmptiest] = twoEmptiest(domains, counts);
	const isShortOfDomains = domains.length < minDomains;
	const own = Number(matches(selector, pod.labels));
	const matching = (pods: readonly Pod[]) =>
		pods.filter((other) => other.namespace === pod.namespace && matches(selector, other.labels)).length;
	const unlabelled = [
		unresolvable(`${reason} (missing required label)`, () => message('spread-needs-label', topologyKey)),
	];
	let hasLesser: boolean | undefined;
	const isCurable = () => {
		hasLesser ??= Math.min(...state.tallyMatching(pod.namespace, selector, priorityOf).keys()) < priorityOf(pod);
		return hasLesser;
	};

	const skewed = (domain: string, count: number, fewest: number, where: string | undefined): Rejection => ({
		reason,
		isUnresolvable: false,
		isCurable,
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
	const checks = hard.map((constraint) => prepare(subject, constraint));
	const [only] = checks;
	return (
		only && {
			basis: hard.map(({topologyKey}) => topologyKey),
			rejections: checks.length === 1 ? only : (site) => checks.flatMap((check) => check(site)),
		}
	);
};
