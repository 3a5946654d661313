// Which nodes go before which: pool by pool, zone by zone, and within those the order that does least harm.
import {difference, minBy, partition} from 'es-toolkit';
import {groupBy} from '../base/collections.ts';
import {message} from '../base/message.ts';
import {compareText} from '../base/text.ts';
import type {Base} from '../forecast/rehearse.ts';
import type {Risk, Watched} from '../forecast/types.ts';
import {zonesOf} from '../forecast/zones.ts';
import {smallCluster} from '../placement/ties.ts';
import type {ClusterState} from '../state/state.ts';
import type {Cause} from '../forecast/causes.ts';
import {rollGroup} from './group.ts';
import {delicateOn, isLate, poolsOf, type Pool} from './pools.ts';
import {
	nodesIn,
	setbackOf,
	stageAfter,
	steeredFor,
	tryWave,
	unsafeAlone,
	type Stage,
	type Wave,
	type WaveRules,
} from './search.ts';
import {looksTroubled} from './shortlist.ts';
import {withSteering} from './steering.ts';

export type Rules = WaveRules &
	Watched & {readonly maxParallel: number; readonly isAcrossZones?: boolean; readonly underWay?: readonly string[]};

/** The waves for some nodes, the cluster once they are all back, and the nodes that are in none. */
export type Order = {
	readonly nodes: readonly string[];
	readonly waves: readonly Wave[];
	readonly after: Base;
	readonly left: string[];
};

/** The zones with the fewest Jobs and single replicas come first, so that those have finished nodes to go to. */
function byZone(state: ClusterState, nodes: readonly string[]): string[][] {
	const zoneOf = new Map([...zonesOf(state.nodes())].flatMap(([zone, names]) => names.map((name) => [name, zone])));
	return [...groupBy(nodes, (node) => zoneOf.get(node) ?? '')]
		.map(([zone, own]) => ({zone, own, share: own.filter((node) => delicateOn(state, node) > 0).length / own.length}))
		.toSorted((a, b) => a.share - b.share || compareText(a.zone, b.zone))
		.map(({own}) => own);
}

class Ordering {
	readonly waves: Wave[] = [];
	readonly #done = new Set<string>();
	readonly #found = {stuck: new Set<string>(), landings: new Set<string>()};
	#reported = 0;

	constructor(
		public stage: Stage,
		private readonly nodes: readonly string[],
		private readonly rules: Rules,
	) {}

	get #state(): ClusterState {
		return this.stage.base.settled.state;
	}

	async run(hopeful: readonly string[]): Promise<Order> {
		const {nodes, rules, waves} = this;
		const {underWay = []} = rules;
		if (underWay.length > 0) {
			const trial = await tryWave(await steeredFor(this.stage, underWay), underWay, rules);
			this.#add([trial], await stageAfter(this.stage, trial, rules));
		}

		// What one wave moves can free a node that was stuck, so those left are tried again for as long as any goes.
		for (let known = -1; known < waves.length;) {
			known = waves.length;
			this.#found.stuck.clear();
			for (const pool of poolsOf(this.#state, this.#open(hopeful))) {
				await this.#rollPool(pool);
			}
		}

		return {nodes, waves, after: await withSteering(this.stage.base, []), left: difference(nodes, nodesIn(waves))};
	}

	#add(waves: readonly Wave[], after: Stage): void {
		this.waves.push(...waves);
		this.stage = after;
		for (const node of nodesIn(waves)) {
			this.#done.add(node);
		}
	}

	#open(nodes: readonly string[]): string[] {
		return nodes.filter((node) => !this.#done.has(node) && !this.#found.stuck.has(node));
	}

	/** Resolves with whether any of these nodes went. */
	async #pass(nodes: readonly string[], {isControlPlane}: Pool, isPatient: boolean): Promise<boolean> {
		const {rules, waves} = this;
		const [start, open, total] = [waves.length, this.#open(nodes), this.nodes.length];
		const onWave = (wave: Wave) => {
			this.#reported = Math.min(this.#reported + wave.nodes.length, total);
			rules.onProgress?.({phase: message('planning-waves'), done: this.#reported, total});
		};

		const maxParallel = isControlPlane ? 1 : rules.maxParallel;
		const own = {...rules, maxParallel, isPatient, found: this.#found, onWave};
		for (const group of rules.isAcrossZones ? [open] : byZone(this.#state, open)) {
			// A node that had to wait goes as soon as another of its zone is done.
			for (let known = -1; known < waves.length && this.#open(group).length > 0;) {
				known = waves.length;
				const roll = await rollGroup(this.stage, this.#open(group), own);
				this.#add(roll.waves, roll.after);
			}
		}

		return waves.length > start;
	}

	/** Places each of these nodes, or finds it stuck. One of `late` goes sooner only to spare a pod a second move. */
	async #place(nodes: readonly string[], late: readonly string[], pool: Pool): Promise<void> {
		const {landings} = this.#found;
		for (let idle = 0; this.#open(nodes).length > 0;) {
			landings.clear();
			idle = (await this.#pass(nodes, pool, true)) ? 0 : idle + 1;
			const lightest = minBy(this.#open(nodes), (node) => delicateOn(this.#state, node));
			const needed = late.filter((node) => landings.has(node));
			if (lightest !== undefined && !(await this.#pass(needed, pool, true))) {
				// Some pod has to move twice. If one node's doing so did not help the others, they all go.
				await this.#pass(idle > 1 ? nodes : [lightest], pool, false);
			}
		}
	}

	async #rollPool(pool: Pool): Promise<void> {
		const [late, early] = partition(pool.nodes, (node) => isLate(this.#state, node));
		await this.#place(early, late, pool);
		const known = this.waves.length;
		await this.#place(late, [], pool);
		if (this.waves.length > known) {
			// A Job that has ended may have left the room that another node lacked.
			for (const node of early) {
				this.#found.stuck.delete(node);
			}

			await this.#place(early, [], pool);
		}
	}
}

/** Beyond this, the roll's own forecast of each wave is left to find one that was safe only with the taint. */
const mostPodsRehearsedTwice = 500;

/** These come with a pod that stays where it is, wherever others go. */
const lastingCauses = new Set<Cause>([
	'closed-budget',
	'overlapping-budgets',
	'single-replica',
	'no-controller',
	'local-data',
]);

/** The nodes that no wave can free. In a large cluster, trying them again after each would be most of the work. */
async function stuckForGood(base: Base, nodes: readonly string[], rules: Rules): Promise<string[]> {
	const {state} = base.settled;
	const open = state.count('Node') > smallCluster ? difference(nodes, rules.underWay ?? []) : [];
	const suspects = open.filter((node) => looksTroubled(state, node));
	const stuck: string[] = [];
	const found: Risk[] = [];
	for (const [done, node] of suspects.entries()) {
		rules.onProgress?.({phase: message('draining-nodes'), done, total: suspects.length, found});
		const setback = await setbackOf(base, node, rules);
		if (setback?.risks.some(({cause, verdict}) => verdict !== 'unknown' && lastingCauses.has(cause))) {
			stuck.push(node);
			found.push(...setback.risks);
		}
	}

	return stuck;
}

export async function order(base: Base, nodes: readonly string[], rules: Rules): Promise<Order> {
	const plain = base.present.count('Pod') <= mostPodsRehearsedTwice ? base : undefined;
	const hopeful = difference(nodes, await stuckForGood(base, nodes, rules));
	const orderWith = async (toCome: readonly string[], maxParallel: number) =>
		new Ordering({base, plain, toCome: new Set(toCome)}, nodes, {...rules, maxParallel}).run(hopeful);
	const isSmall = base.present.count('Node') <= smallCluster;
	async function within(maxParallel: number): Promise<Order> {
		const first = await orderWith(nodes, maxParallel);
		// A roll taints no node that it leaves out. That changes where pods go, unless chance decides it anyway.
		const isMisled = first.left.length > 0 && first.waves.length > 0 && isSmall;
		const made = isMisled ? await orderWith(nodesIn(first.waves), maxParallel) : first;
		// A wide wave may pile pods up on a node that could have gone at the start.
		const widest = Math.max(0, ...made.waves.map((wave) => wave.nodes.length));
		const stuck = isSmall && widest > 1 ? await unsafeAlone(base, made.left, rules) : made.left;
		const narrower = stuck.length < made.left.length && widest <= maxParallel && (await within(Math.floor(widest / 2)));
		return narrower && narrower.left.length < made.left.length ? narrower : made;
	}

	rules.onProgress?.({phase: message('planning-waves'), done: 0, total: nodes.length});
	return within(rules.maxParallel);
}
