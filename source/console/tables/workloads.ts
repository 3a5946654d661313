import {domainOf} from '../../api/nodes.ts';
import {idOf, splitWorkloadId, workloadKinds} from '../../api/kinds.ts';
import {traitsOf} from '../../api/owners.ts';
import {isActive} from '../../api/pods.ts';
import type {Budget, Pod} from '../../api/records.ts';
import {formatSelector} from '../../api/selector.ts';
import {tally} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {compareText} from '../../base/text.ts';
import {countHealthy, desiredOf} from '../../state/workloads.ts';
import {words} from '../../words/console/tables.ts';
import {shortNodeName} from '../looks/node-names.ts';
import {workloadName} from '../looks/pod.ts';
import {ruleOf} from '../map/budgets.ts';
import type {Scene} from '../shell/scene.ts';
import {joined, line, type Line} from '../text/line.ts';
import {bad, faint, good, inColourOf, warn} from '../text/theme.ts';
import type {Listing} from './view.tsx';

const workloadsOfPods = memoize((pods: readonly Pod[]) => new Set(pods.map((pod) => pod.workload)));

// Not ReplicaSets, of which every past rollout leaves an empty one.
const listedKinds = workloadKinds.filter((kind) => traitsOf({kind}).canScale && traitsOf({kind}).rollsOut);

/** Whatever has pods, and the controllers that are scaled to zero. */
function workloadIds({state, filter}: Scene): string[] {
	const scalable = listedKinds.flatMap((kind) => state.all(kind).map((workload) => idOf(workload)));
	const isShown = (id: string) =>
		filter.accepts({...splitWorkloadId(id), labels: state.podsOf(id)[0]?.labels ?? state.workload(id)?.labels ?? {}});
	const ids = [...new Set([...scalable, ...workloadsOfPods(state.all('Pod'))])];
	return (filter.isEmpty ? ids : ids.filter((id) => isShown(id))).toSorted();
}

function ready(id: string, {state}: Scene): Line {
	const [healthy, desired] = [countHealthy(state.podsOf(id)), desiredOf(state, id)];
	const short = healthy === 0 ? bad : warn;
	return (healthy >= desired ? good : short)(`${healthy}/${desired}`);
}

/** `a:2 b:1`: how many of a workload's pods each place has. */
function spreadOver(pods: readonly Pod[], placeOf: (node: string) => string | undefined): Line {
	const placed = pods.filter((pod) => isActive(pod) && pod.node);
	const places = tally(placed, (pod) => placeOf(pod.node ?? '') ?? words.nowhere);
	const tone = places.size === 1 && pods.length > 1 ? warn : line;
	const shown = [...places].toSorted(([a], [b]) => compareText(a, b)).slice(0, 20);
	const counts = shown.map(([place, count]) => line(faint(`${place}:`), tone(String(count))));
	return joined(counts, ' ');
}

const allowed = ({status: {disruptionsAllowed = 0}}: Budget) =>
	disruptionsAllowed > 0 ? good(String(disruptionsAllowed)) : bad('0');

function budgetOf(id: string, {state}: Scene): Line {
	const [pod] = state.podsOf(id);
	const [budget, ...others] = pod ? state.budgetsCovering(pod) : [];
	if (others.length > 0) {
		return bad(words.overlap(others.length + 1));
	}

	return budget ? line(faint(`${words.allows} `), allowed(budget)) : faint('-');
}

const groupOf = ({state, groupKey}: Scene, node: string) => domainOf(state.get('Node', node), groupKey);

export const workloadListing: Listing<string> = {
	name: 'workloads',
	...words.workloads,
	items: workloadIds,
	keyOf: (id) => id,
	target: (workload) => ({workload}),
	below: (id, {state}) => [
		'',
		line(
			faint(`${id} ${words.byNode}  `),
			spreadOver(state.podsOf(id), (node) => shortNodeName(state, node)),
		),
	],
	columns: [
		[words.columns.name, (id) => inColourOf(id, workloadName(id))],
		['NAMESPACE', (id) => splitWorkloadId(id).namespace],
		[words.columns.ready, ready],
		['BUDGET', budgetOf],
		[words.columns.nodes, (id, {state}) => String(new Set(state.podsOf(id).flatMap((pod) => pod.node ?? [])).size)],
		[words.columns.spread, (id, scene) => spreadOver(scene.state.podsOf(id), (node) => groupOf(scene, node))],
		[words.columns.kind, (id) => faint(splitWorkloadId(id).kind)],
	],
};

const selectorOf = ({spec}: Budget) => (spec.selector ? formatSelector(spec.selector) || words.everyPod : words.noPod);
const sorted = memoize((budgets: readonly Budget[]) => budgets.toSorted((a, b) => compareText(a.key, b.key)));

export const budgetListing: Listing<Budget> = {
	name: 'budgets',
	...words.budgets,
	items: ({state, filter}) => sorted(state.all('PodDisruptionBudget')).filter((budget) => filter.accepts(budget)),
	keyOf: (budget) => budget.key,
	target: (budget, {state}) => ({
		budget,
		workload: state.podsMatching(budget.namespace, budget.spec.selector)[0]?.workload,
	}),
	columns: [
		[words.columns.name, (budget) => budget.name],
		['NAMESPACE', (budget) => budget.namespace],
		[words.columns.rule, ruleOf],
		[words.columns.allows, allowed],
		[words.columns.healthy, ({status}) => `${status.currentHealthy ?? 0}/${status.expectedPods ?? 0}`],
		[words.columns.needs, ({status}) => String(status.desiredHealthy ?? 0)],
		[words.columns.selector, (budget) => faint(selectorOf(budget))],
	],
};
