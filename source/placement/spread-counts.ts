import type {PodSpec, Selector, SpreadConstraint} from '../api/objects.ts';
import {isTerminating} from '../api/pods.ts';
import type {Node} from '../api/records.ts';
import {requirementsOf} from '../api/selector.ts';
import {cordonTaint} from '../api/taints.ts';
import {memoize} from '../base/memo.ts';
import {choosesNodes, letsIn, poolOf} from './node-selector.ts';
import type {Subject} from './subject.ts';

export const isHardSpread = ({whenUnsatisfiable}: SpreadConstraint): boolean => whenUnsatisfiable !== 'ScheduleAnyway';

export const hardSpreadsOf = memoize((spec: PodSpec) => spec.topologySpreadConstraints?.filter(isHardSpread) ?? []);

type PlaceTest = (place: number) => boolean;

/** Whether the node at a place has the label of every constraint. */
export function labelledFor({order}: Subject, constraints: readonly SpreadConstraint[]): PlaceTest {
	const columns = constraints.map(({topologyKey}) => order.domains(topologyKey));
	return (place) => columns.every((domains) => domains[place] !== 0);
}

const toleratesAll = (spec: PodSpec, node: Node) =>
	letsIn(node.isCordoned ? [cordonTaint, ...node.taints] : node.taints, spec.tolerations);

/** Whether the pods and the domain of the node at a place count for a constraint. By default a cordoned or dead node's do. */
export function includedBy(subject: Subject, constraint: SpreadConstraint): PlaceTest {
	const {spec} = subject.pod;
	const nodes = subject.state.nodes();
	const pool = constraint.nodeAffinityPolicy !== 'Ignore' && choosesNodes(spec) ? poolOf(subject) : undefined;
	const heedsTaints = constraint.nodeTaintsPolicy === 'Honor';
	return (place) => pool?.isMember[place] !== false && (!heedsTaints || toleratesAll(spec, nodes[place]!));
}

/** The place of the node of each pod that a spread selector counts. An empty selector counts none. */
export function placesCounted(subject: Subject, selector: Selector | undefined, isCounted: PlaceTest): number[] {
	const places: number[] = [];
	for (const pod of selector && requirementsOf(selector).length > 0 ? subject.neighbours(selector) : []) {
		const place = isTerminating(pod) ? undefined : subject.placeOf(pod);
		if (place !== undefined && isCounted(place)) {
			places.push(place);
		}
	}

	return places;
}
