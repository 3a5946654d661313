import {openTerminal} from './terminal.js';

/** The built console, once it has counted its pods. `terminal.after(keys, wanted)` presses keys and awaits a screen. */
export async function openConsole(t, arguments_, options) {
	const terminal = openTerminal(arguments_, {columns: 100, rows: 30, ...options});
	t.teardown(() => terminal.close());
	terminal.after = async (keys, wanted) => {
		await terminal.press(...keys.split(' '));
		return terminal.waitFor(wanted);
	};

	await terminal.waitFor(
		(screen) => /\d+ (?:nodes|nœuds?) {2}\d+ pod/v.test(screen) && !/loading|chargement/v.test(screen),
	);
	return terminal;
}

/** Matches a screen that no longer has this. */
export const without = (text) => (screen) => !screen.includes(text);
