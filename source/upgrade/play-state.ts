import {isHealthy} from '../api/pods.ts';
import type {Owner} from '../api/objects.ts';
import type {Change, Pod} from '../api/records.ts';
import {ApiError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {StalledError} from '../cluster/cluster.ts';
import type {Actor} from '../operations/action.ts';
import {newRun} from '../operations/run.ts';
import type {SimulatedCluster} from '../simulator/index.ts';
import type {ClusterState} from '../state/state.ts';
import type {Batch, Holdup, Roll, Step} from './types.ts';

export type PlayOptions = {
	readonly signal?: AbortSignal;
	/** Hears of a drain, a reboot or a removal before it is made. */
	readonly onStep?: (step: Step) => void;
	/** Hears of it before the platform acts on it. */
	readonly onHoldup?: (holdup: Holdup) => void;
	/** Whether a node that would stop the upgrade is skipped, to see what lies beyond it. */
	readonly isPassedOver?: (holdup: Holdup) => boolean;
};

/** What may let a request through that was refused. */
function isNews({before, after}: Change): boolean {
	const isUp = (record: Change['after']) => record?.kind === 'Pod' && isHealthy(record);
	return (after ?? before)?.kind === 'PodDisruptionBudget' || isUp(before) !== isUp(after);
}

type Emptied = Readonly<{roll: Roll; node: string; from: number; to: number; budgets: readonly string[]}>;

/** What the pools of one upgrade share: the cluster, its clock, and the record of what was done. */
export class Play {
	readonly steps: Step[] = [];
	readonly batches: Batch[] = [];
	readonly holdups: Holdup[] = [];
	/** The drains that completed, in that order, and the budgets that they drew on. */
	readonly emptied: Emptied[] = [];
	/** The pods that came back to a node while it was drained. */
	readonly returns: Pod[] = [];
	/** The pods that an operator which we do not know was taken to let go. */
	readonly releases: Array<{readonly pod: Pod; readonly budget: string; readonly operator: Owner}> = [];
	/** The Jobs' pods that were taken to finish, since a node waited for nothing else. */
	readonly awaited: Pod[] = [];
	readonly actor: Actor;
	/** The cluster as it was at the start. */
	readonly origin: ClusterState;
	readonly startedAt: number;
	readonly close: () => void;
	/** No more nodes are begun. Those that are under way go on. */
	isHalted = false;
	#news = 0;

	constructor(
		readonly cluster: SimulatedCluster,
		readonly options: PlayOptions,
	) {
		this.origin = cluster.state.fork();
		this.startedAt = cluster.now();
		this.actor = {cluster, run: newRun('upgrade', this.startedAt), signal: options.signal, isRehearsal: true};
		this.close = cluster.subscribe((change) => {
			this.#news += Number(isNews(change));
		});
	}

	get second(): number {
		return Math.round((this.cluster.now() - this.startedAt) / 1000);
	}

	note(what: Step['what'], roll: Roll, nodes: readonly string[]): void {
		if (nodes.length > 0) {
			const step = {second: this.second, what, pool: roll.name, nodes};
			this.steps.push(step);
			this.options.onStep?.(step);
		}
	}

	holdUp(facts: Omit<Holdup, 'second'>): void {
		const holdup = {...facts, second: this.second};
		this.holdups.push(holdup);
		this.options.onHoldup?.(holdup);
		const isStop = holdup.ending === 'fail' || holdup.ending === 'stall';
		const isSkipped = isStop && this.options.isPassedOver?.(holdup) === true;
		this.note(isSkipped ? 'skip' : holdup.ending, holdup.roll, [holdup.node]);
		this.isHalted ||= isStop && !isSkipped;
	}

	/** Stalls the roll on a request that the server will not take. */
	refuse(roll: Roll, [node = '']: readonly string[], {text}: ApiError): void {
		this.holdUp({roll, node, ending: 'stall', obstacles: [], reason: message('server-would-refuse', text)});
	}

	/** Even for no time at all, it lets the controllers do what is due. */
	async sleep(time: number): Promise<void> {
		await this.cluster.until(() => false, {deadline: this.cluster.now() + time, signal: this.options.signal});
	}

	/** Resolves with false at the deadline, or once nothing is left to happen. */
	async awaitNews(deadline?: number): Promise<boolean> {
		const known = this.#news;
		try {
			return (await this.cluster.until(() => this.#news > known, {deadline, signal: this.options.signal})) ?? false;
		} catch (error) {
			if (error instanceof StalledError) {
				return false;
			}

			throw error;
		}
	}

	/** A platform tries again while a webhook is down. Throws the refusal that nothing will lift. */
	async insist(write: () => Promise<void>): Promise<void> {
		for (;;) {
			try {
				await write();
				return;
			} catch (error) {
				if (!(error instanceof ApiError && (await this.awaitNews()))) {
					throw error;
				}
			}
		}
	}
}
