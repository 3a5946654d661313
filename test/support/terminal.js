import {closeSync, constants, openSync} from 'node:fs';
import {setTimeout as delay} from 'node:timers/promises';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';
import {nodePath} from './cli.js';
import {cliPath, safeEnvironment} from './environment.js';
import {Watcher} from './watcher.js';

const namedKeys = {
	enter: '\r',
	escape: '\u001B',
	space: ' ',
	tab: '\t',
	'shift+tab': '\u001B[Z',
	backspace: '\u007F',
	delete: '\u001B[3~',
	up: '\u001B[A',
	down: '\u001B[B',
	right: '\u001B[C',
	left: '\u001B[D',
	home: '\u001B[H',
	end: '\u001B[F',
	pageup: '\u001B[5~',
	pagedown: '\u001B[6~',
};

function bytesOf(key) {
	if (/^ctrl\+[a-z]$/v.test(key)) {
		return String.fromCodePoint(key.codePointAt(5) - 96);
	}

	if (!(key in namedKeys) && [...key].length !== 1) {
		throw new Error(
			`No key is called ${key}. Use one character, ctrl+LETTER or: ${Object.keys(namedKeys).join(', ')}.`,
		);
	}

	return namedKeys[key] ?? key;
}

/** A program in a real pseudo-terminal, drawn by a headless xterm. */
class Terminal {
	/** Everything that the program wrote, control sequences included. */
	raw = '';
	#process;
	#typing;
	#hasExited = false;
	#watcher = new Watcher(() => this.screen());

	constructor(arguments_, {program, columns = 120, rows = 40, env, cwd}) {
		this.xterm = new xterm.Terminal({cols: columns, rows, allowProposedApi: true});
		this.#process = pty.spawn(program ?? nodePath, program ? arguments_ : [cliPath, ...arguments_], {
			cols: columns,
			rows,
			cwd,
			env: safeEnvironment({TERM: 'xterm-256color', COLORTERM: 'truecolor', ...env}),
		});
		this.pid = this.#process.pid;
		// When the last holder of a terminal closes it, Node drops whatever it has yet to read from the other end.
		const held = openSync(this.#process.ptsName, constants.O_NOCTTY);
		this.#process.onData((data) => {
			this.raw += data;
			this.xterm.write(data);
		});
		this.xterm.onWriteParsed(() => {
			// A frame that is marked as one update is judged only once it is whole.
			if (!this.xterm.modes.synchronizedOutputMode) {
				this.#watcher.changed();
			}
		});
		// Answers to the program's queries, such as the cursor's position.
		this.xterm.onData((data) => this.#write(data));
		this.exit = new Promise((resolve) => {
			this.#process.onExit(({exitCode, signal}) => {
				closeSync(held);
				this.#hasExited = true;
				this.xterm.write('', () => {
					this.#watcher.ended();
					resolve(signal ? 128 + signal : exitCode);
				});
			});
		});
	}

	get isAlternateScreen() {
		return this.xterm.buffer.active.type === 'alternate';
	}

	lines() {
		const buffer = this.xterm.buffer.active;
		return Array.from({length: this.xterm.rows}, (_, row) =>
			buffer.getLine(buffer.baseY + row).translateToString(true),
		);
	}

	screen() {
		return this.lines().join('\n');
	}

	/** Sends text in one piece, as a paste does. */
	type(text) {
		return this.#send([text]);
	}

	/** Sends keys one by one. Calls keep their order, whether or not they are awaited. */
	press(...keys) {
		return this.#send(keys.map((key) => bytesOf(key)));
	}

	waitFor(wanted, options) {
		return this.#watcher.waitFor(wanted, options);
	}

	resize(columns, rows) {
		this.xterm.resize(columns, rows);
		this.#process.resize(columns, rows);
	}

	kill(signal = 'SIGTERM') {
		if (!this.#hasExited) {
			this.#process.kill(signal);
		}
	}

	async close() {
		this.kill('SIGKILL');
		await this.exit;
	}

	#write(bytes) {
		if (!this.#hasExited) {
			this.#process.write(bytes);
		}
	}

	#send(pieces) {
		const typing = this.#typing;
		this.#typing = (async () => {
			await typing;
			for (const bytes of pieces) {
				const written = this.raw.length;
				this.#write(bytes);
				// Keys that a program reads together count as a paste, or after Escape as Alt with a key. So let it answer first.
				const timeout = bytes === namedKeys.escape ? 1000 : 200;
				await this.waitFor(() => this.raw.length > written, {timeout}).catch(() => undefined);
				await (bytes === namedKeys.escape && delay(100));
			}
		})();
		return this.#typing;
	}
}

/** Runs the built program, or `options.program`, in a terminal. */
export const openTerminal = (arguments_ = [], options = {}) => new Terminal(arguments_, options);
