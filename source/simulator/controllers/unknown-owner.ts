import {isWorkloadKind, knownKind} from '../../api/kinds.ts';
import {traitsOf, type OwnerTraits} from '../../api/owners.ts';
import {isDaemon} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {unique} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import {controllerOf, ownerIdOf} from '../../state/workloads.ts';
import {ControllerMemory, type Controller, type World} from '../world.ts';
import {leaverOf} from './changes.ts';
import {specAfter} from './inheritance.ts';
import {generateName, submitPod, type NewPod} from './new-pods.ts';
import {awaitsOperator} from './operators/presence.ts';
import {forgetPredecessor, noteOrigin, predecessorsOf} from './predecessors.ts';

/** For want of a row, an owner is taken to bring a numbered pod or an agent back under its name, and others at once. */
function assumedOf(traits: OwnerTraits, pod: Pod): OwnerTraits {
	if (traits.replaces !== 'unknown') {
		return traits;
	}

	return isDaemon(pod) || /-\d{1,3}$/.test(pod.name) ? {replaces: 'once-gone', keeps: 'name'} : {replaces: 'at-once'};
}

function successorOf(world: World, pod: Pod, {keeps, operator}: OwnerTraits): NewPod {
	if (keeps) {
		// A per-node agent's spec names its node.
		return {...pod, node: keeps === 'both' || (operator && keeps === 'node') ? pod.node : undefined};
	}

	const template = operator ? pod.spec : {...pod.spec, nodeSelector: undefined, affinity: undefined};
	const name = generateName(world, pod.namespace, pod.owner?.name ?? pod.name);
	return {...pod, name, node: undefined, spec: specAfter(template, pod, true)};
}

function noteDoubt(world: World, {owner, workload}: Pod, {replaces}: OwnerTraits): void {
	const isUnread = owner && isWorkloadKind(knownKind(owner) ?? '');
	if (owner && (isUnread || replaces === 'unknown')) {
		const code = isUnread ? 'unread-owner-assumed' : 'custom-owner-assumed';
		world.doubt({text: message(code, owner.kind, owner.name, workload), workload});
	}
}

/** By node: the owners whose agent comes back once it is in service again. */
const absentAgents = new ControllerMemory<readonly string[]>();

const isInService = (node: Node | undefined) => node?.ready === 'True' && !node.isCordoned;

/** Whether an operator holds this pod's replacement back for now. */
function isPutOff(world: World, pod: Pod, {operator, keeps}: OwnerTraits): boolean {
	const [key, node] = [ownerIdOf(pod), pod.node ?? ''];
	if (operator && keeps === 'node' && !isInService(world.state.get('Node', node))) {
		absentAgents.in(world).write(node, unique([...(absentAgents.in(world).get(node) ?? []), key]));
		return true;
	}

	return operator !== undefined && awaitsOperator(world, operator, {task: replace, key, workload: pod.workload});
}

function replace(world: World, ownerId: string): void {
	for (const {pod, ailment} of predecessorsOf(world, ownerId)) {
		const known = traitsOf(pod.owner, world.options.settings.owners);
		const traits = assumedOf(known, pod);
		noteDoubt(world, pod, known);
		const awaitsOld = traits.replaces === 'once-gone' || traits.keeps !== undefined;
		if (traits.replaces === 'never' || (awaitsOld && world.state.get('Pod', pod.key)) || isPutOff(world, pod, traits)) {
			continue;
		}

		forgetPredecessor(world, pod);
		const successor = successorOf(world, pod, traits);
		// What such a controller does about a refusal is as unknown as the rest.
		if (submitPod(world, successor, ailment, world.state.podsOf(pod.workload).length) === undefined) {
			noteOrigin(world, successor, pod);
		}
	}
}

/**
Stands in for the owners that have no controller here or that the state lacks, and for the kubelet that restores a
mirror pod. It copies each pod that leaves, as the owner's row says.
*/
export const unknownOwnerController: Controller = {
	onNode(world, _before, node) {
		for (const ownerId of (node && isInService(node) ? absentAgents.in(world).get(node.name) : undefined) ?? []) {
			world.enqueue(replace, ownerId);
		}
	},
	onPod(world, before, after) {
		const pod = after ? leaverOf(before, after) : before;
		if (pod?.owner && !controllerOf(world.state, pod)) {
			world.enqueue(replace, ownerIdOf(pod));
		}
	},
};
