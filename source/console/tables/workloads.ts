import {groupBy} from '../../base/collections.ts';
import {idOf, splitWorkloadId} from '../../api/kinds.ts';
import {memoize} from '../../base/memo.ts';
import {isActive} from '../../api/pods.ts';
import type {Budget, Pod} from '../../api/records.ts';
import {formatSelector, labelOf} from '../../api/selector.ts';
import {compareText} from '../../base/text.ts';
import {countHealthy, desiredOf} from '../../state/workloads.ts';
import {workloadName} from '../looks/pod.ts';
import type {Scene} from '../shell/scene.ts';
import {joined, line, type Line} from '../text/line.ts';
import {bad, faint, good, inColourOf, warn} from '../text/theme.ts';
import type {Listing} from './listing.ts';

const workloadsOfPods = memoize((pods: readonly Pod[]) => new Set(pods.map((pod) => pod.workload)));

/** Whatever has pods, and the controllers that are scaled to zero. */
function workloadIds({state, filter}: Scene): string[] {
	const scalable = [...state.all('Deployment'), ...state.all('StatefulSet')].map((workload) => idOf(workload));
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
export function spreadOver(pods: readonly Pod[], placeOf: (node: string) => string | undefined): Line {
	const places = groupBy(
		pods.filter((pod) => isActive(pod) && pod.node),
		(pod) => placeOf(pod.node ?? '') ?? 'none',
	);
	const counts = [...places].toSorted(([a], [b]) => compareText(a, b)).slice(0, 20);
	const isConcentrated = places.size === 1 && pods.length > 1;
	return joined(
		counts.map(([place, {length}]) => line(faint(`${place}:`), isConcentrated ? warn(String(length)) : String(length))),
		' ',
	);
}

const allowed = ({status: {disruptionsAllowed = 0}}: Budget) =>
	disruptionsAllowed > 0 ? good(String(disruptionsAllowed)) : bad('0');

function budgetOf(id: string, {state}: Scene): Line {
	const [pod] = state.podsOf(id);
	const [budget, ...others] = pod ? state.budgetsCovering(pod) : [];
	if (others.length > 0) {
		return bad(`${others.length + 1} overlap`);
	}

	return budget ? line(faint('allows '), allowed(budget)) : faint('-');
}

const groupOf = ({state, groupKey}: Scene, node: string) => labelOf(state.get('Node', node)?.labels ?? {}, groupKey);

export const workloadListing: Listing<string> = {
	name: 'workloads',
	title: 'Workloads',
	items: workloadIds,
	keyOf: (id) => id,
	target: (workload) => ({workload}),
	empty: 'No workload to show.',
	below: (id, {state}) => [
		'',
		line(
			faint(`${id} by node  `),
			spreadOver(state.podsOf(id), (node) => node),
		),
	],
	columns: [
		['NAME', (id) => inColourOf(id, workloadName(id))],
		['NAMESPACE', (id) => splitWorkloadId(id).namespace],
		['READY', ready],
		['BUDGET', budgetOf],
		['NODES', (id, {state}) => String(new Set(state.podsOf(id).flatMap((pod) => pod.node ?? [])).size)],
		['SPREAD', (id, scene) => spreadOver(scene.state.podsOf(id), (node) => groupOf(scene, node))],
		['KIND', (id) => faint(splitWorkloadId(id).kind)],
	],
};

const sortedBudgets = memoize((budgets: readonly Budget[]) => budgets.toSorted((a, b) => compareText(a.key, b.key)));

export const budgetListing: Listing<Budget> = {
	name: 'budgets',
	title: 'Disruption budgets',
	items: ({state, filter}) =>
		sortedBudgets(state.all('PodDisruptionBudget')).filter((budget) => filter.accepts(budget)),
	keyOf: (budget) => budget.key,
	target: ({namespace, spec}, {state}) => ({workload: state.podsMatching(namespace, spec.selector)[0]?.workload}),
	empty: 'No PodDisruptionBudget to show.',
	columns: [
		['NAME', (budget) => budget.name],
		['NAMESPACE', (budget) => budget.namespace],
		[
			'RULE',
			({spec}) =>
				spec.minAvailable === undefined
					? `maxUnavailable ${spec.maxUnavailable ?? '-'}`
					: `minAvailable ${spec.minAvailable}`,
		],
		['ALLOWS', allowed],
		['HEALTHY', ({status}) => `${status.currentHealthy ?? 0}/${status.expectedPods ?? 0}`],
		['NEEDS', ({status}) => String(status.desiredHealthy ?? 0)],
		['SELECTOR', ({spec}) => faint(spec.selector ? formatSelector(spec.selector) || 'every pod' : 'no pod')],
	],
};
