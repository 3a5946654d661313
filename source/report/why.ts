import {groupBy} from '../base/collections.ts';
import {plainLine} from '../base/text.ts';
import type {Explanation, NodeVerdict} from '../placement/explain.ts';
import {spokenLanguage, type Language} from '../words/language.ts';
import {wordsIn} from '../words/report/why.ts';
import {say} from '../words/say.ts';
import {item, type Block, type Blocks, type Mark} from './blocks.ts';

const mostRejectedGroups = 8;
const mostScoredGroups = 5;

type Group = readonly NodeVerdict[];
type Words = (typeof wordsIn)[Language];

const namesOf = (group: Group) => group.map(({name}) => name);

/** A label can hold anything, a line break too. */
const entry = (mark: Mark, title: string, details: readonly string[] = []) =>
	item(plainLine(title), details.map(plainLine), mark);

/** The first groups, then a count of the nodes in the rest. */
function abridged(groups: Group[], most: number, entryOf: (group: Group) => Block, rest: Words['moreFit']): Blocks {
	const hidden = groups.slice(most).reduce((sum, group) => sum + group.length, 0);
	return [...groups.slice(0, most).map((group) => entryOf(group)), hidden > 0 && item(rest(hidden))];
}

function feasibleBlocks({nodes, likely}: Explanation, words: Words): Blocks {
	const describeScore = ({score}: NodeVerdict) =>
		words.score(
			score!.total,
			Object.entries(words.rules).flatMap(([rule, name]) =>
				score?.points[rule] ? `${name} ${score.points[rule]}` : [],
			),
		);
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
	const entryOf = (group: Group) =>
		entry('good', words.nodes(namesOf(group), isLikely(group[0]!)), [describeScore(group[0]!)]);
	return abridged(groups, mostScoredGroups, entryOf, words.moreFit);
}

const reasonsOf = ({reasons}: NodeVerdict, language: Language) => reasons.map((reason) => say(reason, language));

/** The nodes with the very same reasons, unless that makes too many groups: most of a large cluster's are then never said. */
function byReasons(nodes: Group, most: number, language: Language): Group[] | undefined {
	const groups = new Map<string, NodeVerdict[]>();
	for (const node of nodes) {
		const key = reasonsOf(node, language).join('\n');
		const group = groups.get(key) ?? [];
		group.push(node);
		if (groups.set(key, group).size > most) {
			return undefined;
		}
	}

	return [...groups.values()];
}

/** Failing that, nodes that break the same rules share an entry. */
function rejectedBlocks({nodes}: Explanation, language: Language): Blocks {
	const words = wordsIn[language];
	const rejected = nodes.filter(({reasons}) => reasons.length > 0);
	const exact = byReasons(rejected, mostRejectedGroups, language);
	const groups = exact ?? [...groupBy(rejected, ({rules}) => rules.join('\n')).values()];
	const titleOf = (group: Group) =>
		(exact ?? byReasons(group, 1, language)) ? words.nodes(namesOf(group)) : words.alike(group.length, group[0]!.name);
	const entryOf = (group: Group) => entry('bad', titleOf(group), reasonsOf(group[0]!, language));
	const largestFirst = groups.toSorted((a, b) => b.length - a.length);
	return abridged(largestFirst, mostRejectedGroups, entryOf, words.moreRefuse);
}

function preemptionBlocks({preemption, noPreemption}: Explanation, words: Words): Blocks {
	if (!preemption) {
		return [noPreemption && words.noPreemption[noPreemption]];
	}

	const {node, victims, violations, ties} = preemption;
	return [
		plainLine(words.preempts(node, victims)),
		violations > 0 && words.overrides(violations),
		ties > 1 && words.ties(ties - 1),
	];
}

/** A few lines, whatever the size of the cluster. The first is the answer in short. */
export function explanationBlocks(explanation: Explanation, language = spokenLanguage()): readonly [string, ...Blocks] {
	const words = wordsIn[language];
	const {pod, node, fits, nodes, message, unknown, problem} = explanation;
	const others = fits.filter((name) => name !== node).length;
	const place = node === undefined ? words.waiting(pod, others, nodes.length) : words.placed(pod, node, others);
	return [
		plainLine(problem ? say(problem, language) : place),
		problem && plainLine(place),
		message && plainLine(message),
		...feasibleBlocks(explanation, words),
		...rejectedBlocks(explanation, language),
		...preemptionBlocks(explanation, words),
		...unknown.map((text) => entry('doubt', words.unknown(say(text, language)))),
	];
}
