import test from 'ava';
import {openConsole} from '../support/console.js';

const panelRow = (screen) => screen.split('\n').findIndex((row) => row.includes('Étape '));

test.serial('steps 7 and 8 are presented at 80×24, with a step back and a jump', async (t) => {
	const command = ['run', 'lab-10.2', '--demo', '--step', '--start-at', '7.3', '--lang', 'fr'];
	const terminal = await openConsole(t, command, {columns: 80, rows: 24});
	const screens = [await terminal.waitFor(/▌ +tolerationSeconds: 4/v)];
	t.notRegex(screens[0], /apiVersion/v);
	screens.push(await terminal.after('+ n', /en pause.*✓ Les deux tournent/sv));
	await terminal.after('n', '▸ 7.4');
	screens.push(await terminal.after('n', /◔.*\d s/v));
	t.notRegex(await terminal.after('B', /en pause.*· tolerant reste/sv), /◔/v);
	await terminal.after('J', 'Aller à une étape');
	await terminal.after('G enter', '▸ 8.1');
	await terminal.after('J', '8.4');
	await terminal.after('j j j enter', '▸ 8.4');
	screens.push(await terminal.after('n', /en pause.*✓ node-3 reste isolé.*⊘.*Cannot evict pod/sv));
	t.is(new Set(screens.map((screen) => panelRow(screen))).size, 1);
});

test.serial('a lesson chosen on the general demo moves to the lab', async (t) => {
	const terminal = await openConsole(t, ['--demo']);
	await terminal.after('s', 'anti-affinity');
	t.regex(await terminal.after('n', 'paused'), /SIMULATED +demo-lab/v);
});
