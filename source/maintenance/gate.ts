// `--gate`: the operator's own test of whether the next wave may go.
import {message, type Sayable} from '../base/message.ts';
import {entriesOf} from './node-progress.ts';
import type {PlanRun} from './plan-run.ts';
import {runOn, tryCommand} from './work.ts';

const pause = 2000;
const longestQuote = 200;

/** Resolves with why it has not passed by the timeout. */
async function passFor(roll: PlanRun, node: string): Promise<Sayable | undefined> {
	const {cluster, signal, timeout} = roll;
	const deadline = cluster.now() + timeout;
	let complaint: Sayable | undefined;
	const repeat = async () => {
		for (let earlier = new Set<string>(); ;) {
			const [lines, known] = [new Set<string>(), earlier];
			let last = '';
			const log = (line: string) => {
				lines.add(line);
				last = line.trim().slice(0, longestQuote) || last;
				// The same output at every try would drown the log.
				if (!known.has(line)) {
					roll.log(node, line);
				}
			};

			const failure = await tryCommand(roll, node, 'gate', {log, timeout: Math.max(pause, deadline - cluster.now())});
			if (!failure) {
				roll.log(node, message('gate-passed'));
				return undefined;
			}

			// The last try is cut short by the deadline, and says less than the one before.
			const isCut = complaint !== undefined && failure.code === 'command-late';
			complaint = isCut ? complaint! : message('gate-shut', node, failure, last);
			earlier = lines;
			await cluster.until(() => false, {deadline: Math.min(deadline, cluster.now() + pause), signal});
			if (cluster.now() >= deadline) {
				return message('after-timeout', timeout, complaint);
			}
		}
	};

	roll.log(node, message('command-starts', 'gate'));
	return roll.waits.during({nodes: [node], timeout, why: () => complaint ?? message('command-runs', 'gate')}, repeat());
}

/** The nodes, finished or skipped midway, whose gate has yet to pass. A resumed roll asks once in any case, as time has gone by. */
function owing({stages, entries, wave, maintenance}: PlanRun): string[] {
	const owed = [...entries].flatMap(([node, entry]) =>
		entry.owesGate && ['done', 'skipped'].includes(stages.get(node)?.stage ?? '') ? node : [],
	);
	return owed.length === 0 && wave.number === 0 && maintenance.isResumed ? maintenance.done.slice(-1) : owed;
}

/** The operator goes on without it. Asked again, it would stand in the way of every later node's. */
export function waiveGate(roll: PlanRun): void {
	for (const node of owing(roll)) {
		const entry = roll.entries.get(node);
		if (entry) {
			roll.entries.set(node, {...entry, owesGate: undefined});
		}
	}
}

/** Has the gate pass for each finished node in turn. Resolves with why it did not. */
export async function awaitGate(roll: PlanRun): Promise<Sayable | undefined> {
	const {cluster, options, entries, stages, maintenance} = roll;
	// It could not pass while a node is still out, so it is asked once that one is back.
	const isAnyOut = [...entries.keys()].some((node) => stages.get(node)?.stage === 'waiting' && roll.node(node));
	for (const node of options.gate === undefined || isAnyOut ? [] : owing(roll)) {
		roll.signal.throwIfAborted();
		roll.gated = node;
		const failure = await (cluster.identity.mode === 'live' ? passFor(roll, node) : runOn(roll, node, 'gate'));
		roll.gated = undefined;
		if (failure) {
			return failure;
		}

		const entry = entries.get(node);
		if (entry?.owesGate) {
			const passed = {...entry, owesGate: undefined};
			entries.set(node, passed);
			// A node that was replaced has no note to bring up to date.
			await (entriesOf(cluster.state, maintenance.run).has(node) ? roll.record(node, passed) : undefined);
		}
	}

	return undefined;
}
