import type {Base, Rehearsal} from '../forecast/rehearse.ts';
import {countHealthy} from '../state/workloads.ts';
import {graceOf, impactsIn} from './course.ts';
import type {Course, Impact, Wave} from './types.ts';

/** A wave as it was rehearsed, and the times around its drain that no rehearsal has. */
type Turn = Pick<Wave, 'nodes' | 'verdict'> & {
	readonly drain: Rehearsal;
	/** The cluster once its nodes are back. */
	readonly back: Base;
	/** Before the drain: how long it waits for pods, and how much longer it might. */
	readonly wait?: {readonly likely: number; readonly slack: number};
	readonly work: number;
};

/** Lays rehearsed waves end to end. */
export class Schedule implements Course {
	readonly waves: Wave[] = [];
	readonly impacts = new Map<string, {moves: number; samples: Array<Impact['samples'][number]>}>();
	end = 0;

	constructor(private readonly isCounted: (workload: string) => boolean = () => true) {}

	add({nodes, verdict, drain, back, wait = {likely: 0, slack: 0}, work}: Turn): void {
		const {timeline, bystanders, endsAt} = drain;
		const startedAt = drain.base.settled.now();
		const [start, from] = [this.end, this.end + wait.likely];
		const to = from + endsAt - startedAt;
		const impacts = [...impactsIn(timeline, startedAt - from)].filter(
			([workload]) => this.isCounted(workload) && !bystanders?.has(workload),
		);
		const readyOnceBack = (workload: string) => countHealthy(back.settled.state.podsOf(workload));
		const isAwaited = impacts.some(([workload, {samples}]) => readyOnceBack(workload) > samples.at(-1)!.ready);
		this.end = to + work + (isAwaited ? back.settled.now() - drain.cluster.now() : 0);
		for (const [workload, {moves, samples}] of impacts) {
			const known = this.impacts.get(workload) ?? {moves: 0, samples: []};
			known.moves += moves;
			known.samples.push(...samples.map(({at, ready}) => ({at: Math.min(at, to), ready})), {
				at: this.end,
				ready: readyOnceBack(workload),
			});
			this.impacts.set(workload, known);
		}

		const slack = wait.slack + graceOf(timeline.moves);
		this.waves.push({nodes, verdict, start, drain: [from, to], end: this.end, slack});
	}
}
