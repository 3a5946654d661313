import {idOf} from '../../api/kinds.ts';
import type {PodSpec, Toleration} from '../../api/objects.ts';
import {isActive, isFinished, isTerminating} from '../../api/pods.ts';
import type {Node, Workload} from '../../api/records.ts';
import {cordonTaint} from '../../api/taints.ts';
import {memoize} from '../../base/memo.ts';
import {fitsNodeAffinity, letsIn} from '../../placement/node-selector.ts';
import {controllerOf, homeOf, ownerIdOf, resolveCount} from '../../state/workloads.ts';
import {notReadyKey, unreachableKey} from '../admission/pod.ts';
import {deletePod} from '../api/removal.ts';
import {ControllerMemory, type Controller, type World} from '../world.ts';
import {recountedPodOf} from './changes.ts';
import {createPod} from './new-pods.ts';
import {retirePod} from './predecessors.ts';
import {reportStatus} from './refusals.ts';
import {isAvailable, isCurrent, isOwnedBy, podsOwnedBy, revisionOf, syncFor, syncOnNewSpec} from './workloads.ts';

type DaemonSet = Workload<'DaemonSet'>;

const tolerate = (effect: string, keys: string[]) => keys.map((key) => ({key, operator: 'Exists', effect}));

/** A daemon's own tolerations, and those that its controller gives it. */
const tolerationsOf = memoize(({tolerations = [], hostNetwork}: PodSpec): readonly Toleration[] => {
	const pressures = ['disk-pressure', 'memory-pressure', 'pid-pressure'];
	const conditions = hostNetwork ? [...pressures, 'network-unavailable'] : pressures;
	const added = [
		...tolerate('NoExecute', [notReadyKey, unreachableKey]),
		...tolerate('NoSchedule', [...conditions.map((name) => `node.kubernetes.io/${name}`), cordonTaint.key]),
	];
	const isReplaced = (own: Toleration) => added.some(({key, effect}) => own.key === key && own.effect === effect);
	return [...tolerations.filter((own) => !isReplaced(own)), ...added];
});

const belongsOn = ({spec: {template}}: DaemonSet, node: Node) =>
	(template.spec.nodeName ?? node.name) === node.name && fitsNodeAffinity(template.spec, node);

const shouldRun = (set: DaemonSet, node: Node | undefined) =>
	node !== undefined && letsIn(node.taints, tolerationsOf(set.spec.template.spec)) && belongsOn(set, node);

function pinnedTo(node: string, spec: PodSpec): PodSpec {
	const nodeSelectorTerms = [{matchFields: [{key: 'metadata.name', operator: 'In', values: [node]}]}];
	const nodeAffinity = {
		...spec.affinity?.nodeAffinity,
		requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms},
	};
	return {...spec, tolerations: tolerationsOf(spec), affinity: {...spec.affinity, nodeAffinity}};
}

/** Returns why a pod is refused. Evicting for a NoExecute taint is left to the controller that states the cause. */
function placeOn(world: World, set: DaemonSet, name: string): string | undefined {
	const {state} = world;
	const node = state.get('Node', name);
	const pods = [...state.podsOn(name), ...state.unscheduledPods()].filter(
		(pod) => isOwnedBy(pod, set) && homeOf(pod) === name,
	);
	if (pods.length === 0 && shouldRun(set, node)) {
		const adjust = (spec: PodSpec) => pinnedTo(name, spec);
		return createPod(world, set, sync, {adjust, replaces: (pod) => homeOf(pod) === name});
	}

	for (const pod of pods.filter((pod) => !isTerminating(pod))) {
		if (node ? !belongsOn(set, node) : pod.node === undefined) {
			retirePod(world, pod);
		} else if (isFinished(pod)) {
			deletePod(world, pod);
		}
	}

	return undefined;
}

/** The key is the set's id and the node's name, with a space between. */
function syncNode(world: World, pair: string): void {
	const [id = '', node = ''] = pair.split(' ');
	const set = world.state.workload(id) as DaemonSet | undefined;
	if (set && set.deletesAt === undefined) {
		placeOn(world, set, node);
	}
}

/** By a set's id: on how many nodes it should run, once that has been counted for this spec. */
const wanted = new ControllerMemory<number>();

const recount = syncFor((world, set: DaemonSet, id) => {
	const {status, generation} = set;
	const desiredNumberScheduled =
		wanted.in(world).get(id) ?? world.state.nodes().filter((node) => shouldRun(set, node)).length;
	wanted.in(world).write(id, desiredNumberScheduled);
	if (status.desiredNumberScheduled !== desiredNumberScheduled || status.observedGeneration !== generation) {
		world.put(set, {status: {...status, desiredNumberScheduled, observedGeneration: generation}});
	}
});

const roll = syncFor((world, set: DaemonSet) => {
	if (set.spec.updateStrategy?.type === 'OnDelete') {
		return;
	}

	const pods = podsOwnedBy(world, set).filter((pod) => isActive(pod));
	const available = new Set(pods.filter((pod) => isAvailable(world, pod, set, roll)));
	const desired = set.status.desiredNumberScheduled ?? 0;
	const most = resolveCount(set.spec.updateStrategy?.rollingUpdate?.maxUnavailable ?? 1, desired) || 1;
	let room = most - (desired - available.size);
	for (const pod of pods.filter((pod) => !isCurrent(world, set, pod))) {
		if (!available.has(pod) || room-- > 0) {
			retirePod(world, pod);
		}
	}
});

const sync = syncFor((world, set: DaemonSet, id) => {
	recount(world, id);
	const refusals = world.state.nodes().map((node) => placeOn(world, set, node.name));
	reportStatus(world, world.state.get('DaemonSet', set.key) ?? set, refusals.find(Boolean));
	world.enqueue(roll, id);
});

export const daemonSetController: Controller = {
	onPod(world, before, after) {
		const pod = recountedPodOf(before, after);
		const set = pod?.owner?.kind === 'DaemonSet' ? controllerOf(world.state, pod) : undefined;
		if (!pod || !set) {
			return;
		}

		if (!after || isFinished(pod)) {
			world.enqueue(syncNode, `${ownerIdOf(pod)} ${homeOf(pod)}`);
		}

		if (revisionOf(world, set) !== undefined) {
			world.enqueue(roll, ownerIdOf(pod));
		}
	},
	onNode(world, old, node) {
		if (old?.labels === node?.labels && old?.taints === node?.taints) {
			return;
		}

		for (const set of world.state.all('DaemonSet')) {
			const hasTurned = shouldRun(set, old) !== shouldRun(set, node);
			const known = hasTurned ? wanted.in(world).get(idOf(set)) : undefined;
			if (known !== undefined) {
				wanted.in(world).write(idOf(set), known + (shouldRun(set, node) ? 1 : -1));
			}

			if (hasTurned) {
				world.enqueue(recount, idOf(set));
			}

			if (hasTurned || (old && node && belongsOn(set, old) !== belongsOn(set, node))) {
				world.enqueue(syncNode, `${idOf(set)} ${(node ?? old)?.name}`);
			}
		}
	},
	onDaemonSet(world, before, after) {
		if (before && before.spec !== after?.spec) {
			wanted.in(world).write(idOf(before), undefined);
		}

		syncOnNewSpec(sync)(world, before, after);
	},
	resume(world, {replicas}) {
		for (const set of world.state.gaps.has('Pod') ? [] : world.state.all('DaemonSet')) {
			if ((replicas.get(set.uid) ?? 0) < (set.status.desiredNumberScheduled ?? 0)) {
				world.enqueue(sync, idOf(set));
			}
		}
	},
};
