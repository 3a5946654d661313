import {unique} from '../../base/collections.ts';
import {AccessError} from '../../base/errors.ts';
import {isSchedulable} from '../../api/nodes.ts';
import {isFinished} from '../../api/pods.ts';
import {parseResources} from '../../api/quantity.ts';
import type {Node, Pod} from '../../api/records.ts';
import {requestedBy} from '../../api/requests.ts';
import {labelOf} from '../../api/selector.ts';
import {formatTaint} from '../../api/taints.ts';
import {counted, listed} from '../../base/text.ts';
import {UnmetNeedError} from '../errors.ts';
import {smallPod} from '../manifests/shorthand.ts';
import type {Scope} from '../scope.ts';
import type {RunState} from './run-state.ts';

const smallNeeds = Object.entries({...parseResources(smallPod), pods: 1});

export const tryElsewhere = 'Free some nodes, or run it with --demo.';

export const bystandersOn = ({cluster, script}: RunState, node: Node): Pod[] =>
	cluster.state.podsOn(node.name).filter((pod) => pod.namespace !== script.namespace && !isFinished(pod));

export const freeOn = (node: Node, pods: readonly Pod[], resource: string): number =>
	(node.allocatable[resource] ?? 0) - (requestedBy(pods)[resource] ?? 0);

/** Why a scenario's pods cannot count on a node; undefined if they can. */
export function unfitness(stage: RunState, scope: Scope, node: Node): string | undefined {
	if (!isSchedulable(node)) {
		const taint = node.taints.find(({effect}) => effect !== 'PreferNoSchedule');
		return node.isCordoned ? 'is cordoned' : taint ? `has the taint ${formatTaint(taint)}` : 'is not ready';
	}

	const {room = 1} = scope.needs;
	const pods = bystandersOn(stage, node);
	const [short] = smallNeeds.find(([resource, amount]) => freeOn(node, pods, resource) < amount * room) ?? [];
	return short && `has no room for ${counted(room, 'small pod')} (${short})`;
}

function checkScope(stage: RunState, scope: Scope): void {
	const {cluster, bindings} = stage;
	const {nodes = 0, zones = 0} = scope.needs;
	const judged = cluster.state.nodes().map((node) => ({node, flaw: unfitness(stage, scope, node)}));
	const fit = judged.filter(({flaw}) => !flaw).map(({node}) => node);
	if (fit.length < nodes) {
		const flaws = judged.flatMap(({node, flaw}) => (flaw ? `${node.name} ${flaw}` : []));
		throw new UnmetNeedError(
			`${scope.name} needs ${counted(nodes, 'schedulable node')}, and ${cluster.identity.name} has ${fit.length}${flaws.length > 0 ? `: ${listed(flaws)}` : ''}.`,
			tryElsewhere,
		);
	}

	const key = String(bindings.get(scope, 'zoneKey'));
	const found = unique(fit.flatMap(({labels}) => labelOf(labels, key) ?? [])).length;
	if (found < zones) {
		throw new UnmetNeedError(
			`${scope.name} needs ${counted(zones, 'zone')}, and the schedulable nodes span ${found} by ${key}.`,
			'Name another label with --set zoneKey=KEY, or run it with --demo.',
		);
	}
}

/** Throws unless the cluster is one that the scenario, and all that it includes, can run on. */
export function checkNeeds(stage: RunState): void {
	const {identity, state} = stage.cluster;
	const {root, scopes, steps} = stage.script.outline;
	const unseen = stage.script.isFollowing ? undefined : state.gaps.get('Pod');
	if (state.gaps.has('Node') || unseen !== undefined) {
		throw new AccessError(
			`A scenario has to see every node and pod to spare bystanders: ${state.gaps.get('Node') ?? unseen}`,
			'Use an account that may list them in all namespaces, or run it with --demo.',
		);
	}

	const stopsMachines = steps.some(({written = {}}) => 'outage' in written || 'recover' in written);
	if (identity.mode !== 'simulated' && (stopsMachines || scopes.some(({needs}) => needs.simulated))) {
		throw new UnmetNeedError(
			`${root.name} runs only on a simulated cluster, and ${identity.name} is not one.`,
			'Run it on a copy with --twin, or with --demo.',
		);
	}

	for (const scope of scopes) {
		checkScope(stage, scope);
	}
}
