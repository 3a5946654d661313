import {isNodeReady, legacyZoneLabel, zoneLabel} from '../../api/nodes.ts';
import type {Taint} from '../../api/objects.ts';
import type {Node} from '../../api/records.ts';
import {cordonTaint} from '../../api/taints.ts';
import {groupBy} from '../../base/collections.ts';
import {intern} from '../../base/intern.ts';
import {memoizePair} from '../../base/memo.ts';
import type {NodeOrder} from '../../state/node-order.ts';
import {notReadyKey, unreachableKey} from '../admission/pod.ts';
import {existing} from '../api/statuses.ts';
import {inform} from '../events.ts';
import {ControllerMemory, taskFor, type Controller, type World} from '../world.ts';
import {deadNodes, isDead} from './health.ts';
import {adopt} from './kubelet.ts';

const largeZone = 50;

/** By zone: when a node there was last given its NoExecute taint. */
const lastTainted = new ControllerMemory<number>();

const failureKeyOf = (node: Node) => (node.ready === 'False' ? notReadyKey : unreachableKey);
const isFailureTaint = ({key}: Taint) => key === notReadyKey || key === unreachableKey;
const isEvicting = (taint: Taint) => isFailureTaint(taint) && taint.effect === 'NoExecute';

/** A zone, with where its failed nodes stand in the list. */
type Zone = {readonly name: string; readonly size: number; readonly down: readonly number[]};

const zonesIn = memoizePair((order: NodeOrder, readiness: readonly boolean[]): Zone[] => {
	// As in Kubernetes' own `GetZoneKey`, the legacy labels come first here.
	const columnOf = (legacy: string, key: string) =>
		order.column(key).map((value, place) => order.column(legacy)[place] ?? value);
	const regions = columnOf('failure-domain.beta.kubernetes.io/region', 'topology.kubernetes.io/region');
	const zones = columnOf(legacyZoneLabel, zoneLabel);
	const members = [...groupBy(zones.keys(), (place) => `${regions[place]}/${zones[place]}`)];
	const isDown = (place: number) => !readiness[place];
	return members.map(([name, places]) => ({name, size: places.length, down: places.filter(isDown)}));
});

function setTaints(world: World, node: Node, taints: readonly Taint[]): void {
	if (taints.length !== node.taints.length || taints.some((taint, index) => taint !== node.taints[index])) {
		world.put(node, {taints: intern(taints)});
	}
}

const isMirrored = (taint: Taint) => isFailureTaint(taint) || taint.key === cordonTaint.key;

/** Keeps the taints that mirror a cordon and a failure. */
const syncTaints = taskFor('Node', (world, node) => {
	const wanted = [...(node.isCordoned ? [cordonTaint.key] : []), ...(isNodeReady(node) ? [] : [failureKeyOf(node)])];
	const kept = node.taints.filter((taint) => wanted.includes(taint.key) || !isMirrored(taint));
	const added = wanted
		.filter((key) => !kept.some((taint) => taint.key === key && taint.effect === 'NoSchedule'))
		.map((key): Taint => ({key, effect: 'NoSchedule', timeAdded: new Date(world.now).toISOString()}));
	setTaints(world, node, [...kept, ...added]);
});

/** A zone that is partly down may be cut off rather than dead, so its evictions slow down or stop. */
function intervalFor({timings}: World, {size, down}: Zone): number {
	const isPartlyDown = down.length < size && down.length > 2 && down.length >= size * 0.55;
	if (!isPartlyDown) {
		return timings.taintInterval;
	}

	return size > largeZone ? timings.slowTaintInterval : Infinity;
}

/** Taints the zone's next failed node if its turn has come. Returns when to look again. */
function paceZone(world: World, zone: Zone): number {
	const nodes = world.state.nodes();
	const isSpared = (place: number) => !nodes[place]!.taints.some((taint) => isEvicting(taint));
	const [first, last] = [zone.down.find((place) => isSpared(place)), zone.down.findLast((place) => isSpared(place))];
	const next = nodes[first ?? -1];
	const interval = intervalFor(world, zone);
	if (!next || interval === Infinity) {
		return Infinity;
	}

	const at = (lastTainted.in(world).get(zone.name) ?? -Infinity) + interval;
	if (at > world.now) {
		return at;
	}

	lastTainted.in(world).write(zone.name, world.now);
	const timeAdded = new Date(world.now).toISOString();
	setTaints(world, next, [...next.taints, {key: failureKeyOf(next), effect: 'NoExecute', timeAdded}]);
	return first === last ? Infinity : world.now + interval;
}

function paceEvictions(world: World): void {
	const {state} = world;
	// With every node down, the fault is more likely the control plane's.
	if (!state.nodeReadiness().includes(true)) {
		for (const node of state.nodes()) {
			const others = node.taints.filter((taint) => !isEvicting(taint));
			setTaints(world, node, others);
		}

		return;
	}

	const zones = state.nodeReadiness().includes(false) ? zonesIn(state.nodeOrder(), state.nodeReadiness()) : [];
	const times = zones.map((zone) => paceZone(world, zone));
	if (Math.min(...times) !== Infinity) {
		world.setTimer(paceEvictions, '', Math.min(...times));
	}
}

function markPodsUnready(world: World, name: string): void {
	for (const pod of world.state.podsOn(name).filter((pod) => pod.isReady)) {
		world.put(pod, {isReady: false, readinessChangedAt: world.now});
	}
}

const declareUnreachable = taskFor('Node', (world, node) => {
	world.put(node, {ready: 'Unknown'});
	inform(world, node, 'NodeNotReady', `Node ${node.name} status is now: NodeNotReady`);
	markPodsUnready(world, node.name);
});

/** A machine that stops is noticed only when its heartbeats are overdue. One that starts restarts its pods. */
export function setPower(world: World, name: string, isOn: boolean): void {
	const node = existing(world, {kind: 'Node', name});
	if (isOn !== isDead(world, name)) {
		return;
	}

	deadNodes.in(world).write(name, isOn ? undefined : true);
	if (!isOn) {
		world.setTimer(declareUnreachable, name, world.now + world.timings.nodeGrace);
		return;
	}

	world.cancelTimer(declareUnreachable, name);
	world.put(node, {ready: 'True', bootId: world.newUid()});
	inform(world, node, 'NodeReady', `Node ${name} status is now: NodeReady`);
	markPodsUnready(world, name);
	for (const pod of world.state.podsOn(name)) {
		adopt(world, pod);
	}
}

function noticeNode(world: World, old: Node | undefined, node: Node | undefined): void {
	const name = (node ?? old)?.name ?? '';
	if (!old || !node) {
		deadNodes.in(world).write(name, node && isNodeReady(node) ? undefined : true);
	}

	world.enqueue(syncTaints, name);
	if (old?.ready !== node?.ready && (old ?? node?.ready !== 'True')) {
		world.enqueue(paceEvictions, '');
	}
}

export const nodeLifecycleController: Controller = {
	onNode: noticeNode,
	resume(world) {
		for (const node of world.state.all('Node')) {
			if (!isNodeReady(node)) {
				noticeNode(world, undefined, node);
			} else if (node.taints.some((taint) => isMirrored(taint))) {
				// These are lifted a moment after an uncordon or a recovery, and the copy may have been made in between.
				world.enqueue(syncTaints, node.name);
			}
		}
	},
};
