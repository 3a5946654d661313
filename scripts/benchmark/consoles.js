import {writeFileSync} from 'node:fs';
import path from 'node:path';
import {installed} from '../../test/support/control-plane/binaries.js';
import {temporaryFolder} from '../../test/support/environment.js';
import {openTerminal} from '../../test/support/terminal.js';

const size = {columns: 200, rows: 50};
// It stands on the selected node.
const marker = '▸';
const numberIn = (screen, pattern) => Number(pattern.exec(screen)?.[1].replaceAll(',', ''));

// How to open each console, and how to read from its screen the pods it counts, its first content and its selection.

export const kubedrillConsole = {
	name: 'kubedrill',
	async prepare(arguments_ = []) {
		return (env) => openTerminal(arguments_, {...size, env});
	},
	podCount: (screen) => numberIn(screen, /nodes +([\d,]+) pods/v),
	firstContent: marker,
	keys: ['right', 'left'],
	selection(terminal) {
		const lines = terminal.lines();
		const row = lines.findIndex((line) => line.includes(marker));
		return row === -1 ? undefined : `${row} ${lines[row].indexOf(marker)}`;
	},
};

export const k9sConsole = {
	name: 'k9s',
	async prepare() {
		const program = path.join(await installed('k9s', ['k9s']), 'k9s');
		const folder = temporaryFolder();
		// Its defaults, but for asking the internet for a newer release.
		writeFileSync(path.join(folder, 'config.yaml'), 'k9s:\n  skipLatestRevCheck: true\n');
		return (env) =>
			openTerminal(['-A', '-c', 'pods', '--splashless'], {...size, program, env: {...env, K9S_CONFIG_DIR: folder}});
	},
	podCount: (screen) => numberIn(screen, /pods\(all\)\[([\d,]+)\]/iv),
	firstContent: /node-\d{4}/v,
	keys: ['down', 'up'],
	selection(terminal) {
		const lines = terminal.lines();
		const header = lines.findIndex((line) => line.includes('NAMESPACE'));
		const background = (row) => terminal.xterm.buffer.active.getLine(row).getCell(4).getBgColor();
		const row = lines.findIndex((_, index) => index > header && background(index) !== background(header));
		return header === -1 || row === -1 ? undefined : row;
	},
};
