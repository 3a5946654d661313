// Which nodes lack a CSI driver. The scheduler does not look, and a pod that is placed there never starts.
import {partition} from 'es-toolkit';
import type {Pod, RecordOf} from '../../api/records.ts';
import {memoize} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import {driverUsesOf, type DriverUse} from '../../placement/drivers.ts';
import type {ClusterState} from '../../state/state.ts';
import {ControllerMemory, type World} from '../world.ts';

/** Nodes that joined in the simulation, where nothing registers their drivers. */
export const newcomers = new ControllerMemory<true>();

/** Drivers that were installed in the simulation. No node has had the chance to register them. */
export const newDrivers = new ControllerMemory<true>();

const lists = ({spec}: RecordOf<'CSINode'>, driver: string) => spec.drivers?.some(({name}) => name === driver) ?? false;

/** For each driver that some node lists, the nodes that list only others. */
const registryOf = memoize((all: ReadonlyArray<RecordOf<'CSINode'>>) => {
	const drivers = new Set(all.flatMap(({spec}) => spec.drivers?.map(({name}) => name) ?? []));
	return new Map([...drivers].map((driver) => [driver, all.flatMap((each) => (lists(each, driver) ? [] : each.name))]));
});

export const isRegistered = (state: ClusterState, driver: string): boolean =>
	registryOf(state.all('CSINode')).has(driver);

function lacks(world: World, node: string, {driver, isPresumed}: DriverUse): boolean {
	const {state} = world;
	const own = state.get('CSINode', node);
	// A node without a CSINode has no driver, but only others that list this one show that CSINodes were looked for.
	return own
		? !lists(own, driver) && (!isPresumed || isRegistered(state, driver))
		: !state.gaps.has('CSINode') && !newcomers.in(world).get(node) && isRegistered(state, driver);
}

export function missingDriverOf(world: World, pod: Pod, node: string): DriverUse | undefined {
	const missing = driverUsesOf(world.state, pod).filter((use) => lacks(world, node, use));
	const [fresh, absent] = partition(
		missing,
		({driver}) => newDrivers.in(world).get(driver) === true && !isRegistered(world.state, driver),
	);
	for (const {driver} of fresh) {
		world.doubt({text: message('driver-is-new', pod.workload, driver), workload: pod.workload});
	}

	return absent[0];
}

/** The nodes that lack a driver which the pod needs, and which others have. */
export function driverlessNodesFor(world: World, pod: Pod): readonly string[] {
	const {state} = world;
	const uses = (pod.spec.volumes ?? pod.spec.csiDrivers) ? driverUsesOf(state, pod) : [];
	return uses.flatMap((use) => {
		const known = registryOf(state.all('CSINode')).get(use.driver);
		return known && state.count('CSINode') < state.count('Node')
			? state.nodes().flatMap(({name}) => (lacks(world, name, use) ? name : []))
			: (known ?? []);
	});
}
