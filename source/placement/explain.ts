import {uniqBy} from 'es-toolkit';
import type {Pod} from '../api/records.ts';
import {unique} from '../base/collections.ts';
import {message, messageKey, type Message} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import {troubleOf} from '../api/trouble.ts';
import {complaintOf} from '../state/unready.ts';
import {Sieve} from './filters/index.ts';
import type {NoPreemption, Preemption} from './preemption.ts';
import {bestOf, place, type ScheduleOptions} from './schedule.ts';
import {scoreSites} from './scores/index.ts';
import {none, Subject} from './subject.ts';
import {firstOfTies} from './ties.ts';
import {doubtsOf} from './unknowns.ts';

export type NodeVerdict = {
	readonly name: string;
	/** Every rule that fails, in concrete terms. Empty where the pod fits. */
	readonly reasons: readonly Message[];
	/** The same in the scheduler's words, which many nodes share. */
	readonly rules: readonly string[];
	/** Where the pod fits: the total, and the weighted points that it adds up from. */
	readonly score?: {readonly total: number; readonly points: Readonly<Record<string, number>>};
};

export type Explanation = {
	/** `namespace/name`. */
	readonly pod: string;
	/** Where it is now. It is judged as if it had been taken off. */
	readonly node: string | undefined;
	/** What its kubelet says is wrong, if anything: `ImagePullBackOff`, and the same as a sentence. */
	readonly state: string | undefined;
	readonly problem: Message | undefined;
	readonly fits: readonly string[];
	/** The best of those. The scheduler picks among them at random. */
	readonly likely: readonly string[];
	readonly nodes: readonly NodeVerdict[];
	/** If nothing fits, the scheduler's first sentence. */
	readonly message: string | undefined;
	readonly preemption: (Omit<Preemption, 'victims' | 'candidates'> & {readonly victims: readonly string[]}) | undefined;
	readonly noPreemption: NoPreemption['cause'] | undefined;
	readonly unknown: readonly Message[];
};

const distinct = (texts: Message[]) => (texts.length > 1 ? uniqBy(texts, (text) => messageKey(text)) : texts);

/** Judges one pod against every node, with the cluster exactly as it is. */
export function explain(state: ClusterState, pod: Pod, options: ScheduleOptions & {now?: number} = {}): Explanation {
	const complaint = complaintOf(state, pod, options.now);
	const subject = new Subject(state, pod, options.version);
	const sieve = new Sieve(subject);
	const judged = subject.sites().map((site) => ({site, rejections: sieve.everyRejection(site)}));
	const feasible = judged.filter(({rejections}) => rejections.length === 0).map(({site}) => site);
	const {byRule, totals} = scoreSites(subject, feasible);
	const scoreAt = (index: number) => {
		const points: Record<string, number> = {};
		for (const {rule, weight, scores} of byRule) {
			points[rule] = weight * scores[index]!;
		}

		return {total: totals[index]!, points};
	};

	let scored = 0;
	const nodes = judged.map(({site, rejections}): NodeVerdict =>
		rejections.length === 0
			? {name: site.node.name, reasons: none, rules: none, score: scoreAt(scored++)}
			: {
					name: site.node.name,
					reasons: distinct(rejections.map(({describe}) => describe())),
					rules: unique(rejections.map(({reason}) => reason)),
					score: undefined,
				},
	);
	const placement = feasible.length === 0 ? place(sieve, options.tieBreak ?? firstOfTies) : undefined;
	const failure = placement?.node === undefined ? placement : undefined;
	const preemption = failure?.preemption;

	return {
		pod: pod.key,
		node: pod.node,
		state: troubleOf(pod, options.now)?.label,
		problem: complaint && message('already-failing', message('pod-on-node', pod.key, pod.node ?? '', complaint)),
		fits: feasible.map(({node}) => node.name),
		likely: bestOf(subject, feasible, totals).map(({node}) => node.name),
		nodes,
		message: failure?.message,
		preemption: preemption && {
			node: preemption.node,
			victims: preemption.victims.map(({key}) => key),
			violations: preemption.violations,
			ties: preemption.ties,
		},
		noPreemption: failure?.noPreemption,
		unknown: distinct(doubtsOf(state, pod).map(({text}) => text)),
	};
}
