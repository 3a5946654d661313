// The harm in a safe wave that another order might avoid: a risk that is accepted is still not spent freely.
import {splitWorkloadId} from '../api/kinds.ts';
import {traitsOf} from '../api/owners.ts';
import {causes, problemKey} from '../forecast/causes.ts';
import type {Forecast, Risk} from '../forecast/types.ts';
import type {ClusterState} from '../state/state.ts';
import {healthyIn} from '../state/workloads.ts';
import {isDelicate} from './pools.ts';
import type {Wave} from './search.ts';

/** The nodes of a wave that hold the pods at risk. */
export function hostsOf(state: ClusterState, nodes: readonly string[], risks: readonly Risk[]): string[] {
	const hosts = new Set(risks.flatMap(({pods}) => pods).map((key) => state.get('Pod', key)?.node));
	return nodes.filter((node) => hosts.has(node));
}

const finalReadyOf = ({workloads}: Forecast, id: string) =>
	workloads.find(({workload}) => workload === id)?.finalReady ?? Infinity;

/** The accepted harms that come of taking these nodes together: none of the nodes does as much alone. */
export async function needlessRisks(
	state: ClusterState,
	{nodes, forecast}: Wave,
	alone: (node: string) => Promise<Wave>,
): Promise<Risk[]> {
	const harms = forecast.excused.filter(({verdict, cause}) => verdict === 'degraded' && !causes[cause].isInherent);
	const needless: Risk[] = [];
	for (const risk of nodes.length > 1 ? harms : []) {
		const hosts = hostsOf(state, nodes, [risk]);
		let isNeeded = hosts.length === 0;
		for (const node of hosts) {
			const {forecast: own} = await alone(node);
			isNeeded ||=
				own.excused.some((other) => problemKey(other) === problemKey(risk)) &&
				finalReadyOf(own, risk.workload) <= finalReadyOf(forecast, risk.workload);
		}

		needless.push(...(isNeeded ? [] : [risk]));
	}

	return needless;
}

/** The moves of Jobs and single replicas to one of these nodes, from which they will have to move again. */
export const wastedMoves = (state: ClusterState, {nodes, forecast}: Wave, toCome: ReadonlySet<string>) =>
	forecast.pods.flatMap(({pod: key, from = '', to = ''}) => {
		const pod = toCome.has(to) && nodes.includes(from) ? state.get('Pod', key) : undefined;
		return pod && isDelicate(state, pod) ? {from, to} : [];
	});

/** Each risk that `--accept` lets through, once. */
export function acceptedIn(waves: readonly Wave[]) {
	const excused = new Map(waves.flatMap(({forecast}) => forecast.excused).map((risk) => [problemKey(risk), risk]));
	return [...excused.values()].map(({cause, workload, text}) => ({cause, workload, text}));
}

/** A workload with no ready pod, while this node is drained. Without `seconds`, until the node is back. */
export type Downtime = {
	readonly workload: string;
	readonly node: string;
	readonly seconds?: number;
	/** It has none after the last wave either. */
	readonly staysDown?: boolean;
};

export function isServing(workload: string): boolean {
	const id = splitWorkloadId(workload);
	return id.kind !== 'Pod' && !traitsOf(id).runsToCompletion;
}

/** `last` is the cluster as the whole roll leaves it. */
export const downtimesIn = ({nodes, forecast}: Wave, last: ClusterState): Downtime[] =>
	forecast.workloads.flatMap(({workload, initialReady, minReady, secondsAtZero: seconds}) => {
		if (initialReady === 0 || minReady > 0 || !isServing(workload)) {
			return [];
		}

		const leaving = forecast.pods.filter((pod) => pod.workload === workload && pod.fate !== 'stays');
		const node = nodes.find((name) => leaving.some(({from}) => from === name)) ?? nodes[0] ?? '';
		return leaving.length > 0 ? {workload, node, seconds, staysDown: healthyIn(last, workload) === 0} : [];
	});

type Schedule = {readonly waves: ReadonlyArray<readonly string[]>; readonly down: readonly Downtime[]};

/** Waves are counted from 1, and as they stand now: a roll splits some, and a resumed one has fewer. */
export const downByWave = ({waves, down}: Schedule) =>
	down
		.map((downtime) => ({...downtime, wave: waves.findIndex((nodes) => nodes.includes(downtime.node)) + 1}))
		.filter(({wave}) => wave > 0)
		.toSorted((a, b) => a.wave - b.wave);
