import {spawn} from 'node:child_process';
import {once} from 'node:events';
import process from 'node:process';
import {createInterface} from 'node:readline';
import prettyMilliseconds from 'pretty-ms';

type Options = {
	readonly node: string;
	readonly timeout: number;
	readonly signal?: AbortSignal;
	readonly log: (line: string) => void;
};

const outputGrace = 200;
const stopGrace = 5000;

/** Runs the operator's command, which gets the node's name only from its environment. Resolves with why it failed. */
export async function runCommand(command: string, {node, timeout, signal, log}: Options): Promise<string | undefined> {
	signal?.throwIfAborted();
	const env = {...process.env, ...Object.fromEntries(['NODE', 'KUBEDRILL_NODE'].map((name) => [name, node]))};
	// In a group of its own, so that stopping it stops what it started.
	const child = spawn(command, {shell: true, env, stdio: ['ignore', 'pipe', 'pipe'], detached: true});
	for (const input of [child.stdout, child.stderr]) {
		createInterface({input}).on('line', log);
	}

	const kill = (how: NodeJS.Signals) => {
		if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) {
			process.kill(-child.pid, how);
		}
	};

	let isLate = false;
	const stop = () => {
		kill('SIGTERM');
		setTimeout(kill, stopGrace, 'SIGKILL').unref();
	};

	const timer = setTimeout(() => {
		isLate = true;
		stop();
	}, timeout);
	signal?.addEventListener('abort', stop);
	// A daemon that it leaves behind would hold its output open for ever.
	child.once('exit', () => {
		setTimeout(() => {
			child.stdout.destroy();
			child.stderr.destroy();
		}, outputGrace).unref();
	});
	try {
		const [code, killer] = (await once(child, 'close')) as [number | undefined, string | undefined];
		signal?.throwIfAborted();
		if (isLate) {
			return `did not finish in ${prettyMilliseconds(timeout)}`;
		}

		return code === 0 ? undefined : killer ? `was ended by ${killer}` : `exited with ${code}`;
	} finally {
		clearTimeout(timer);
		signal?.removeEventListener('abort', stop);
	}
}
