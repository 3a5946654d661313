import {isActive} from '../api/pods.ts';
import type {Node} from '../api/records.ts';
import {groupBy} from '../base/collections.ts';
import {parseDuration} from '../base/duration.ts';
import {ApiError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {keysOf, podsIn} from '../forecast/touched.ts';
import {isJobPod} from '../state/awaited.ts';
import {blockerOn, empty, obstaclesOn, occupantsFor, releaseByStrangers} from './emptying.ts';
import {Lineup} from './lineup.ts';
import {cordon, kill, launch, namesOf, reboot, remove} from './machines.ts';
import type {Play} from './play-state.ts';
import {isForced} from './risks.ts';
import type {Batch, Roll} from './types.ts';

/** `replace` boots a new node for each, `retire` removes each without one. */
export type Treatment = 'replace' | 'reboot' | 'retire';

/**
Takes nodes through a platform's roll. As soon as there is a free slot, and a new node if one is due first, the next is
drained: only budgets make it wait for pods.
*/
export class RollingWindow {
	/** Those that are drained, and stay until the pool's soak is over. */
	readonly kept: string[] = [];
	readonly #lineup: Lineup;
	readonly #tasks: Array<Promise<void>> = [];
	readonly #failures: unknown[] = [];
	readonly #launchedAt = new Map<string, number>();
	readonly #counts = {launched: 0, joined: 0, begun: 0, finished: 0};
	#isWatching = false;

	constructor(
		private readonly play: Play,
		private readonly roll: Roll,
		private readonly nodes: readonly Node[],
		private readonly treatment: Treatment,
	) {
		this.#lineup = new Lineup(play.cluster.state, roll, nodes);
	}

	async run(): Promise<void> {
		const {play, roll, nodes} = this;
		if (roll.platform.cordon === 'all') {
			this.#spawn(namesOf(nodes), async () => {
				await this.#launch(this.#toLaunch());
				await cordon(play, roll, namesOf(nodes));
			});
		} else {
			this.#advance();
		}

		await this.#finishTasks();
		while (!play.isHalted && this.#supposeAwaited()) {
			this.#advance();
			await this.#finishTasks();
		}

		for (const node of play.isHalted ? [] : this.#lineup.held) {
			const blocker = blockerOn(roll, node);
			const [obstacles, reason] = blocker
				? [[], message('annotation-holds-node', blocker)]
				: [obstaclesOn(play.cluster.state, roll, node.name)];
			play.holdUp({roll, node: node.name, ending: 'stall', obstacles, reason});
		}
	}

	async #finishTasks(): Promise<void> {
		while (this.#tasks.length > 0) {
			await Promise.all(this.#tasks.splice(0));
		}

		if (this.#failures.length > 0) {
			throw this.#failures[0];
		}
	}

	/** Brings about what the model cannot: the end of a Job, or an operator's move. Returns whether a node waited for one. */
	#supposeAwaited(): boolean {
		const {play, roll} = this;
		const byNode = this.#lineup.held.map(({name}) => podsIn(obstaclesOn(play.cluster.state, roll, name)));
		const done = new Set(play.awaited.map(({workload}) => workload));
		const jobs = byNode.filter((own) => own.every((pod) => isJobPod(pod) && !done.has(pod.workload))).flat();
		play.awaited.push(...jobs);
		play.cluster.suppose(keysOf(jobs));
		return releaseByStrangers(play, byNode.flat()) || jobs.length > 0;
	}

	/** Runs beside the other tasks, and then sees what can begin. */
	#spawn(nodes: readonly string[], task: () => Promise<void>): void {
		const run = async () => {
			try {
				await task();
				this.#advance();
			} catch (error) {
				if (error instanceof ApiError) {
					this.play.refuse(this.roll, nodes, error);
				} else {
					this.#failures.push(error);
					this.play.isHalted = true;
				}
			}
		};

		this.#tasks.push(run());
	}

	#toLaunch(): Node[] {
		const {launched, finished} = this.#counts;
		const models = this.treatment === 'replace' ? this.#lineup.slice(launched, finished + this.roll.pace.surge) : [];
		this.#counts.launched += models.length;
		return models;
	}

	#toBegin(): Node[] {
		const {joined, begun, finished} = this.#counts;
		const {atOnce, unavailable} = this.roll.pace;
		const inService = this.treatment === 'replace' ? joined + unavailable : Infinity;
		const nodes = this.#lineup.slice(begun, Math.min(finished + atOnce, inService));
		this.#counts.begun += nodes.length;
		return nodes;
	}

	#advance(): void {
		if (this.play.isHalted) {
			return;
		}

		const [models, begun] = [this.#toLaunch(), namesOf(this.#toBegin())];
		if (models.length > 0) {
			this.#spawn(namesOf(models), async () => this.#launch(models));
		}

		if (begun.length > 0) {
			this.#spawn(begun, async () => this.#drain(begun));
		}

		if (this.#lineup.held.length > 0 && !this.#isWatching) {
			this.#tasks.push(this.#watchHeld());
		}
	}

	async #watchHeld(): Promise<void> {
		this.#isWatching = true;
		// `playUpgrade` reports an abort.
		const hasNews = await this.play.awaitNews().catch(() => false);
		this.#isWatching = false;
		if (hasNews) {
			this.#advance();
		}
	}

	async #launch(models: readonly Node[]): Promise<void> {
		const {play, roll} = this;
		for (const {name} of models) {
			this.#launchedAt.set(name, play.second);
		}

		// A platform that chooses its nodes by what is on them closes them as it does.
		const present = namesOf(models).filter((name) => play.cluster.state.get('Node', name));
		await (roll.platform.avoidsHeldNodes && cordon(play, roll, present));
		await launch(play, roll, models);
		this.#counts.joined += models.length;
	}

	async #drain(nodes: readonly string[]): Promise<void> {
		const {play, roll} = this;
		const {second} = play;
		const start = this.#launchedAt.get(nodes[0]!) ?? second;
		const batch: Batch = {pool: roll.name, nodes, start, drain: [second, second], end: second};
		play.batches.push(batch);
		await cordon(play, roll, nodes);
		play.note('drain', roll, nodes);
		const {state} = play.cluster;
		const from = play.cluster.now();
		const budgetsOn = (node: string) =>
			keysOf(occupantsFor(state, roll, node).asked.flatMap((pod) => state.budgetsCovering(pod)));
		const budgets = new Map(nodes.map((node) => [node, budgetsOn(node)]));
		const emptied: string[] = [];
		const obstacles = await empty(play, roll, nodes, (node) => {
			play.emptied.push({roll, node, from, to: play.cluster.now(), budgets: budgets.get(node)!});
			if (emptied.push(node) === 1) {
				this.#spawn([node], async () => {
					// Those that empty at one moment go on together.
					await play.sleep(0);
					play.note('drained', roll, [...emptied]);
					await this.#finish(emptied.splice(0), batch);
				});
			}
		});
		batch.drain[1] = play.second;
		batch.end = play.second;
		const ending = roll.timeout > 0 ? roll.platform.drain.onTimeout : 'stall';
		const byNode = groupBy(obstacles, ({pod}) => pod.node!);
		for (const [node, own] of byNode) {
			batch.ending = ending;
			play.holdUp({roll, node, ending, obstacles: own});
		}

		if (isForced({ending})) {
			await kill(play, ending === 'force' ? podsIn(obstacles) : []);
			await (byNode.size > 0 && this.#finish([...byNode.keys()], batch));
		} else {
			this.#counts.finished += byNode.size;
		}
	}

	async #finish(nodes: readonly string[], batch: Batch): Promise<void> {
		const {play, roll} = this;
		const {pause = '0', poolSoak, drain} = roll.platform;
		await play.sleep(parseDuration(pause));
		const returned =
			drain.untilEmpty && !batch.ending
				? nodes.flatMap((name) => occupantsFor(play.cluster.state, roll, name).asked)
				: [];
		play.returns.push(...returned.filter((pod) => isActive(pod)));
		if (poolSoak === undefined) {
			await (this.treatment === 'reboot' ? reboot : remove)(play, roll, nodes);
			await soak(play, roll, nodes);
		} else {
			this.kept.push(...nodes);
		}

		batch.end = play.second;
		this.#counts.finished += nodes.length;
	}
}

export async function soak(play: Play, roll: Roll, nodes: readonly string[]): Promise<void> {
	if (roll.soak > 0) {
		play.note('soak', roll, nodes);
		await play.sleep(roll.soak);
	}
}
