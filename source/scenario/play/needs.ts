import {uniq} from 'es-toolkit';
import {AccessError} from '../../base/errors.ts';
import {isSchedulable} from '../../api/nodes.ts';
import {isFinished} from '../../api/pods.ts';
import {parseResources} from '../../api/quantity.ts';
import type {Node, Pod} from '../../api/records.ts';
import {requestedBy} from '../../api/requests.ts';
import {labelOf} from '../../api/selector.ts';
import {formatTaint} from '../../api/taints.ts';
import {UnmetNeedError} from '../errors.ts';
import {smallPod} from '../manifests/shorthand.ts';
import type {Scope} from '../scope.ts';
import {message, type Message} from '../../base/message.ts';
import type {RunState} from './run-state.ts';

const smallNeeds = Object.entries({...parseResources(smallPod), pods: 1});

export const bystandersOn = ({cluster, script}: RunState, node: Node): Pod[] =>
	cluster.state.podsOn(node.name).filter((pod) => pod.namespace !== script.namespace && !isFinished(pod));

export const freeOn = (node: Node, pods: readonly Pod[], resource: string): number =>
	(node.allocatable[resource] ?? 0) - (requestedBy(pods)[resource] ?? 0);

/** Why a scenario's pods cannot count on a node; undefined if they can. */
export function unfitness(runState: RunState, scope: Scope, node: Node): Message | undefined {
	if (!isSchedulable(node)) {
		const taint = node.taints.find(({effect}) => effect !== 'PreferNoSchedule');
		const flaw = taint ? message('unfit-tainted', node.name, formatTaint(taint)) : message('unfit-unready', node.name);
		return node.isCordoned ? message('unfit-cordoned', node.name) : flaw;
	}

	const {room = 1} = scope.needs;
	const pods = bystandersOn(runState, node);
	const [short] = smallNeeds.find(([resource, amount]) => freeOn(node, pods, resource) < amount * room) ?? [];
	return short === undefined ? undefined : message('unfit-full', node.name, room, short);
}

function checkScope(runState: RunState, scope: Scope): void {
	const {cluster, bindings} = runState;
	const {nodes = 0, zones = 0} = scope.needs;
	const judged = cluster.state.nodes().map((node) => ({node, flaw: unfitness(runState, scope, node)}));
	const fit = judged.filter(({flaw}) => !flaw).map(({node}) => node);
	if (fit.length < nodes) {
		const flaws = judged.flatMap(({flaw}) => flaw ?? []);
		const counts = {needed: nodes, found: fit.length};
		throw new UnmetNeedError(message('need-nodes', scope.name, cluster.identity.name, counts, flaws));
	}

	const key = String(bindings.get(scope, 'zoneKey'));
	const found = uniq(fit.flatMap(({labels}) => labelOf(labels, key) ?? [])).length;
	if (found < zones) {
		throw new UnmetNeedError(message('need-zones', scope.name, zones, found, key));
	}
}

/** Throws unless the cluster is one that the scenario, and all that it includes, can run on. */
export function checkNeeds(runState: RunState): void {
	const {identity, state} = runState.cluster;
	const {root, scopes, steps} = runState.script.outline;
	const gap = state.gaps.get('Node') ?? (runState.script.isFollowing ? undefined : state.gaps.get('Pod'));
	if (gap !== undefined) {
		throw new AccessError(message('need-whole-view', gap));
	}

	const stopsMachines = steps.some(({written = {}}) => 'outage' in written || 'recover' in written);
	if (identity.mode !== 'simulated' && (stopsMachines || scopes.some(({needs}) => needs.simulated))) {
		throw new UnmetNeedError(message('need-simulated', root.name, identity.name));
	}

	for (const scope of scopes) {
		checkScope(runState, scope);
	}
}
