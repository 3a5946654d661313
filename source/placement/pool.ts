import type {NodeOrder} from '../state/node-order.ts';
import {memoizePair} from '../base/memo.ts';
import {nodeRulesOf, satisfiesAll, type NodeRule} from './node-selector.ts';
import type {Subject} from './subject.ts';

/** The nodes that satisfy a pod's `nodeSelector` and its required node affinity, by place. */
export type Pool = {readonly places: readonly number[]; readonly isMember: readonly boolean[]};

const poolIn = memoizePair((order: NodeOrder, rules: readonly NodeRule[]): Pool => {
	const isMember = order.nodes.map((node) => satisfiesAll(rules, node));
	return {isMember, places: [...isMember.keys()].filter((place) => isMember[place])};
});

export const poolOf = ({order, pod}: Subject): Pool => poolIn(order, nodeRulesOf(pod.spec));
