import type {PodSpec, Toleration} from '../../api/objects.ts';
import {memoize} from '../../base/memo.ts';
import {isActive, isFinished, isTerminating} from '../../api/pods.ts';
import type {Node, Pod, Workload} from '../../api/records.ts';
import {cordonTaint} from '../../api/taints.ts';
import {letsIn} from '../../placement/filters/taints.ts';
import {controllerOf, homeOf, resolveCount} from '../../state/workloads.ts';
import {fitsNodeAffinity} from '../../placement/node-selector.ts';
import {notReadyKey, unreachableKey} from '../admission/pod.ts';
import {deletePod} from '../api/removal.ts';
import {watch, type Controller, type World} from '../world.ts';
import {recountedPodOf, watchSpec} from './changes.ts';
import {createPod} from './creation.ts';
import {isAvailable, isOwnedBy, podsOwnedBy} from './ownership.ts';
import {retirePod} from './predecessors.ts';
import {isCurrent, noteRevision, revisionOf} from './revisions.ts';

type DaemonSet = Workload<'DaemonSet'>;

const tolerate = (effect: string, keys: string[]) => keys.map((key) => ({key, operator: 'Exists', effect}));

/** A daemon's own tolerations, and those that its controller gives it. */
const tolerationsOf = memoize(({tolerations = [], hostNetwork}: PodSpec): readonly Toleration[] => {
	const conditions = [
		'disk-pressure',
		'memory-pressure',
		'pid-pressure',
		...(hostNetwork ? ['network-unavailable'] : []),
	];
	const added = [
		...tolerate('NoExecute', [notReadyKey, unreachableKey]),
		...tolerate('NoSchedule', [...conditions.map((name) => `node.kubernetes.io/${name}`), cordonTaint.key]),
	];
	const isReplaced = (own: Toleration) => added.some(({key, effect}) => own.key === key && own.effect === effect);
	return [...tolerations.filter((own) => !isReplaced(own)), ...added];
});

function belongsOn({spec: {template}}: DaemonSet, node: Node): boolean {
	return (template.spec.nodeName ?? node.name) === node.name && fitsNodeAffinity(template.spec, node);
}

function shouldRun(set: DaemonSet, node: Node | undefined): boolean {
	return node !== undefined && letsIn(node.taints, tolerationsOf(set.spec.template.spec)) && belongsOn(set, node);
}

function pinnedTo(node: string, spec: PodSpec): PodSpec {
	const nodeSelectorTerms = [{matchFields: [{key: 'metadata.name', operator: 'In', values: [node]}]}];
	const nodeAffinity = {
		...spec.affinity?.nodeAffinity,
		requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms},
	};
	return {...spec, tolerations: tolerationsOf(spec), affinity: {...spec.affinity, nodeAffinity}};
}

/** Evicting for a NoExecute taint is left to the controller that states the cause. */
function placeOn(world: World, set: DaemonSet, name: string): void {
	const {state} = world;
	const node = state.get('Node', name);
	const pods = [...state.podsOn(name), ...state.unscheduledPods()].filter(
		(pod) => isOwnedBy(pod, set) && homeOf(pod) === name,
	);
	if (pods.length === 0 && shouldRun(set, node)) {
		createPod(
			world,
			set,
			{task: sync, key: set.key},
			{adjust: (spec) => pinnedTo(name, spec), replaces: (pod) => homeOf(pod) === name},
		);
	}

	for (const pod of pods.filter((pod) => !isTerminating(pod))) {
		if (node ? !belongsOn(set, node) : pod.node === undefined) {
			retirePod(world, pod);
		} else if (isFinished(pod)) {
			deletePod(world, pod);
		}
	}
}

function liveSet(world: World, key: string): DaemonSet | undefined {
	const set = world.state.get('DaemonSet', key);
	return set?.deletesAt === undefined ? set : undefined;
}

/** The key is the set's and the node's name, with a space between. */
function syncNode(world: World, pair: string): void {
	const [key = '', node = ''] = pair.split(' ');
	const set = liveSet(world, key);
	if (set) {
		placeOn(world, set, node);
	}
}

function recount(world: World, key: string): void {
	const set = liveSet(world, key);
	if (!set) {
		return;
	}

	const desiredNumberScheduled = world.state.nodes().filter((node) => shouldRun(set, node)).length;
	if (
		set.status.desiredNumberScheduled !== desiredNumberScheduled ||
		set.status.observedGeneration !== set.generation
	) {
		world.put(set, {status: {...set.status, desiredNumberScheduled, observedGeneration: set.generation}});
	}
}

function roll(world: World, key: string): void {
	const set = liveSet(world, key);
	if (!set || set.spec.updateStrategy?.type === 'OnDelete') {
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
}

function sync(world: World, key: string): void {
	recount(world, key);
	const set = liveSet(world, key);
	if (set) {
		for (const node of world.state.nodes()) {
			placeOn(world, set, node.name);
		}

		world.enqueue(roll, key);
	}
}

function noticeNode(world: World, old: Node | undefined, node: Node | undefined): void {
	if (old?.labels === node?.labels && old?.taints === node?.taints) {
		return;
	}

	for (const set of world.state.all('DaemonSet')) {
		const hasTurned = shouldRun(set, old) !== shouldRun(set, node);
		if (hasTurned) {
			world.enqueue(recount, set.key);
		}

		if (hasTurned || (old && node && belongsOn(set, old) !== belongsOn(set, node))) {
			world.enqueue(syncNode, `${set.key} ${(node ?? old)?.name}`);
		}
	}
}

function noticePod(world: World, before: Pod | undefined, after: Pod | undefined): void {
	const pod = recountedPodOf(before, after);
	const set = pod?.owner?.kind === 'DaemonSet' ? controllerOf(world.state, pod) : undefined;
	if (!pod || !set) {
		return;
	}

	if (!after || isFinished(pod)) {
		world.enqueue(syncNode, `${set.key} ${homeOf(pod)}`);
	}

	if (revisionOf(world, set) !== undefined) {
		world.enqueue(roll, set.key);
	}
}

export const daemonSetController: Controller = {
	watches: [
		watch(['Pod'], noticePod),
		watch(['Node'], noticeNode),
		watchSpec(['DaemonSet'], (world, after, before) => {
			noteRevision(world, before, after);
			world.enqueue(sync, after.key);
		}),
	],
	resume(world, {replicas}) {
		for (const set of world.state.gaps.has('Pod') ? [] : world.state.all('DaemonSet')) {
			if ((replicas.get(set.uid) ?? 0) < (set.status.desiredNumberScheduled ?? 0)) {
				world.enqueue(sync, set.key);
			}
		}
	},
};
