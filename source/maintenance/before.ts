// `--before`: the operator's command for a node that is about to be drained.
import {message} from '../base/message.ts';
import type {Forecast} from '../forecast/types.ts';
import {eachSettled} from '../operations/settled.ts';
import {digestOf} from './node-progress.ts';
import type {PlanRun} from './plan-run.ts';
import type {Setback} from './progress.ts';
import {checkWave} from './wave-check.ts';
import {runWave} from './wave.ts';
import {runOn} from './work.ts';

/** A node that has had its maintenance and awaits only its checks has no pods left to lose. */
export const isToDrain = (roll: PlanRun, name: string) => (roll.entries.get(name)?.step ?? 'begun') === 'begun';

/** A drain that is only taken up again has had it, unless the node has been back in service since. */
const hasHadIt = (roll: PlanRun, name: string) =>
	roll.entries.get(name)?.before === digestOf(roll.options.before) && roll.node(name)?.isCordoned;

/** `cordoned` gathers the nodes that the command has cordoned. Such a cordon is the roll's own. */
type Preparation = {readonly due: readonly string[]; readonly cordoned: string[]};

/** A cordon is journalled as soon as it is seen, since a roll that is killed never sees the command end. */
async function adoptingCordon<Result>(roll: PlanRun, node: string, command: Promise<Result>, cordoned: string[]) {
	let adoption: Promise<unknown> | undefined;
	const stopWatching = roll.cluster.subscribe(() => {
		if (roll.node(node)?.isCordoned) {
			// If this fails, the one below tries again and says why.
			adoption ??= Promise.allSettled([roll.onCordon(node, 'adoptCordon')]);
		}
	});
	try {
		return await command;
	} finally {
		stopWatching();
		await adoption;
		if (roll.node(node) && (await roll.onCordon(node, 'adoptCordon'))) {
			cordoned.push(node);
		}
	}
}

async function prepareAndRun(
	roll: PlanRun,
	nodes: readonly string[],
	{due, cordoned}: Preparation,
): Promise<Setback[]> {
	await roll.patiently(async () => roll.lock?.confirm());
	roll.enter('preparing', due);
	const running = due.map(async (node): Promise<Setback[]> => {
		const command = runOn(roll, node, 'before');
		const failure = await (roll.node(node)?.isCordoned ? command : adoptingCordon(roll, node, command, cordoned));
		return failure ? [{nodes: [node], reason: message('before-failed', failure)}] : [];
	});
	// Neither a failure nor an interruption may leave a command running.
	await Promise.allSettled(running);
	const results = await Promise.all(running);
	const failed = results.flat();
	const rest = nodes.filter((node) => !failed.some((setback) => setback.nodes.includes(node)));
	if (rest.length === 0) {
		return failed;
	}

	// The command may have taken long, and moved pods.
	const check = await checkWave(
		roll,
		rest.filter((node) => isToDrain(roll, node) && roll.node(node)),
	);
	return [
		...failed,
		...('forecast' in check ? await runWave(roll, rest, check.forecast) : [{...check.setback, nodes: rest}]),
	];
}

/** As `runWave`, for the nodes on which the command succeeds. The others are left as they were. */
export async function runPreparedWave(roll: PlanRun, nodes: readonly string[], forecast: Forecast): Promise<Setback[]> {
	const due = nodes.filter((node) => isToDrain(roll, node) && !hasHadIt(roll, node));
	if (roll.options.before === undefined || due.length === 0) {
		return runWave(roll, nodes, forecast);
	}

	const cordoned: string[] = [];
	try {
		return await prepareAndRun(roll, nodes, {due, cordoned});
	} finally {
		// With no note on it, a later roll would take such a node to have been cordoned all along.
		const untouched = cordoned.filter((node) => !roll.entries.has(node));
		await eachSettled(untouched, async (node) => roll.onCordon(node, 'liftCordon'));
	}
}
