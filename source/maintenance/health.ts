// Whether a node that has been worked on is fit for pods again.
import {gapsOf} from '../api/node-build.ts';
import {isNodeReady} from '../api/nodes.ts';
import {isDaemon, isHealthy, isMirror} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {message, type Sayable} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import type {Entry} from './node-progress.ts';
import type {PlanRun} from './plan-run.ts';
import {whyAiling} from './roots.ts';

const leasePoll = 1000;

/** A kubelet looks at its own status this often. */
const reportingTime = 10_000;

/** All of a node's static pods have the node as their owner, so each goes by its own name. */
const agentOf = (pod: Pod) => (isMirror(pod) ? pod.key : isDaemon(pod) ? pod.workload : undefined);

/** The DaemonSets and static pods that are ready on a node, or else all that it has. */
export const agentsOn = (state: ClusterState, node: string, areAllDue: boolean): string[] =>
	state.podsOn(node).flatMap((pod) => (areAllDue || isHealthy(pod) ? (agentOf(pod) ?? []) : []));

/** Why the node is not fit for pods, or nothing if it is, or is gone. */
export function ailmentOf(roll: PlanRun, name: string, {bootId, agents = []}: Entry): Sayable | undefined {
	const {state, identity} = roll.cluster;
	const node = state.get('Node', name);
	if (!node) {
		return undefined;
	}

	if (roll.options.waitReboot && identity.mode === 'live' && roll.node(name) && node.bootId === bootId) {
		return message('node-not-rebooted', name);
	}

	if (!isNodeReady(node) || node.taints.some(({key}) => /^node\.kubernetes\.io\/(not-ready|unreachable)$/.test(key))) {
		return message('node-not-ready', name);
	}

	const ready = agentsOn(state, name, false);
	const isDeleted = (agent: string) => agent.includes('/DaemonSet/') && !state.workload(agent);
	const down = agents.filter((agent) => !ready.includes(agent) && !isDeleted(agent));
	return down.length > 0 ? message('node-lacks-agents', name, down) : undefined;
}

/**
A node that is rebooting reads Ready for most of a minute, so its kubelet has to be heard from after the work.

The Lease is compared with itself, as the node's clock need not agree with this machine's. A new boot ID says as much.
*/
export async function awaitHeartbeat(roll: PlanRun, name: string, {bootId}: Entry): Promise<Sayable | undefined> {
	const {cluster, signal, timeout} = roll;
	const deadline = cluster.now() + timeout;
	const isSameBoot = () => roll.node(name)?.bootId === bootId;
	const renewedAt = async () => roll.patiently(async () => cluster.heartbeat?.(name));
	const last = isSameBoot() && !roll.options.waitReboot ? await renewedAt() : undefined;
	if (last === undefined) {
		return undefined;
	}

	const complaint = message('node-silent', name);
	roll.log(name, message('awaiting-heartbeat'));
	const listen = async () => {
		while (cluster.now() < deadline) {
			const hasRebooted = await cluster.until(() => !isSameBoot(), {deadline: cluster.now() + leasePoll, signal});
			if (hasRebooted ?? ((await renewedAt()) ?? last) !== last) {
				return undefined;
			}
		}

		return message('after-timeout', timeout, complaint);
	};

	return roll.waits.during({nodes: [name], timeout, why: () => complaint}, listen());
}

/** How the node falls short of `--until`. Nothing upgrades a simulated one, so it never does. */
export function shortfallOf({cluster, maintenance}: PlanRun, name: string): Sayable | undefined {
	const [node, until] = [cluster.state.get('Node', name), maintenance.plan.upgrade?.until];
	const [gap] = node && until && cluster.identity.mode === 'live' ? gapsOf(node, until) : [];
	return gap && message('node-on-old-build', name, gap.part, gap.actual, gap.wanted);
}

/** Waits for the node to be fit, and on the build. One that has rebooted without it is not waited for long. */
export async function awaitFit(roll: PlanRun, name: string, entry: Entry): Promise<Sayable | undefined> {
	const manner = {nodes: [name], roots: () => whyAiling(roll.cluster.state, name)};
	const complaint = () => ailmentOf(roll, name, entry) ?? shortfallOf(roll, name);
	const isBack = () => roll.node(name)?.bootId !== entry.bootId && !ailmentOf(roll, name, entry);
	const failure = await roll.waitOut(() => (isBack() ? undefined : complaint()), undefined, manner);
	if (failure ?? !shortfallOf(roll, name)) {
		return failure;
	}

	const timeout = Math.min(roll.timeout, reportingTime);
	const left = (await roll.waitOut(complaint, undefined, {...manner, timeout})) && shortfallOf(roll, name);
	return left ? message('back-on-old-build', left) : roll.waitOut(complaint, undefined, manner);
}
