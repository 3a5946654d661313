import type {Node} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import {blockerOn, obstaclesOn} from './emptying.ts';
import type {Roll} from './types.ts';

/** The nodes in the order that the platform comes to them. One that it will not touch waits until it may. */
export class Lineup {
	/** Those that were passed over, and have not had their turn since. */
	held: Node[] = [];
	readonly #chosen: Node[] = [];
	#next = 0;

	constructor(
		private readonly state: ClusterState,
		private readonly roll: Roll,
		private readonly nodes: readonly Node[],
	) {}

	/** From one place up to another, or as many as can be had for now. */
	slice(from: number, to: number): Node[] {
		while (this.#chosen.length < to && this.#next < this.nodes.length) {
			this.#consider(this.nodes[this.#next++]!, to);
		}

		for (const node of this.#chosen.length < to ? this.held.splice(0) : []) {
			this.#consider(node, to);
		}

		return this.#chosen.slice(from, to);
	}

	/** With a timeout the pods will go in the end, so only a node's own annotation holds it. */
	#isHeld(node: Node): boolean {
		const {state, roll} = this;
		const looksFirst = roll.platform.avoidsHeldNodes === true && roll.timeout === 0;
		return blockerOn(roll, node) !== undefined || (looksFirst && obstaclesOn(state, roll, node.name).length > 0);
	}

	#consider(node: Node, wanted: number): void {
		(this.#chosen.length >= wanted || this.#isHeld(node) ? this.held : this.#chosen).push(node);
	}
}
