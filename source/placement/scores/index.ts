import type {Site, Subject} from '../subject.ts';
import {balance, freeResources, imageLocality, nodeAffinity, taints} from './node.ts';
import {podAffinity} from './pod-affinity.ts';
import {topologySpread} from './topology-spread.ts';

/** With the weights of the scheduler's default profile. */
const rules = [
	{rule: 'taints', weight: 3, score: taints},
	{rule: 'nodeAffinity', weight: 2, score: nodeAffinity},
	{rule: 'spread', weight: 2, score: topologySpread},
	{rule: 'podAffinity', weight: 2, score: podAffinity},
	{rule: 'freeResources', weight: 1, score: freeResources},
	{rule: 'balance', weight: 1, score: balance},
	{rule: 'images', weight: 1, score: imageLocality},
];

type RuleScores = {readonly rule: string; readonly weight: number; readonly scores: readonly number[]};

/** The scores of the feasible nodes under each rule that bears on the pod, and their weighted totals. */
export function scoreSites(subject: Subject, sites: readonly Site[]): {byRule: RuleScores[]; totals: number[]} {
	const byRule: RuleScores[] = [];
	for (const {rule, weight, score} of rules) {
		const scores = score(subject, sites);
		if (scores) {
			byRule.push({rule, weight, scores});
		}
	}

	const totalAt = (index: number) => byRule.reduce((sum, {weight, scores}) => sum + weight * scores[index]!, 0);
	return {byRule, totals: sites.map((_, index) => totalAt(index))};
}
