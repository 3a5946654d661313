import {ControllerMemory, type World} from '../world.ts';

/** The nodes whose kubelet does nothing: switched off, removed, or not ready when the cluster was copied. */
export const deadNodes = new ControllerMemory<true>();

export const isDead = (world: World, node: string | undefined): boolean =>
	node !== undefined && deadNodes.in(world).get(node) === true;
