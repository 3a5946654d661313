// The attach-detach controller. Attachments are derived from the pods, as it derives those that it wants.
import {isNodeReady} from '../../api/nodes.ts';
import {isActive, isFinished} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {message, type Message} from '../../base/message.ts';
import {attachesOnce, mountsOf} from '../../placement/claims.ts';
import {Sieve} from '../../placement/filters/index.ts';
import {Subject} from '../../placement/subject.ts';
import {ControllerMemory, hindrances, taskFor, type Controller, type World} from '../world.ts';
import {missingDriverOf, newcomers, newDrivers} from './drivers.ts';
import {isDead} from './health.ts';
import {adopt} from './kubelet.ts';
import {claimEphemeralVolumes, provision} from './provisioning.ts';

/** How long the controller waits for a dead node to unmount a volume that no pod there wants any more. */
const forcedDetachDelay = 6 * 60_000;

type Attachment = {
	readonly node: string;
	/** The placed pods that want the volume, there or elsewhere. */
	readonly users: readonly Pod[];
	/** It was seen in use on several nodes, so its driver allows that. */
	readonly isShared?: boolean;
};

/** By claim, for volumes that attach to one node at a time. */
const attachments = new ControllerMemory<Attachment>();

/** The claims that a dead node holds for no pod. */
const stranded = new ControllerMemory<true>();

const hasVolumes = ({spec}: Pod) => (spec.volumes ?? spec.csiDrivers) !== undefined;

const usesVolumes = (pod: Pod | undefined): pod is Pod =>
	pod?.node !== undefined && hasVolumes(pod) && !isFinished(pod);

const singleClaimsOf = ({state}: World, pod: Pod) =>
	mountsOf(state, pod).flatMap(({key, volume}) => (attachesOnce(state, volume) ? key : []));

function attach(world: World, pod: Pod): void {
	for (const claim of singleClaimsOf(world, pod)) {
		const {users = [], ...known} = attachments.in(world).get(claim) ?? {node: pod.node!};
		const isShared = pod.isReady && users.some((user) => user.isReady && user.node !== pod.node);
		attachments.in(world).write(claim, {...known, ...(isShared && {isShared}), users: [...users, pod]});
		if (pod.node === known.node && users.length > 0 && pod.phase === 'Pending') {
			world.enqueue(doubtLuck, pod.key);
		}
	}
}

/** The scheduler knows nothing of attachments, so a pod that joins its volume's other users may as well not have. */
const doubtLuck = taskFor('Pod', (world, pod) => {
	const subject = new Subject(world.state, pod, world.options.version);
	const sieve = new Sieve(subject);
	if (sieve.sites.some((site) => site.node.name !== pod.node && sieve.verdict(site).length === 0)) {
		const {workload} = pod;
		world.doubt({text: message('attach-by-luck', workload, singleClaimsOf(world, pod)), workload, isChance: true});
	}
});

function detach(world: World, claim: string): void {
	const attachment = attachments.in(world).get(claim);
	stranded.in(world).write(claim, undefined);
	if (!attachment || attachment.users.some(({node}) => node === attachment.node)) {
		return;
	}

	const node = attachment.users[0]?.node;
	attachments.in(world).write(claim, node === undefined ? undefined : {...attachment, node});
	for (const {key} of attachment.users) {
		const pod = world.state.get('Pod', key);
		if (pod?.phase === 'Pending' && pod.node === node && isActive(pod)) {
			adopt(world, pod);
		}
	}
}

/** Detaches once the node has unmounted the volume, is declared out of service, or has been waited for. */
function detachWhenSafe(world: World, claim: string): void {
	const {node: name, users = []} = attachments.in(world).get(claim) ?? {};
	const node = world.state.get('Node', name ?? '');
	const isFenced = node?.taints.some(({key}) => key === 'node.kubernetes.io/out-of-service') && !isNodeReady(node);
	if (isFenced === true || !isDead(world, name) || users.some((user) => user.node === name)) {
		world.cancelTimer(detach, claim);
		detach(world, claim);
	} else if (!stranded.in(world).write(claim, true)) {
		world.setTimer(detach, claim, world.now + forcedDetachDelay);
	}
}

function letGo(world: World, pod: Pod): void {
	for (const {key} of mountsOf(world.state, pod)) {
		const attachment = attachments.in(world).get(key);
		if (attachment) {
			attachments.in(world).write(key, {...attachment, users: attachment.users.filter(({uid}) => uid !== pod.uid)});
			detachWhenSafe(world, key);
		}
	}
}

/** Why a placed pod's volumes cannot come to its node. */
function obstacleTo(world: World, pod: Pod): Message | undefined {
	if (!usesVolumes(pod) || pod.phase !== 'Pending' || !isActive(pod)) {
		return undefined;
	}

	const own = pod.node ?? '';
	const missing = missingDriverOf(world, pod, own);
	if (missing) {
		return message('driver-missing', own, missing.driver, missing.volume);
	}

	for (const {key} of mountsOf(world.state, pod)) {
		const {node = own, users = [], isShared} = attachments.in(world).get(key) ?? {};
		if (node !== own && !isShared) {
			const holders = users.filter((user) => user.node === node).map((user) => user.key);
			return isDead(world, node)
				? message('attached-to-dead', key, node, own)
				: message('attached-elsewhere', key, node, holders, own);
		}
	}

	return undefined;
}

function reviewHindrance(world: World, workload: string): void {
	const noted = hindrances.in(world).get(workload);
	const held = world.state.podsOf(workload).find((pod) => pod.waitingReason && obstacleTo(world, pod));
	const text = held && obstacleTo(world, held);
	if (noted ? noted.cause === 'volume-attachment' : text) {
		hindrances.in(world).write(workload, text && {cause: 'volume-attachment', text});
	}
}

export const attachmentController: Controller = {
	onPod(world, before, after) {
		const pod = after ?? before;
		if (!pod || !hasVolumes(pod)) {
			return;
		}

		if (!before && !pod.node && pod.spec.ephemeralClaims) {
			world.enqueue(claimEphemeralVolumes, pod.key);
		}

		const [did, does] = [usesVolumes(before), usesVolumes(after)];
		if (does && !did) {
			attach(world, pod);
		} else if (did && !does) {
			letGo(world, pod);
		}

		if (before?.waitingReason ?? after?.waitingReason ?? hindrances.in(world).get(pod.workload)) {
			world.enqueue(reviewHindrance, pod.workload);
		}

		if (does && !did && mountsOf(world.state, pod).some(({claim}) => claim && !claim.spec.volumeName)) {
			world.enqueue(provisionAndAttach, pod.key);
		}
	},
	onAnyKind(world, before, after) {
		if (after?.kind === 'CSIDriver' && !before) {
			newDrivers.in(world).write(after.name, true);
		}
	},
	onNode(world, before, after) {
		if (after && !before) {
			newcomers.in(world).write(after.name, true);
		}

		for (const claim of stranded.in(world).size > 0 ? stranded.in(world).keys() : []) {
			world.enqueue(detachWhenSafe, claim);
		}
	},
	holdsStart: (world, pod) => obstacleTo(world, pod) && 'ContainerCreating',
	resume(world) {
		attachments.clear(world);
		const pods =
			world.state.count('PersistentVolume') > 0 ? world.state.all('Pod').filter((pod) => usesVolumes(pod)) : [];
		// A pod that has started shows where the volume is.
		for (const pod of pods.toSorted((a, b) => Number(a.phase === 'Pending') - Number(b.phase === 'Pending'))) {
			attach(world, pod);
		}
	},
};

const provisionAndAttach = taskFor('Pod', (world, pod) => {
	for (const claim of provision(world, pod).filter((key) => singleClaimsOf(world, pod).includes(key))) {
		attachments.in(world).write(claim, {node: pod.node!, users: [pod]});
	}
});
