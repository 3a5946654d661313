import {kindNames} from '../../api/kinds.ts';
import {deleteRecord, release} from '../api/removal.ts';
import {watch, type Controller, type World} from '../world.ts';
import {retirePod} from './predecessors.ts';

const contentsOf = ({state}: World, name: string) => kindNames.flatMap((kind) => state.inNamespace(kind, name));

function finish(world: World, name: string): void {
	const namespace = world.state.get('Namespace', name);
	if (namespace?.deletesAt !== undefined && !world.hasTimer(empty, name) && contentsOf(world, name).length === 0) {
		release(world, namespace);
	}
}

function empty(world: World, name: string): void {
	for (const record of contentsOf(world, name)) {
		if (record.kind === 'Pod') {
			retirePod(world, record);
		} else {
			deleteRecord(world, record);
		}
	}

	world.enqueue(finish, name);
}

export const namespaceController: Controller = {
	watches: [
		watch(['Namespace'], (world, before, after) => {
			if (after && after.deletesAt !== before?.deletesAt) {
				world.setTimer(empty, after.name, world.now + world.timings.namespaceDelay);
			}
		}),
		watch(kindNames, (world, before, after) => {
			if (before && !after && world.state.get('Namespace', before.namespace)?.deletesAt !== undefined) {
				world.enqueue(finish, before.namespace);
			}
		}),
	],
	resume(world) {
		for (const {name, deletesAt} of world.state.all('Namespace')) {
			if (deletesAt !== undefined) {
				world.setTimer(empty, name, deletesAt + world.timings.namespaceDelay);
			}
		}
	},
};
