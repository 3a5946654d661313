// What really happened in a roll, to set beside its forecast.
import {maxBy, sortBy} from 'es-toolkit';
import {groupBy} from '../base/collections.ts';
import {isMessage, type Sayable} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {entriesOf} from '../maintenance/node-progress.ts';
import type {Maintenance, NodeStep, RollEvent, RollSummary} from '../maintenance/progress.ts';
import {Timeline} from '../state/timeline.ts';
import {impactsIn} from './course.ts';
import type {Course} from './types.ts';

/** Nodes that were done before an interruption. A journal of an earlier release has no times, nor has a node that was replaced. */
export type EarlierWave = {
	readonly nodes: readonly string[];
	readonly times?: {readonly startedAt: number; readonly took: number; readonly drainForecast: number};
};

export type Outcome = {
	readonly result: RollSummary['result'] | 'interrupted' | 'failed';
	readonly isSuccess: boolean;
	readonly reasons: readonly Sayable[];
	/** Since the epoch. */
	readonly startedAt: number;
	readonly course: Course;
	readonly earlier: readonly EarlierWave[];
	readonly stages: ReadonlyMap<string, NodeStep>;
	/** Those that the roll has cordoned and not given back. */
	readonly cordoned: readonly string[];
	readonly log: ReadonlyArray<{readonly at: number; readonly event: RollEvent}>;
};

function earlierWaves({state}: Cluster, {run, done}: Maintenance): EarlierWave[] {
	const entries = entriesOf(state, run);
	const startOf = (node: string) => (entries.get(node)?.doneAt ? entries.get(node)?.wave?.at : undefined) ?? 0;
	return sortBy([...groupBy(done, startOf)], [([startedAt]) => startedAt]).map(([startedAt, nodes]) => {
		const took = Math.max(...nodes.map((node) => entries.get(node)?.doneAt ?? 0)) - startedAt;
		const drainForecast = (entries.get(nodes[0]!)?.wave?.seconds ?? 0) * 1000;
		return {nodes, times: startedAt ? {startedAt, took, drainForecast} : undefined};
	});
}

/** A command's output may hold secrets, and stays in the nodes' logs. */
const isWorthKeeping = (event: RollEvent) => event.type !== 'wait' && (event.type !== 'log' || isMessage(event.text));

const afterDrain = new Set<NodeStep>(['working', 'verifying', 'done', 'failed']);

/** Follows a roll from its first event. */
export class Witness {
	readonly #timeline = new Timeline();
	readonly #waves: Array<{nodes: readonly string[]; start: number; from?: number; to?: number}> = [];
	readonly #stages = new Map<string, NodeStep>();
	readonly #log: Array<Outcome['log'][number]> = [];
	readonly #earlier: EarlierWave[];
	#begun: {readonly at: number; readonly wallTime: number; readonly stop: () => void} | undefined;

	constructor(
		private readonly cluster: Cluster,
		private readonly maintenance: Maintenance,
	) {
		this.#earlier = earlierWaves(cluster, maintenance);
	}

	get hasBegun(): boolean {
		return this.#begun !== undefined;
	}

	note(event: RollEvent): void {
		const {cluster} = this;
		this.#begun ??= {
			at: cluster.now(),
			wallTime: Date.now(),
			stop: cluster.subscribe((change) => {
				this.#timeline.apply(change, cluster.state);
			}),
		};
		const at = cluster.now() - this.#begun.at;
		const wave = this.#waves.at(-1);
		if (event.type === 'wave') {
			this.#waves.push({nodes: event.nodes, start: at});
		} else if (event.type === 'stage') {
			this.#stages.set(event.node, event.stage);
			if (wave && event.stage === 'draining') {
				wave.from ??= at;
			} else if (wave?.from !== undefined && afterDrain.has(event.stage)) {
				wave.to ??= at;
			}
		}

		if (isWorthKeeping(event)) {
			this.#log.push({at, event});
		}
	}

	/** `seconds` is how long the roll took, if it came to a summary. */
	close({
		seconds,
		...ending
	}: Pick<Outcome, 'result' | 'isSuccess' | 'reasons'> & {readonly seconds?: number}): Outcome {
		const {cluster, maintenance} = this;
		const {at: zero = cluster.now(), wallTime = Date.now(), stop} = this.#begun ?? {};
		stop?.();
		const impacts = impactsIn(this.#timeline, zero);
		const changes = [...impacts.values()].map(({samples}) => samples.at(-1)?.at ?? 0);
		const over = seconds === undefined ? cluster.now() - zero : seconds * 1000;
		const waves = this.#waves.map(({nodes, start, from, to}, index) => {
			const next = this.#waves[index + 1];
			const end = next?.start ?? Math.max(over, to ?? start);
			const isRetried = this.#waves.slice(index + 1).some((later) => later.nodes.includes(nodes[0]!));
			const isDone = !isRetried && nodes.every((node) => this.#stages.get(node) === 'done');
			const drain = from === undefined ? undefined : ([from, to ?? end] as const);
			return {nodes, start, drain, end, verdict: isDone ? undefined : ('blocked' as const)};
		});
		const cordoned = [...entriesOf(cluster.state, maintenance.run)].flatMap(([node, {wasCordoned}]) =>
			!wasCordoned && cluster.state.get('Node', node)?.isCordoned ? node : [],
		);
		return {
			...ending,
			startedAt: wallTime,
			course: {waves, impacts, end: maxBy([waves.at(-1)?.end ?? over, ...changes], (at) => at)},
			earlier: this.#earlier,
			stages: this.#stages,
			cordoned,
			log: this.#log,
		};
	}
}
