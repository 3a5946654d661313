import {keyOf, type Reference} from '../api/kinds.ts';
import type {ClusterEvent} from '../cluster/cluster.ts';
import {ControllerMemory, type Controller, type World} from './world.ts';

const mostEvents = 12;
const log = new ControllerMemory<readonly ClusterEvent[]>();
const logKeyOf = (subject: Reference) => `${subject.kind} ${keyOf(subject)}`;

export const eventsOf = (world: World, subject: Reference): readonly ClusterEvent[] =>
	log.in(world).get(logKeyOf(subject)) ?? [];

const recorder = (type: string) => (world: World, subject: Reference, reason: string, message: string) => {
	if (world.isUnwatched) {
		return;
	}

	const earlier = eventsOf(world, subject).filter((event) => event.reason !== reason || event.message !== message);
	log.in(world).write(logKeyOf(subject), [...earlier.slice(1 - mostEvents), {at: world.now, type, reason, message}]);
};

export const inform = recorder('Normal');
export const warn = recorder('Warning');

/** Events go with their object, so that a long session does not pile them up. */
export const eventExpiry: Controller = {
	onAnyKind(world, before, after) {
		if (before && !after && !world.isUnwatched) {
			log.in(world).write(logKeyOf(before), undefined);
		}
	},
};
