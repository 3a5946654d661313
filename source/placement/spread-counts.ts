import type {Selector, SpreadConstraint} from '../model/api.ts';
import {isTerminating} from '../model/pods.ts';
import type {Node} from '../model/records.ts';
import {labelOf, requirementsOf} from '../model/selector.ts';
import {cordonTaint, isTolerated} from '../model/taints.ts';
import {fitsNodeAffinity} from './node-selector.ts';
import type {Subject} from './subject.ts';

export const hasEveryKey = (node: Node, constraints: readonly SpreadConstraint[]): boolean =>
	constraints.every(({topologyKey}) => labelOf(node.labels, topologyKey) !== undefined);

/** Whether a node's pods and domain count for a constraint. By default a cordoned or dead node's do. */
export function isIncluded({pod: {spec}}: Subject, constraint: SpreadConstraint, node: Node): boolean {
	if (constraint.nodeAffinityPolicy !== 'Ignore' && !fitsNodeAffinity(spec, node)) {
		return false;
	}

	return (
		constraint.nodeTaintsPolicy !== 'Honor' ||
		(node.isCordoned ? [cordonTaint, ...node.taints] : node.taints).every(
			(taint) => taint.effect === 'PreferNoSchedule' || isTolerated(taint, spec.tolerations),
		)
	);
}

/** The node of each pod that a spread selector counts. An empty selector counts none. */
export function hostsCounted(subject: Subject, selector: Selector | undefined): Node[] {
	const hosts: Node[] = [];
	if (selector && requirementsOf(selector).length > 0) {
		subject.eachPlaced(subject.neighbours(selector), (pod, node) => {
			if (!isTerminating(pod)) {
				hosts.push(node);
			}
		});
	}

	return hosts;
}

export function tally<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, number> {
	const counts = new Map<Key, number>();
	for (const item of items) {
		const key = keyOf(item);
		counts.set(key, (counts.get(key) ?? 0) + 1);
	}

	return counts;
}
