import {spawn} from 'node:child_process';
import {once} from 'node:events';
import process from 'node:process';
import {createInterface} from 'node:readline';
import {setTimeout as sleep} from 'node:timers/promises';
import {message, type Message} from '../base/message.ts';
import {longestTimeout} from '../cluster/observers.ts';

export type CommandOptions = {
	readonly node: string;
	/** What else it is told, by name: `zone` becomes `KUBEDRILL_ZONE`. */
	readonly facts?: Readonly<Record<string, string>>;
	readonly timeout: number;
	/** Kills it. */
	readonly signal?: AbortSignal;
	/** How long it has to end by itself, once it has been asked to. */
	readonly grace?: number;
	readonly log: (line: string) => void;
	/** Has the last word, once the process exists and before the command runs. If it throws, the command never does. */
	readonly beforeStart?: (pid: number) => Promise<void>;
};

/** Waits for a line, and so ends unstarted if this process dies first. */
const onceReleased = 'read -r _ && exec /bin/sh -c "$0" < /dev/null';

const outputGrace = 200;

/** Returns whether any process of the group was left to get the signal. */
function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
	try {
		return process.kill(-leader, signal);
	} catch {
		return false;
	}
}

/** The shell may go at once and leave a child that ignores SIGTERM, so it is the group that has to end. */
async function endGroup(leader: number, grace: number): Promise<void> {
	const deadline = Date.now() + grace;
	signalGroup(leader, 'SIGTERM');
	while (Date.now() < deadline && signalGroup(leader, 0)) {
		await sleep(50);
	}

	signalGroup(leader, 'SIGKILL');
}

/** Runs the operator's command, which gets the node's name only from its environment. Resolves with why it failed. */
export async function runCommand(command: string, options: CommandOptions): Promise<Message | undefined> {
	const {node, facts, timeout, signal, grace = 5000, log, beforeStart} = options;
	const told = Object.entries({...facts, node}).map(
		([name, value]) => [`KUBEDRILL_${name.toUpperCase()}`, value] as const,
	);
	const env = {...process.env, ...Object.fromEntries([['NODE', node], ...told])};
	// In a group of its own, so that Ctrl-C does not reach it, and killing it kills what it started.
	const child = spawn('/bin/sh', ['-c', onceReleased, command], {env, detached: true});
	await once(child, 'spawn');
	const leader = child.pid!;
	const closing = once(child, 'close');
	child.stdin.on('error', () => undefined);
	try {
		await beforeStart?.(leader);
		signal?.throwIfAborted();
		child.stdin.write('\n');
	} finally {
		child.stdin.end();
	}

	for (const input of [child.stdout, child.stderr]) {
		createInterface({input}).on('line', log);
	}

	let ending: Promise<void> | undefined;
	const end = () => {
		ending ??= endGroup(leader, grace);
	};

	const timer = timeout < longestTimeout ? setTimeout(end, timeout) : undefined;
	signal?.addEventListener('abort', end);
	child.once('exit', () => {
		clearTimeout(timer);
		signal?.removeEventListener('abort', end);
		// A daemon that it leaves behind would hold its output open for ever.
		setTimeout(() => {
			child.stdout.destroy();
			child.stderr.destroy();
		}, outputGrace).unref();
	});
	const [code, killer] = (await closing) as [number, string | undefined];
	if (ending) {
		await ending;
		return signal?.aborted ? message('command-killed') : message('command-late', timeout);
	}

	return code === 0 ? undefined : killer ? message('command-ended-by', killer) : message('command-exited', code);
}
