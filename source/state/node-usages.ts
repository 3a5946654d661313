import {isNodeReady} from '../api/nodes.ts';
import type {Node, Pod} from '../api/records.ts';
import {compareText} from '../base/text.ts';
import {NodeOrder} from './node-order.ts';
import {usageAfter, usageOf, type Usage} from './usage.ts';

/** A node, what its pods take of it, and its place in the order of names. */
export type NodeInfo = {readonly node: Node; readonly usage: Usage; readonly place: number};

export const nodesPerStamp = 32;

let lastStamp = 0;

type PodLists = {readonly podsOn: (node: string) => readonly Pod[]};

/** The first place in a sorted list whose item does not come before. */
function sortedIndexWith<Item>(items: readonly Item[], isBefore: (item: Item) => boolean): number {
	let [low, high] = [0, items.length];
	while (low < high) {
		const middle = Math.floor((low + high) / 2);
		[low, high] = isBefore(items[middle]!) ? [middle + 1, high] : [low, middle];
	}

	return low;
}

/** The nodes by name and their usage, kept up to date in place: placing a pod then walks an array, and looks nothing up. */
export class NodeUsages {
	/** Undefined until something is placed. */
	#infos: NodeInfo[] | undefined;
	#stamps: number[] | undefined;

	constructor(
		/** Sorted by name. */
		public nodes: readonly Node[],
		readonly order = new NodeOrder(nodes),
		public readiness: readonly boolean[] = nodes.map((node) => isNodeReady(node)),
	) {}

	get stamps(): readonly number[] {
		this.#stamps ??= Array.from({length: Math.ceil(this.nodes.length / nodesPerStamp)}, () => ++lastStamp);
		return this.#stamps;
	}

	infos(state: PodLists): readonly NodeInfo[] {
		this.#infos ??= this.nodes.map((node, place) => ({node, usage: usageOf(state.podsOn(node.name)), place}));
		return this.#infos;
	}

	/** For a node whose labels are as they were. */
	replaceNode(node: Node): void {
		const place = this.order.placeOf(node.name)!;
		this.nodes = this.nodes.with(place, node);
		if (this.readiness[place] !== isNodeReady(node)) {
			this.readiness = this.readiness.with(place, isNodeReady(node));
		}

		if (this.#infos) {
			this.#set({node, usage: this.#infos[place]!.usage, place});
		}
	}

	/** For a node that came, went or was relabelled. Nothing, where starting afresh when next asked is cheaper. */
	withNode(state: PodLists, name: string, node: Node | undefined): NodeUsages | undefined {
		if (!this.#infos || this.order.isOvergrown) {
			return undefined;
		}

		const known = this.order.placeOf(name);
		const place = known ?? sortedIndexWith(this.nodes, (other) => compareText(other.name, name) < 0);
		const [removed, added] = [Number(known !== undefined), node ? [node] : []];
		const next = new NodeUsages(
			this.nodes.toSpliced(place, removed, ...added),
			this.order.toSpliced(place, removed, ...added),
			this.readiness.toSpliced(place, removed, ...added.map((each) => isNodeReady(each))),
		);
		const infos = this.#infos.toSpliced(
			place,
			removed,
			...added.map((each) => ({node: each, usage: usageOf(state.podsOn(name)), place})),
		);
		for (let index = removed === added.length ? infos.length : place; index < infos.length; index++) {
			infos[index] = {node: infos[index]!.node, usage: infos[index]!.usage, place: index};
		}

		next.#infos = infos;
		return next;
	}

	/** Follows a change that the state already shows. */
	replacePod(state: PodLists, before: Pod | undefined, after: Pod | undefined): void {
		if (before?.node === after?.node) {
			this.#recount(state, before, after);
		} else {
			this.#recount(state, before, undefined);
			this.#recount(state, undefined, after);
		}
	}

	fork(): NodeUsages {
		const fork = new NodeUsages(this.nodes, this.order, this.readiness);
		fork.#infos = this.#infos && [...this.#infos];
		fork.#stamps = [...this.stamps];
		return fork;
	}

	#set(info: NodeInfo): void {
		this.#infos![info.place] = info;
		if (this.#stamps) {
			this.#stamps[Math.floor(info.place / nodesPerStamp)] = ++lastStamp;
		}
	}

	#recount(state: PodLists, left: Pod | undefined, came: Pod | undefined): void {
		const place = this.#infos && this.order.placeOf((left ?? came)?.node);
		if (this.#infos && place !== undefined) {
			const {node, usage} = this.#infos[place]!;
			this.#set({node, usage: usageAfter(usage, state.podsOn(node.name), left, came), place});
		}
	}
}
