import {groupBy} from '../base/collections.ts';
import {counted, listed, plainLine} from '../base/text.ts';
import type {Explanation, NodeVerdict} from '../placement/explain.ts';

const mostRejectedGroups = 8;
const mostScoredGroups = 5;

type Group = readonly NodeVerdict[];

const namesOf = (group: Group) =>
	listed(
		group.map(({name}) => name),
		3,
	);

function headline({pod, node, fits, nodes}: Explanation): string {
	if (node === undefined) {
		return `${pod} has no node, and fits ${fits.length || 'none'} of ${counted(nodes.length, 'node')}.`;
	}

	const others = fits.filter((name) => name !== node).length;
	return `${pod} is on ${node}. Taken off it, it fits ${others === 0 ? 'no other node' : counted(others, 'other node')}.`;
}

/** The first groups, then a count of the nodes in the rest. */
function abridged(groups: readonly Group[], most: number, linesOf: (group: Group) => string[], rest: string): string[] {
	const hidden = groups.slice(most).reduce((sum, group) => sum + group.length, 0);
	const shown = groups.slice(0, most).flatMap((group) => linesOf(group));
	return hidden > 0 ? [...shown, `  and ${counted(hidden, 'more node')} ${rest}`] : shown;
}

function describeScore({score}: NodeVerdict): string {
	const points = Object.entries(score?.points ?? {})
		.filter(([, value]) => value > 0)
		.map(([rule, value]) => `${rule.replace(/[A-Z]/v, (letter) => ` ${letter.toLowerCase()}`)} ${value}`);
	return `score ${score?.total}: ${points.join(', ')}`;
}

function feasibleLines({nodes, likely}: Explanation): string[] {
	const best = new Set(likely);
	const isLikely = ({name}: NodeVerdict) => best.has(name);
	const byRank = groupBy(
		nodes.filter(({score}) => score),
		(node) => (isLikely(node) ? Infinity : node.score!.total),
	);
	// The ranks that cannot be shown are only counted.
	const groups = [...byRank]
		.toSorted(([a], [b]) => b - a)
		.flatMap(([, rank], index) => (index < mostScoredGroups ? [...groupBy(rank, describeScore).values()] : [rank]));
	const linesOf = (group: Group) =>
		group
			.slice(0, 1)
			.flatMap((first) => [`✓ ${namesOf(group)}${isLikely(first) ? ' (likely)' : ''}`, `    ${describeScore(first)}`]);
	return abridged(groups, mostScoredGroups, linesOf, 'where it fits');
}

/** Nodes with the very same reasons share an entry. If that leaves too many, so do those that break the same rules. */
function rejectedLines({nodes}: Explanation): string[] {
	const rejected = nodes.filter(({reasons}) => reasons.length > 0);
	const byReasons = (group: Group) => groupBy(group, ({reasons}) => reasons.join('\n'));
	const exact = byReasons(rejected);
	const groups = exact.size <= mostRejectedGroups ? exact : groupBy(rejected, ({rules}) => rules.join('\n'));
	const linesOf = (group: Group) =>
		group.slice(0, 1).flatMap(({name, reasons}) => {
			const isMixed = byReasons(group).size > 1;
			const title = isMixed ? `${counted(group.length, 'node')} that break the same rules as ${name}` : namesOf(group);
			return [`✕ ${title}`, ...reasons.map((reason) => `    ${reason}`)];
		});
	const largestFirst = [...groups.values()].toSorted((a, b) => b.length - a.length);
	return abridged(largestFirst, mostRejectedGroups, linesOf, 'that break other combinations of rules');
}

const withoutPreemption = {
	never: 'It may not preempt: its preemptionPolicy is Never.',
	waiting: 'It has already preempted, and waits for the victims to stop.',
	useless: 'Preemption would not help.',
};

function preemptionLines({preemption, noPreemption}: Explanation): string[] {
	if (!preemption) {
		return noPreemption ? [withoutPreemption[noPreemption]] : [];
	}

	const {node, victims, violations, ties} = preemption;
	return [
		`Preemption would make room on ${node} by evicting ${listed(victims, 10)}.`,
		...(violations > 0 ? [`That overrides the disruption budget of ${counted(violations, 'pod')}.`] : []),
		...(ties > 1 ? [`The scheduler may instead pick ${counted(ties - 1, 'other node')}, at the same cost.`] : []),
	];
}

/** An explanation as plain text, a few lines long whatever the size of the cluster. */
export const explanationLines = (explanation: Explanation): string[] =>
	[
		headline(explanation),
		...(explanation.message ? [explanation.message] : []),
		...feasibleLines(explanation),
		...rejectedLines(explanation),
		...preemptionLines(explanation),
		...explanation.unknown.map((text) => `? Unknown: ${text}`),
	].map((line) => plainLine(line));
