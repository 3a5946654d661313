import {idOf, isWorkloadKind, splitWorkloadId} from '../../api/kinds.ts';
import type {Change} from '../../api/records.ts';
import type {ClusterState} from '../../state/state.ts';
import {counted} from '../../base/text.ts';
import {timeAtZero, timeToRecover, type Readiness} from '../../state/readiness.ts';
import {Timeline} from '../../state/timeline.ts';
import type {RunProgress, WorkloadSummary} from '../../scenario/progress.ts';

/** A run's timeline. A workload that the scenario deletes has not suffered an outage, so its account closes there. */
export class Chronicle {
	readonly timeline = new Timeline();
	/** The nodes and workloads that the run acted on. Trouble elsewhere in the cluster is not its doing. */
	readonly touched = new Set<string>();
	readonly #closed: WorkloadSummary[] = [];

	constructor(private readonly namespace: string) {}

	apply(change: Change, state: ClusterState): void {
		const {at, before, after} = change;
		const isDeletion = before && !after && isWorkloadKind(before.kind);
		// The timeline is about to forget it.
		const readiness = isDeletion && this.timeline.readiness.get(idOf(before));
		this.#closed.push(...(readiness ? this.#summarize(readiness, at) : []));
		this.timeline.apply(change, state);
	}

	summary(now: number): WorkloadSummary[] {
		return [...this.#closed, ...[...this.timeline.readiness.values()].flatMap((each) => this.#summarize(each, now))];
	}

	#summarize(readiness: Readiness, now: number): WorkloadSummary[] {
		const {workload, lowest, samples} = readiness;
		const {namespace, kind} = splitWorkloadId(workload);
		// Nothing states that a bare pod is wanted, but it was.
		const desired = kind === 'Pod' ? 1 : readiness.desired;
		const moves = this.timeline.moves.filter(
			({pod, at, cause}) =>
				pod.workload === workload &&
				at >= (samples[0]?.at ?? 0) &&
				(kind !== 'Pod' || cause !== 'deletion' || namespace !== this.namespace),
		);
		const isRelevant =
			namespace === this.namespace
				? moves.length > 0 || (kind !== 'Pod' && lowest < Math.min(readiness.initial, desired))
				: this.touched.has(workload) || moves.some(({from}) => this.touched.has(from));
		const recovery = timeToRecover({...readiness, desired});
		const row = {
			workload,
			moved: moves.length,
			desired,
			lowestReady: lowest,
			secondsToRecover: recovery && inSeconds(recovery),
			secondsAtZero: inSeconds(timeAtZero(readiness, now)),
		};
		return isRelevant ? [row] : [];
	}
}

/** To a tenth. */
export const inSeconds = (milliseconds: number): number => Math.round(milliseconds / 100) / 10;

export const recoveryOf = ({secondsToRecover}: WorkloadSummary): string =>
	secondsToRecover === undefined ? 'not recovered' : `${secondsToRecover}s`;

/** A scenario's own workloads go by their bare name. */
export const shortName = (workload: string, namespace: string): string =>
	workload.startsWith(`${namespace}/`) ? splitWorkloadId(workload).name : workload;

/** How a run ended, what it moved and what it left. */
export function summaryLines(run: RunProgress): string[] {
	const {name, result = 'running', reason, hint, seconds, summary, leftovers, undoCommand} = run;
	return [
		`${name} ${result} in ${seconds}s${reason ? `: ${reason}` : ''}`,
		...(hint ? [hint] : []),
		...summary.map((row) => {
			const recovery = row.secondsToRecover === undefined ? recoveryOf(row) : `recovered in ${recoveryOf(row)}`;
			const ready = `lowest ${row.lowestReady}/${row.desired} ready, ${row.secondsAtZero}s at zero`;
			return `  ${shortName(row.workload, run.namespace)}: ${counted(row.moved, 'pod')} moved, ${ready}, ${recovery}`;
		}),
		...(leftovers.length > 0 ? ['Left in the cluster:', ...leftovers.map((leftover) => `  ${leftover}`)] : []),
		...(undoCommand ? [`To remove it: ${undoCommand}`] : []),
	].flatMap((line) => line.split('\n'));
}
