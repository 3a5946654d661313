// A machine that holds one of its host's devices cannot be copied to another host.
import type {Pod} from '../../../api/records.ts';
import {requestsOf} from '../../../api/requests.ts';
import {message} from '../../../base/message.ts';
import type {PodSet} from '../../../state/operated.ts';
import type {World} from '../../world.ts';

/** What every machine asks for, and network cards, which are unplugged for the move. */
const movable = /^devices\.kubevirt\.io\/(?:kvm|tun|vhost-)|\.network\.kubevirt\.io\/|sriov/i;

/** The pod shows only a resource's name, and not how the machine uses it. */
export function doubtDevices(world: World, {operator}: PodSet, {spec, workload}: Pod): void {
	const device = Object.keys(requestsOf(spec)).find((name) => name.includes('/') && !movable.test(name));
	if (device !== undefined) {
		world.doubt({text: message('operator-device-unseen', operator.name, workload, device), workload});
	}
}
