import type {Node} from '../api/records.ts';
import {cordonTaint} from '../api/taints.ts';
import {message, type Sayable} from '../base/message.ts';
import type {Forecast} from '../forecast/types.ts';
import {journalOn} from '../operations/journal-format.ts';
import {agentsOn, ailmentOf, awaitFit, awaitHeartbeat, shortfallOf} from './health.ts';
import {digestOf, type Entry, type Target} from './node-progress.ts';
import type {PlanRun} from './plan-run.ts';
import {describeBuild} from './upgrade.ts';
import {runOn, work} from './work.ts';

/** Notes what a node must come back to, before anything is done to it. On a second try, the first notes still hold. */
export async function admit(
	roll: PlanRun,
	name: string,
	targets: readonly Target[],
	wave: Entry['wave'],
): Promise<void> {
	const [node, known] = [roll.node(name), roll.entries.get(name)];
	const earlier = known?.targets ?? [];
	const {before, gate} = roll.options;
	await roll.record(name, {
		step: 'begun',
		wasCordoned: node?.isCordoned ?? false,
		bootId: node?.bootId ?? '',
		// One that was already failing is not the maintenance's doing.
		agents: agentsOn(roll.cluster.state, name, known !== undefined),
		wave,
		...known,
		before: before && digestOf(before),
		owesGate: gate === undefined ? undefined : true,
		total: roll.stages.size,
		targets: [...earlier, ...targets.filter(([workload]) => !earlier.some(([other]) => other === workload))],
	});
}

/** Resolves with why the node cannot go on. */
type Step = (roll: PlanRun, name: string, entry: Entry, forecast: Forecast) => Promise<Sayable | undefined>;

const verify: Step = async (roll, name, entry) => {
	roll.enter('verifying', [name]);
	const silence = entry.step === 'worked' ? await awaitHeartbeat(roll, name, entry) : undefined;
	const failure = silence ?? (await awaitFit(roll, name, entry));
	const [node, {upgrade}] = [roll.node(name), roll.maintenance.plan];
	if (failure && node && shortfallOf(roll, name) && !ailmentOf(roll, name, entry)) {
		// The work did not take, so a retry or a resume does it again.
		await roll.record(name, {...entry, step: 'begun', bootId: node.bootId, work: undefined});
	} else if (upgrade && roll.cluster.identity.mode !== 'live') {
		roll.log(name, message('upgrade-simulated', describeBuild(upgrade.until)));
	}

	return failure === undefined && roll.cluster.state.get('Node', name) ? runOn(roll, name, 'verify') : failure;
};

const soak: Step = async (roll, name, entry) => {
	const {cluster, options, signal} = roll;
	if (!options.soak) {
		return undefined;
	}

	roll.enter('soaking', [name]);
	const deadline = cluster.now() + options.soak;
	const soaking = cluster.until(() => ailmentOf(roll, name, entry) ?? shortfallOf(roll, name), {deadline, signal});
	const relapse = await roll.waits.during(
		{nodes: [name], until: deadline, why: () => message('soak-goes-on', name)},
		soaking,
	);
	return relapse && message('while-soaking', relapse);
};

async function uncordon(roll: PlanRun, node: Node, entry: Entry, forecast: Forecast): Promise<void> {
	const {name} = node;
	// The cordon that it came with may have been lifted since, and this one be the roll's own.
	const isOwn = journalOn(node).changes.some(
		({field, run}) => field === 'cordon' && run.id === roll.maintenance.run.id,
	);
	if (entry.wasCordoned && !isOwn) {
		roll.log(name, message('stays-cordoned'));
	} else {
		await roll.onNode(name, async () => roll.guard.act({type: 'uncordon', nodes: [name]}, forecast));
	}
}

/** Returns to service a node that nobody has worked on, and forgets it, so that a resumed roll begins it anew. */
export async function giveBack(roll: PlanRun, name: string, forecast: Forecast): Promise<void> {
	const [node, entry] = [roll.node(name), roll.entries.get(name)];
	if (node && entry) {
		await uncordon(roll, node, entry, forecast);
		await roll.record(name);
		roll.entries.delete(name);
		roll.log(name, message('probe-node-given-back'));
	}

	roll.enter('waiting', [name]);
}

const discharge: Step = async (roll, name, entry, forecast) => {
	const node = roll.node(name);
	if (!node) {
		roll.log(name, message('replaced-counts-as-done'));
		return undefined;
	}

	await uncordon(roll, node, entry, forecast);
	const work = entry.work ?? digestOf(roll.options.exec);
	await roll.record(name, {...entry, step: 'done', doneAt: roll.cluster.now(), work, agents: undefined});
	// Until the control plane lifts its taint, the next wave's pods could not come here.
	const isTainted = () =>
		!roll.node(name)?.isCordoned && roll.node(name)?.taints.some(({key}) => key === cordonTaint.key);
	return roll.waitOut(() => (isTainted() ? message('node-still-tainted', name) : undefined), undefined, {
		nodes: [name],
	});
};

/** Takes a drained node through its maintenance and back into service. Resolves with why not. */
export async function service(roll: PlanRun, name: string, forecast: Forecast): Promise<Sayable | undefined> {
	for (const step of [work, verify, soak, discharge]) {
		roll.signal.throwIfAborted();
		const failure = await step(roll, name, roll.entries.get(name)!, forecast);
		if (failure) {
			return failure;
		}
	}

	roll.enter('done', [name]);
	return undefined;
}
