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

test.serial('a twin is not offered during a lesson, and its refusal shows once', async (t) => {
	const terminal = await openConsole(t, ['run', 'lab-10.2', '--demo', '--step', '--start-at', '8.5']);
	await terminal.waitFor(/paused.*▸ 8\.5/sv);
	await terminal.after('l l', '▸node-3');
	t.notRegex(await terminal.after('i', 'Proven fixes'), /try on a twin/v);
	await terminal.after('escape', '▸ 8.5');
	await terminal.after('T', 'still running');
	const screen = await terminal.after('T h', '▸node-2');
	t.is(screen.match(/still running/gv).length, 1);
});

test.serial('a DaemonSet’s pod that a taint sends away is not said to be lost', async (t) => {
	const terminal = await openConsole(t, ['run', 'lab-10.2', '--demo', '--step', '--start-at', '7.4']);
	await terminal.waitFor(/paused.*▸ 7\.4/sv);
	const screen = await terminal.after('f', 'DEGRADED');
	t.regex(screen, /The DaemonSet recreates kube-system\/svclb.*svclb-traefik-\w+ +stopped/sv);
	t.regex(screen, /Nothing recreates \S+\/patient/v);
});

test.serial('at 80×24 in French, a dialog’s keys and the audit’s zones are whole', async (t) => {
	const terminal = await openConsole(t, ['--demo=production', '--lang', 'fr'], {columns: 80, rows: 24});
	await terminal.after('j', '▸worker-1');
	t.regex(await terminal.after('f', 'DÉGRADÉ'), /O panne de zone\s+échap fermer/v);
	await terminal.after('escape', 'Chronologie');
	t.regex(await terminal.after('A', 'a ! dégradé'), /a ! dégradé si perdue/v);
});
