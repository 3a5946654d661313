// The operator's own part: a command on a node that is cordoned and empty, once.
import {join} from 'shlex';
import {poolNameOf} from '../api/node-pools.ts';
import {domainOf, isControlPlane, rolesOf, zoneKeyOf} from '../api/nodes.ts';
import {readAs} from '../api/read/index.ts';
import type {Node} from '../api/records.ts';
import {RefusalError} from '../base/errors.ts';
import {message, type Message, type Sayable} from '../base/message.ts';
import {occupantsOf} from '../operations/drain-filters.ts';
import {isRunning} from '../operations/run.ts';
import {otherMemberOut} from './control-plane.ts';
import {digestOf, type Entry} from './node-progress.ts';
import type {PlanRun} from './plan-run.ts';
import {runCommand, type CommandOptions} from './shell.ts';
import {isUpgraded} from './upgrade.ts';

const processPoll = 500;

type Flag = 'before' | 'exec' | 'verify' | 'gate';

/** Every name is set, if only to nothing, so that none is inherited. */
function factsOf({cluster: {state, identity}, wave}: PlanRun, name: string) {
	const node = state.get('Node', name);
	return {
		role: node ? (isControlPlane(node) ? 'control-plane' : rolesOf(node).join(',') || 'worker') : '',
		pool: (node && poolNameOf(node)) ?? '',
		zone: domainOf(node, zoneKeyOf(state.nodes())) ?? '',
		wave: String(wave.number),
		context: identity.name,
		server: identity.server ?? '',
		kubectl: join(['kubectl', ...(identity.flags ?? [])]),
	};
}

/** Runs a command that was given, on a live cluster. Resolves with how it failed. A request to stop does not end it. */
export async function tryCommand(
	roll: PlanRun,
	node: string,
	flag: Flag,
	options: Pick<CommandOptions, 'log' | 'timeout' | 'beforeStart'>,
): Promise<Message | undefined> {
	const {busyNodes, killer} = roll.brakes;
	const beforeStart = async (pid: number) => {
		await options.beforeStart?.(pid);
		roll.signal.throwIfAborted();
		busyNodes.add(node);
	};

	try {
		const facts = factsOf(roll, node);
		return await runCommand(roll.options[flag]!, {...options, node, facts, signal: killer.signal, beforeStart});
	} finally {
		busyNodes.delete(node);
	}
}

/** Runs a command once, if it was given and the cluster is live. Resolves with why it failed. */
export async function runOn(
	roll: PlanRun,
	node: string,
	flag: Flag,
	beforeStart?: (pid: number) => Promise<void>,
): Promise<Sayable | undefined> {
	const {options, timeout, cluster, brakes} = roll;
	if (options[flag] === undefined) {
		return undefined;
	}

	if (cluster.identity.mode !== 'live') {
		roll.log(node, message('command-simulated', flag));
		return undefined;
	}

	const log = (line: string) => {
		roll.log(node, line);
	};

	if (flag === 'before') {
		roll.log(node, message('command-starts', flag));
	}

	const why = () => (brakes.busyNodes.has(node) ? message('command-runs', flag) : undefined);
	const running = tryCommand(roll, node, flag, {log, timeout, beforeStart});
	const failure = await roll.waits.during({nodes: [node], timeout, why}, running);
	return failure && message('command-failed', flag, failure);
}

/** A drained node must not go down after all. */
export class UnfitError extends RefusalError {}

/** The last look before a node is worked on. The server is asked, as the state may be a moment behind it. */
export async function checkFit(roll: PlanRun, name: string): Promise<void> {
	const {cluster, lock, maintenance} = roll;
	await roll.patiently(async () => lock?.confirm());
	const fresh = await roll.onNode(name, async () => readAs('Node', await cluster.fetch({kind: 'Node', name})) as Node);
	const away = await roll.waitOut(() => undefined);
	const pods = occupantsOf(cluster.state, name, maintenance.plan.drain, cluster.now()).map(({key}) => key);
	const objection = [
		away,
		fresh?.uid !== maintenance.plan.uids[name] && message('node-went', name),
		!(fresh?.isCordoned && roll.node(name)?.isCordoned) && message('node-opened', name),
		pods.length > 0 && message('node-occupied', name, pods),
		otherMemberOut(cluster.state, [name]),
	].find(Boolean);
	if (objection) {
		throw new UnfitError(objection);
	}
}

/** A command outlives a roll that is killed, and could reboot the node after a second one has given it back. */
async function awaitEarlierCommand(roll: PlanRun, name: string, {command}: Entry): Promise<Sayable | undefined> {
	const {cluster, maintenance, signal, timeout} = roll;
	if (!command || cluster.identity.mode !== 'live') {
		return undefined;
	}

	const isAlive = () => isRunning({...maintenance.run, ...command}, command.at) === true;
	const complaint = message('earlier-command-runs', command.pid);
	const deadline = cluster.now() + timeout;
	if (isAlive()) {
		roll.log(name, message('roll-waiting', complaint));
	}

	const outlast = async () => {
		while (isAlive() && cluster.now() < deadline) {
			await cluster.until(() => false, {deadline: cluster.now() + processPoll, signal});
		}
	};

	await roll.waits.during({nodes: [name], timeout, why: () => complaint}, outlast());
	return isAlive() ? message('after-timeout', timeout, complaint) : undefined;
}

async function execute(roll: PlanRun, name: string, entry: Entry): Promise<Sayable | undefined> {
	const {cluster, maintenance} = roll;
	const stopWatching = cluster.subscribe(({before, after}) => {
		const wasOpened = before?.kind === 'Node' && after?.kind === 'Node' && before.isCordoned && !after.isCordoned;
		if (wasOpened && after.name === name && roll.brakes.busyNodes.has(name)) {
			roll.log(name, message('opened-under-command'));
		}
	});
	return runOn(roll, name, 'exec', async (pid) => {
		await roll.record(name, {...entry, command: {owner: maintenance.run.owner, pid, at: Date.now()}});
		await checkFit(roll, name);
		roll.enter('working', [name]);
	}).finally(stopWatching);
}

/** Has a drained node worked on, by the command or by the operator before this, unless that is on record. */
export async function work(roll: PlanRun, name: string, entry: Entry): Promise<Sayable | undefined> {
	const {exec, awaitOperator} = roll.options;
	if (entry.step !== 'begun' || !roll.node(name) || (exec === undefined && !awaitOperator)) {
		return undefined;
	}

	// Someone has mended it by hand, and any reboot is behind it.
	if (exec && !entry.command && isUpgraded(roll.cluster.state, name, roll.maintenance.plan.upgrade?.until)) {
		roll.log(name, message('already-upgraded'));
		await roll.record(name, {...entry, step: 'worked', bootId: ''});
		return undefined;
	}

	const failure = exec && ((await awaitEarlierCommand(roll, name, entry)) ?? (await execute(roll, name, entry)));
	if (!failure && roll.node(name)) {
		await roll.record(name, {...entry, step: 'worked', work: digestOf(exec), command: undefined});
	}

	return failure;
}
