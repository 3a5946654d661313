import test from 'ava';
import {openConsole} from '../support/console.js';

test.serial('with a workload selected, s offers the drills first, aimed at it', async (t) => {
	const terminal = await openConsole(t, ['--demo'], {columns: 80, rows: 24});
	await terminal.after('4', 'storefront');
	await terminal.after('j', '▸coredns');
	t.regex(await terminal.after('s', 'SHOWS'), /SHOWS.*\n.*lose-a-pod .* → coredns/v);
	const ending = await terminal.after('enter + + +', 'Time to recover');
	t.regex(ending, /kube-system\/Deployment\/coredns +Measured +Forecast +Threshold/v);
});

test.serial('with none selected, a drill asks which workload', async (t) => {
	const terminal = await openConsole(t, ['--demo']);
	await terminal.after('s', 'SHOWS');
	await terminal.after('G enter', 'Which workload for lose-a-zone?');
	t.regex(await terminal.after('n', 'paused'), /Your workload loses a zone/v);
});
