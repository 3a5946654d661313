import {ApiError} from '../../base/errors.ts';
import {isWorkloadKind, knownKind} from '../../api/kinds.ts';
import type {Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {ownerIdOf, controllerOf} from '../../state/workloads.ts';
import {watch, type Controller} from '../controller.ts';
import type {World} from '../world.ts';
import {leaverOf} from './changes.ts';
import {specAfter} from './inheritance.ts';
import {submitPod} from './creation.ts';
import {generateName, type Draft} from './new-pods.ts';
import {forgetPredecessor, predecessorsOf} from './predecessors.ts';
import {noteOrigin} from './returns.ts';

/** Such a pod has an identity: it comes back under its name, once the old one is gone. */
const isSingular = ({owner, name}: Pod) =>
	['Node', 'StatefulSet', 'DaemonSet'].includes(owner?.kind ?? '') || /-\d{1,3}$/.test(name);

function draftAfter(world: World, pod: Pod): Draft {
	if (isSingular(pod)) {
		return {...pod, node: pod.owner?.kind === 'Node' ? pod.node : undefined};
	}

	const unpinned = {...pod.spec, nodeSelector: undefined, affinity: undefined};
	const name = generateName(world, pod.namespace, pod.owner?.name ?? pod.name);
	return {...pod, name, node: undefined, spec: specAfter(unpinned, pod, true)};
}

function noteDoubt(world: World, {owner, workload}: Pod): void {
	if (owner && owner.kind !== 'Node') {
		const code = isWorkloadKind(knownKind(owner) ?? '') ? 'unread-owner-assumed' : 'custom-owner-assumed';
		world.doubt({text: message(code, owner.kind, owner.name, workload), workload});
	}
}

function replace(world: World, ownerId: string): void {
	for (const {pod, ailment} of predecessorsOf(world, ownerId)) {
		noteDoubt(world, pod);
		if (!(isSingular(pod) && world.state.get('Pod', pod.key))) {
			forgetPredecessor(world, pod);
			try {
				const draft = draftAfter(world, pod);
				submitPod(world, draft, ailment, world.state.podsOf(pod.workload).length);
				noteOrigin(world, draft, pod);
			} catch (error) {
				// What such a controller does about a refusal is as unknown as the rest.
				if (!(error instanceof ApiError)) {
					throw error;
				}
			}
		}
	}
}

/**
Stands in for the controllers that the state lacks or the model does not know, and for the kubelet that restores a
mirror pod. It makes a copy of each pod that leaves, which shows whether one would fit.
*/
export const unknownOwnerController: Controller = {
	watches: [
		watch(['Pod'], (world, before, after) => {
			const pod = after ? leaverOf(before, after) : before;
			if (pod?.owner && !controllerOf(world.state, pod)) {
				world.enqueue(replace, ownerIdOf(pod));
			}
		}),
	],
};
