import {isTerminating} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {toleratedSeconds} from '../../api/taints.ts';
import {deletePod} from '../api/removal.ts';
import {inform} from '../events.ts';
import {taskFor, type Controller, type World} from '../world.ts';

const disruption = {reason: 'DeletionByTaintManager', message: 'Taint manager: deleting due to NoExecute taint'};

/** Keeps time moving when pods are bound to a node that evicts them at once. */
const reactionTime = 100;

const evicting = (node: Node | undefined) => node?.taints.filter(({effect}) => effect === 'NoExecute') ?? [];

const evict = taskFor('Pod', (world, pod) => {
	inform(world, pod, 'TaintManagerEviction', `Marking for deletion Pod ${pod.key}`);
	deletePod(world, pod, {disruption});
});

function review(world: World, pod: Pod, node: Node | undefined, since = world.now): void {
	const seconds = node && !isTerminating(pod) ? toleratedSeconds(node.taints, pod.spec.tolerations) : Infinity;
	const isPlanned = world.hasTimer(evict, pod.key);
	if (seconds === Infinity) {
		world.cancelTimer(evict, pod.key);
	} else if (seconds === 0 || !isPlanned) {
		// Another finite toleration does not move a countdown that is running.
		world.setTimer(evict, pod.key, since + Math.max(seconds * 1000, reactionTime));
	}
}

export const taintEvictionController: Controller = {
	onPod(world, old, pod) {
		if (pod?.node && (pod.node !== old?.node || pod.spec !== old.spec || pod.deletesAt !== old.deletesAt)) {
			review(world, pod, world.state.get('Node', pod.node));
		} else if (old && !pod) {
			world.cancelTimer(evict, old.key);
		}
	},
	onNode(world, old, node) {
		const hasChanged = old?.taints !== node?.taints && evicting(old).length + evicting(node).length > 0;
		for (const pod of hasChanged ? world.state.podsOn((node ?? old)?.name ?? '') : []) {
			review(world, pod, node);
		}
	},
	resume(world) {
		for (const node of world.state.all('Node').filter((node) => evicting(node).length > 0)) {
			const addedAt = Math.min(...evicting(node).map(({timeAdded}) => Date.parse(timeAdded ?? '') || world.now));
			for (const pod of world.state.podsOn(node.name)) {
				review(world, pod, node, Math.max(addedAt, pod.startedAt ?? world.now));
			}
		}
	},
};
