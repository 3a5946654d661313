// How long pods take to start and to stop, going by what those of the copied cluster show and state.
import {median} from 'es-toolkit';
import type {Pod} from '../api/records.ts';
import {memoize} from '../base/memo.ts';
import type {Timings} from './timings.ts';
import {ControllerMemory, type World} from './world.ts';

export type StartTime = {
	readonly time: number;
	/** The workload's own pods, its probes' delay, the cluster's other workloads, or the model. */
	readonly source: 'observed' | 'probes' | 'typical' | 'assumed';
};

const second = 1000;

/** A pod that turned ready later than this had most likely been ready before: only the last change is kept. */
const longestSample = 15 * 60_000;

/** Unless every replica did, as those that load a model or replay a log do. */
const longestOfAll = 60 * 60_000;

/** A probe's default period: a pod that just misses one waits for the next. */
export const probePeriod = 10_000;

export const probeDelayOf = ({spec}: Pod): number => (spec.readinessDelaySeconds ?? 0) * second;

/** How much longer than its probes' delay a real pod took to get ready, if that can be told. */
function sampleOf(pod: Pod): number | undefined {
	const {scheduledAt, createdAt, readinessChangedAt: readyAt} = pod;
	if (!pod.isReady || pod.restarts > 0 || scheduledAt === undefined || readyAt === undefined) {
		return undefined;
	}

	// Some kubelets stamp all conditions at once.
	const sample = readyAt - (scheduledAt < readyAt ? scheduledAt : (createdAt ?? readyAt)) - probeDelayOf(pod);
	return Math.max(0, sample);
}

/** Flaps only ever lengthen a sample, hence the lower middle. Timestamps have whole seconds, hence its neighbours' mean. */
function usualOf(samples: readonly number[]): number {
	const middle = samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) / 2)]!;
	const near = samples.filter((sample) => Math.abs(sample - middle) <= second);
	return Math.max(second, Math.round(near.reduce((sum, sample) => sum + sample) / near.length));
}

function believable(samples: readonly number[]): readonly number[] {
	const areAllSlow = samples.length > 1 && samples.every((sample) => sample >= longestSample && sample < longestOfAll);
	return areAllSlow ? samples : samples.filter((sample) => sample < longestSample);
}

const lessonsOf = memoize((pods: readonly Pod[]) => {
	const samples = new Map<string, number[]>();
	for (const pod of pods) {
		const sample = sampleOf(pod);
		if (sample !== undefined) {
			(samples.get(pod.workload) ?? samples.set(pod.workload, []).get(pod.workload)!).push(sample);
		}
	}

	const kept = [...samples].map(([workload, own]) => [workload, believable(own)] as const);
	const byWorkload = new Map(kept.flatMap(([workload, own]) => (own.length > 0 ? [[workload, usualOf(own)]] : [])));
	return {byWorkload, typical: byWorkload.size > 0 ? Math.round(median([...byWorkload.values()])) : undefined};
});

/** From a pod's placement to its being ready, going by `examples`. */
export function startTimeBy(examples: readonly Pod[], pod: Pod, {podStart}: Timings): StartTime {
	const {byWorkload, typical} = lessonsOf(examples);
	const [own, delay] = [byWorkload.get(pod.workload), probeDelayOf(pod)];
	const rest = own ?? typical ?? podStart;
	const fallback = typical === undefined ? 'assumed' : 'typical';
	return {time: delay + rest, source: delay > rest ? 'probes' : own === undefined ? fallback : 'observed'};
}

/** The pods of the cluster as it was copied, which still speak for a workload once they have all been replaced. */
const examples = new ControllerMemory<readonly Pod[]>();
const none: readonly Pod[] = [];

export function learnTimes(world: World): void {
	examples.in(world).write('', world.state.all('Pod'));
}

export const usualStartOf = (world: World, pod: Pod): StartTime =>
	startTimeBy(examples.in(world).get('') ?? none, pod, world.timings);

/** How late a pod may get ready with nothing wrong with it. */
export const latestStartOf = (world: World, pod: Pod): number =>
	usualStartOf(world, pod).time * 1.25 + (probeDelayOf(pod) > 0 ? probePeriod : 0);

export const startTimeOf = (world: World, pod: Pod): number =>
	world.timings.isSlowest ? Math.ceil(latestStartOf(world, pod)) : usualStartOf(world, pod).time;

/** A hook is run only in a container that is running. */
export const sleepOf = ({phase, waitingReason, spec}: Pod): number =>
	phase === 'Running' && waitingReason === undefined ? (spec.preStopSeconds ?? 0) * second : 0;

/** How long a pod is given to notice its deletion and to be reported gone, before it is thought to be holding on. */
const stopSlack = 10_000;

/** When a pod that began to terminate at `since` is gone. Its preStop hook runs inside its grace period. */
export function stopsAt(world: World, pod: Pod, deletesAt: number, since: number): number {
	const {podStop, isSlowest} = world.timings;
	if (isSlowest && pod.phase === 'Running') {
		return deletesAt + second;
	}

	// No pod shows how long it takes to stop, but one that starts in a moment has little to wind up.
	const {time, source} = usualStartOf(world, pod);
	const exit = source === 'observed' ? Math.min(podStop, time) : podStop;
	const expected = Math.max(since + sleepOf(pod), world.now) + exit;
	const isHoldingOn = world.now > since + sleepOf(pod) + stopSlack;
	return isHoldingOn ? deletesAt : Math.min(deletesAt, expected);
}
