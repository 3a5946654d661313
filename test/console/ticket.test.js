import {readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {openConsole} from '../support/console.js';
import {temporaryFolder} from '../support/environment.js';

async function fillIn(terminal, file, nodeTime) {
	await terminal.after('X', 'Node time');
	await terminal.press('ctrl+u');
	await terminal.type(file);
	await terminal.press('tab');
	await terminal.type(nodeTime);
}

test.serial("X writes a plan's ticket", async (t) => {
	const file = path.join(temporaryFolder(), 'ticket.html');
	const terminal = await openConsole(t, ['--demo']);
	await terminal.after('space l space P', 'WAVE');
	await fillIn(terminal, file, '12');
	await terminal.after('enter', 'not a duration');
	await terminal.after('m enter', 'Wrote');
	t.regex(readFileSync(file, 'utf8'), /<h2>GO<[^]*<td>25m<[^]*<svg/);
});

test.serial("X writes an audit's ticket, and asks before it replaces a file", async (t) => {
	const file = path.join(temporaryFolder(), 'ticket.md');
	writeFileSync(file, 'mine');
	const terminal = await openConsole(t, ['--demo']);
	await terminal.after('A', '$ kubectl');
	await fillIn(terminal, file, '12m');
	await terminal.after('enter', 'A file of that name exists');
	t.is(readFileSync(file, 'utf8'), 'mine');
	await terminal.after('y', 'Wrote');
	t.regex(readFileSync(file, 'utf8'), /^# Audit.*\n\n## NO-GO/);
});
