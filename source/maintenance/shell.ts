import {spawn} from 'node:child_process';
import {once} from 'node:events';
import process from 'node:process';
import {createInterface} from 'node:readline';
import {setTimeout as sleep} from 'node:timers/promises';
import {message, type Message} from '../base/message.ts';

type Options = {
	readonly node: string;
	readonly timeout: number;
	/** Kills it. */
	readonly signal?: AbortSignal;
	/** How long it has to end by itself, once it has been asked to. */
	readonly grace?: number;
	readonly log: (line: string) => void;
	readonly onStart?: (pid: number) => void;
};

const outputGrace = 200;

// Beyond this, about 25 days, a timer fires at once.
const longestTimer = 2 ** 31 - 1;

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
export async function runCommand(command: string, options: Options): Promise<Message | undefined> {
	const {node, timeout, signal, grace = 5000, log, onStart} = options;
	signal?.throwIfAborted();
	const env = {...process.env, ...Object.fromEntries(['NODE', 'KUBEDRILL_NODE'].map((name) => [name, node]))};
	// In a group of its own, so that Ctrl-C does not reach it, and killing it kills what it started.
	const child = spawn(command, {shell: true, env, stdio: ['ignore', 'pipe', 'pipe'], detached: true});
	await once(child, 'spawn');
	const leader = child.pid!;
	onStart?.(leader);
	for (const input of [child.stdout, child.stderr]) {
		createInterface({input}).on('line', log);
	}

	let ending: Promise<void> | undefined;
	const end = () => {
		ending ??= endGroup(leader, grace);
	};

	const timer = timeout < longestTimer ? setTimeout(end, timeout) : undefined;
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
	const [code, killer] = (await once(child, 'close')) as [number, string | undefined];
	if (ending) {
		await ending;
		return signal?.aborted ? message('command-killed') : message('command-late', timeout);
	}

	return code === 0 ? undefined : killer ? message('command-ended-by', killer) : message('command-exited', code);
}
