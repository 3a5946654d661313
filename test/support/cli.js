import {spawn} from 'node:child_process';
import {once} from 'node:events';
import process from 'node:process';
import {cliPath, safeEnvironment} from './environment.js';
import {Watcher} from './watcher.js';

/** The Node that runs the built program; the tests' own by default. */
export const nodePath = process.env.KUBEDRILL_TEST_NODE || process.execPath;

/** Starts any program without a terminal. `exit` resolves to `{code, signal, stdout, stderr}`. */
export function spawnProgram(program, arguments_, {env, input, cwd} = {}) {
	const child = spawn(program, arguments_, {env: safeEnvironment(env), cwd});
	const output = {stdout: '', stderr: ''};
	const watcher = new Watcher(() => output.stdout + output.stderr);
	for (const stream of ['stdout', 'stderr']) {
		child[stream].setEncoding('utf8').on('data', (text) => {
			output[stream] += text;
			watcher.changed();
		});
	}

	// A program may well exit without reading its input.
	child.stdin.on('error', () => undefined).end(input);

	async function finish() {
		try {
			const [code, signal] = await once(child, 'close');
			return {code, signal, ...output};
		} finally {
			watcher.ended();
		}
	}

	return {
		child,
		output,
		exit: finish(),
		kill: (signal) => child.kill(signal),
		waitFor: (wanted, options) => watcher.waitFor(wanted, options),
	};
}

export const spawnKubedrill = (arguments_ = [], options = {}) =>
	spawnProgram(nodePath, [cliPath, ...arguments_], options);

/** Runs the built program to its end. It never rejects on an exit code. */
export const kubedrill = (arguments_, options) => spawnKubedrill(arguments_, options).exit;
