import type {Node, Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {isMember, lostPart, membersOf} from '../../state/control-plane.ts';
import type {World} from '../world.ts';
import {ailments, deadNodes, isDead} from './health.ts';
import {setPower} from './node-lifecycle.ts';

/** No controller is left to notice, but what ran there serves no one. */
function showAsDown(world: World, name: string): void {
	const node = world.state.get('Node', name);
	if (node?.ready === 'True') {
		world.put(node, {ready: 'Unknown'});
	}

	for (const pod of world.state.podsOn(name).filter(({isReady}) => isReady)) {
		world.put(pod, {isReady: false, readinessChangedAt: world.now});
	}
}

/** A kubelet starts static pods without the API, so a member counts from the moment its machine runs. */
function reviewQuorum(world: World, hasGained: boolean): void {
	const isRunning = ({name}: Node) => !isDead(world, name);
	const isWell = ({key}: Pod) => !ailments.in(world).get(key);
	const members = membersOf(world.state, isRunning, isWell);
	const lost = lostPart(members);
	if (!lost) {
		world.restart();
	} else if (world.stoppage ?? !hasGained) {
		const down = members.filter(({parts, working}) => parts.includes(lost) && !working.includes(lost));
		const names = down.map(({name}) => name);
		world.stop({cause: 'control-plane', text: message('control-plane-stopped', names, lost)});
	}
}

/** Stops or starts a machine, and with it the control plane if that turns on this one. */
export function switchMachine(world: World, name: string, isOn: boolean): void {
	const wasStopped = world.stoppage !== undefined;
	setPower(world, name, isOn);
	if (isMember(world.state, world.state.get('Node', name)!)) {
		reviewQuorum(world, isOn);
	}

	if (world.stoppage && !isOn) {
		for (const dead of wasStopped ? [name] : deadNodes.in(world).keys()) {
			showAsDown(world, dead);
		}
	}
}
