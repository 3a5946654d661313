import {message, type Message} from '../base/message.ts';
import type {Move, Timeline} from '../state/timeline.ts';
import {countHealthy} from '../state/workloads.ts';
import type {Actor, Obstacle, Outcome} from '../operations/action.ts';
import type {Forecast} from '../forecast/types.ts';

// A new pod may have an image to pull, or be slower than those that its time was learned from.
const recoveryAllowance = 60_000;

/**
Where what happened differs from the forecast.

It may be asked before the cluster has come to rest, so what has yet to happen is no difference. Nor is a destination,
which is only ever likely.
*/
export function differences(forecast: Forecast, timeline: Timeline, outcome: Outcome): Message[] {
	const expected = new Map(forecast.pods.map(({pod, fate}) => [pod, fate]));
	const moves = new Map(timeline.moves.map((move) => [move.pod.key, move]));
	const isForeseen = ({pod, cause}: Obstacle) =>
		cause === 'returned'
			? forecast.risks.some(({workload}) => workload === pod.workload)
			: cause === 'terminating' || expected.get(pod.key) === 'blocked';
	const found = outcome.obstacles
		.filter((obstacle) => !isForeseen(obstacle))
		.map(({pod, reason}) => message('differs-stayed', pod.key, reason));

	for (const [pod, {from, replacement}] of moves) {
		const [fate, node] = [expected.get(pod), replacement?.node];
		if (fate === 'blocked' || fate === 'stays') {
			found.push(message('differs-left', pod, from));
		} else if (fate && fate !== 'moved' && node !== undefined) {
			found.push(message('differs-placed', pod, node));
		} else if (fate && fate !== 'pending' && node === undefined && replacement?.unscheduled) {
			found.push(message('differs-pending', pod));
		}
	}

	const victims = [...moves].flatMap(([pod, {cause}]) => (cause === 'preemption' && !expected.has(pod) ? pod : []));
	if (victims.length > 0) {
		found.push(message('differs-preempted', victims));
	}

	for (const {workload, minReady} of forecast.workloads) {
		const lowest = timeline.readiness.get(workload)?.lowest ?? minReady;
		if (lowest < minReady) {
			found.push(message('differs-lowest', workload, lowest, minReady));
		}
	}

	return found;
}

const hasEnded = ({pod, goneAt, replacement, readyAt}: Move) =>
	readyAt !== undefined || replacement?.unscheduled !== undefined || (!pod.owner && goneAt !== undefined);

/** Waits for the cluster to come to rest, then compares how it ended too. A wait that runs out is a difference. */
export async function finalDifferences(actor: Actor, forecast: Forecast, timeline: Timeline, outcome: Outcome) {
	const {cluster, signal} = actor;
	const blocked = new Set(outcome.obstacles.map(({pod}) => pod.key));
	const awaited = forecast.pods.filter(
		({pod, fate, from}) => (fate === 'moved' || fate === 'pending') && from !== undefined && !blocked.has(pod),
	);
	const unsettled = () => {
		const ended = new Set(timeline.moves.filter((move) => hasEnded(move)).map((move) => move.pod.key));
		return awaited.flatMap(({pod}) => (ended.has(pod) ? [] : pod));
	};

	const readyIn = (workload: string) => countHealthy(cluster.state.podsOf(workload));
	const short = () => forecast.workloads.filter(({workload, finalReady}) => readyIn(workload) < finalReady);
	const soFar = () => differences(forecast, timeline, outcome);
	const isAtRest = () => unsettled().length === 0 && (short().length === 0 || soFar().length > 0);
	await cluster.until(isAtRest, {deadline: cluster.now() + forecast.seconds * 1000 + recoveryAllowance, signal});
	return [
		...soFar(),
		...short().map(({workload, finalReady}) => message('differs-final', workload, readyIn(workload), finalReady)),
		...(unsettled().length > 0 ? [message('differs-unsettled', unsettled())] : []),
	];
}
