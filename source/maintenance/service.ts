import {isNodeReady} from '../api/nodes.ts';
import {isDaemon, isHealthy} from '../api/pods.ts';
import {cordonTaint} from '../api/taints.ts';
import {listed} from '../base/text.ts';
import {perform} from '../operations/perform.ts';
import {unlessGone, writeEntry, type Entry} from './node-progress.ts';
import type {PlanRun} from './plan-run.ts';
import {runCommand} from './shell.ts';

/** A node in a roll's hands. */
export type NodeInService = {
	readonly name: string;
	readonly entry: Entry;
	/** The DaemonSets that must be ready on it afterwards. */
	readonly agents: readonly string[];
};

/** Notes in the journal that work on a node has begun, before anything is done to it. */
export async function admit(roll: PlanRun, name: string): Promise<NodeInService> {
	const node = roll.node(name);
	const known = roll.entry(name);
	const entry = known ?? {step: 'begun', wasCordoned: node?.isCordoned ?? false, bootId: node?.bootId ?? ''};
	await writeEntry(roll.actor, name, entry);
	// One that was already failing is not the maintenance's doing.
	const agents = roll.cluster.state
		.podsOn(name)
		.filter((pod) => isDaemon(pod) && (known !== undefined || isHealthy(pod)));
	return {name, entry, agents: agents.map((pod) => pod.workload)};
}

async function run(roll: PlanRun, node: string, flag: 'exec' | 'verify'): Promise<string | undefined> {
	const command = roll.options[flag];
	if (command === undefined) {
		return undefined;
	}

	if (roll.cluster.identity.mode !== 'live') {
		roll.log(node, `--${flag} is not run on a simulated cluster`);
		return undefined;
	}

	const log = (line: string) => {
		roll.log(node, line);
	};

	const failure = await runCommand(command, {node, timeout: roll.timeout, signal: roll.actor.signal, log});
	return failure && `The --${flag} command ${failure}.`;
}

/** Why the node is not fit for pods, or nothing if it is, or is gone. */
function ailmentOf(roll: PlanRun, {name, entry, agents}: NodeInService): string | undefined {
	const {state, identity} = roll.cluster;
	const node = state.get('Node', name);
	if (!node) {
		return undefined;
	}

	if (roll.options.waitReboot && identity.mode === 'live' && roll.node(name) && node.bootId === entry.bootId) {
		return `${name} has not rebooted`;
	}

	if (!isNodeReady(node) || node.taints.some(({key}) => /^node\.kubernetes\.io\/(not-ready|unreachable)$/.test(key))) {
		return `${name} is not Ready`;
	}

	const isUp = (agent: string) =>
		!state.workload(agent) || state.podsOn(name).some((pod) => pod.workload === agent && isHealthy(pod));
	const down = agents.filter((agent) => !isUp(agent));
	return down.length > 0 ? `${name} has no ready pod of ${listed(down)}` : undefined;
}

async function work(roll: PlanRun, patient: NodeInService): Promise<string | undefined> {
	const {name, entry} = patient;
	const {exec, awaitOperator} = roll.options;
	if (entry.step !== 'begun' || !roll.node(name) || (exec === undefined && !awaitOperator)) {
		return undefined;
	}

	roll.enter('working', [name]);
	const failure = await run(roll, name, 'exec');
	if (!failure && roll.node(name)) {
		await writeEntry(roll.actor, name, {...entry, step: 'worked'});
	}

	return failure;
}

async function verify(roll: PlanRun, patient: NodeInService): Promise<string | undefined> {
	const {name} = patient;
	roll.enter('verifying', [name]);
	const failure = await roll.waitOut(() => ailmentOf(roll, patient));
	return failure === undefined && roll.cluster.state.get('Node', name) ? run(roll, name, 'verify') : failure;
}

async function soak(roll: PlanRun, patient: NodeInService): Promise<string | undefined> {
	const {cluster, options, actor} = roll;
	if (options.soak) {
		roll.enter('soaking', [patient.name]);
	}

	const deadline = cluster.now() + (options.soak ?? 0);
	const relapse = options.soak
		? await cluster.until(() => ailmentOf(roll, patient), {deadline, signal: actor.signal})
		: undefined;
	return relapse && `While soaking, ${relapse}.`;
}

async function discharge(roll: PlanRun, {name, entry}: NodeInService): Promise<string | undefined> {
	const {cluster, actor} = roll;
	if (!roll.node(name)) {
		roll.log(name, 'deleted or replaced, which counts as done');
		return undefined;
	}

	if (entry.wasCordoned) {
		roll.log(name, 'was cordoned before, and stays so');
	} else {
		await unlessGone(cluster, name, async () => perform({type: 'uncordon', nodes: [name]}, actor));
	}

	await writeEntry(actor, name, {...entry, step: 'done'});
	// Until the control plane lifts its taint, the next wave's pods could not come here.
	const isTainted = () =>
		!roll.node(name)?.isCordoned && roll.node(name)?.taints.some(({key}) => key === cordonTaint.key);
	return roll.waitOut(() => (isTainted() ? `${name} is still tainted as unschedulable` : undefined));
}

/** Takes a drained node through its maintenance and back into service. Resolves with why not. */
export async function service(roll: PlanRun, patient: NodeInService): Promise<string | undefined> {
	for (const step of [work, verify, soak, discharge]) {
		const failure = await step(roll, patient);
		if (failure) {
			return failure;
		}
	}

	roll.enter('done', [patient.name]);
	return undefined;
}
