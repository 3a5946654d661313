import path from 'node:path';
import test from 'ava';
import {openConsole, without} from '../support/console.js';
import {temporaryFolder} from '../support/environment.js';

/** The demo, with its clock running sixteen times as fast. */
async function openDemo(t, ...arguments_) {
	const terminal = await openConsole(t, ['--demo', ...arguments_]);
	await terminal.after('+ + + +', '×16');
	return terminal;
}

test.serial('a drain is forecast, confirmed, shown as moves, stepped back through and undone', async (t) => {
	const terminal = await openDemo(t);
	const confirmation = await terminal.after('r', 'Drain worker-1?');
	for (const wanted of [
		/SAFE/v,
		/→ shop\/storefront-\w+ +worker-1 → worker-\d/v,
		/cannot be undone/v,
		/\$ kubectl drain worker-1/v,
	]) {
		t.regex(confirmation, wanted);
	}

	const done = await terminal.after('y', 'went as forecast');
	t.regex(done, /worker-1 +Cordoned/v);
	t.regex(done, /storefront +ready 6\/6 .* low [45]/v);
	t.regex(done, /1 change to undo/v);
	t.regex(await terminal.after('6', 'NEWEST FIRST'), /evicted +checkout-\w+ +worker-1 → worker-\d +✓ \d/v);

	await terminal.after('1 ,', 'REPLAY');
	await terminal.after('[ [ [ [ [ [ [ [ [ [', /worker-1 +Ready/v);
	t.regex(await terminal.after('r', 'The past cannot be changed'), /REPLAY/v);
	await terminal.after('escape', /worker-1 +Cordoned/v);

	t.regex(await terminal.after('U', 'Undo 1 run?'), /node\/worker-1 cordoned/v);
	t.regex(await terminal.after('y', without('to undo')), /worker-1 +Ready/v);
});

test.serial('a blocked drain names its budget, leaves the keys working, and can be cancelled', async (t) => {
	const terminal = await openDemo(t);
	t.regex(await terminal.after('j r', 'Drain worker-4?'), /BLOCKED/v);
	const blocked = await terminal.after('y', '1 blocked: ');
	t.regex(blocked, /DRAINING/v);
	t.regex(blocked, /⊘ reports|reports ⊘/v);
	await terminal.after('u', 'A drain is still evicting there');
	await terminal.after('l', '▸worker-5');
	t.regex(await terminal.after('x', 'Cancelled: '), /worker-4 +Cordoned/v);
	t.notRegex(terminal.screen(), /⊘/v);
});

test.serial('a drain that refuses a pod offers the flag, and shows it in the command', async (t) => {
	const terminal = await openDemo(t);
	t.regex(await terminal.after('j l r', 'e add --delete-emptydir-data'), /refused, and changes nothing/v);
	t.notRegex(await terminal.after('y', 'did not complete'), /Cordoned|to undo/v);
	await terminal.after('r', 'e add --delete-emptydir-data');
	t.regex(await terminal.after('e', /\$ kubectl drain .*--delete-emptydir-data/v), /Drain worker-5\?/v);
	t.notRegex(await terminal.after('n', without('Drain worker-5?')), /Cordoned|to undo/v);
});

test.serial('an action applies to every marked node, and a mistyped taint is explained', async (t) => {
	const terminal = await openDemo(t);
	await terminal.after('space l space t', 'Taint worker-1, worker-2');
	await terminal.type('drill=on:Never');
	await terminal.after('enter', 'is not a taint');
	await terminal.press('ctrl+u');
	await terminal.type('drill=on:NoSchedule');
	await terminal.after('enter', '$ kubectl taint nodes worker-1 worker-2 drill=on:NoSchedule');
	t.regex(await terminal.after('y', '2 changes to undo'), /│ drill=on:NoSchedule +││ drill=on:NoSchedule/v);
});

test.serial("a taint that would harm bystanders takes the node's name", async (t) => {
	const terminal = await openDemo(t);
	await terminal.after('j t', 'Taint worker-4');
	await terminal.type('drill:NoExecute');
	t.regex(await terminal.after('enter', 'Type worker-4 to go ahead'), /! shop\/reports/v);
	await terminal.after('y enter', 'That is not worker-4');
	await terminal.press('backspace');
	await terminal.type('worker-4');
	await terminal.after('enter', /worker-4 +Ready.*drill:NoExecute.*Done: Taint/sv);
});

test.serial('pasted text cannot start an action', async (t) => {
	const terminal = await openDemo(t);
	await terminal.type('\u001B[200~cy\u001B[201~');
	t.notRegex(await terminal.after('l', '▸worker-2'), /Cordon/v);
});

test.serial('a refused eviction is an error that stays until dismissed; scaling up cures it', async (t) => {
	const terminal = await openDemo(t);
	await terminal.press('3', '/');
	await terminal.type('reports');
	await terminal.after('enter e', /Evict shop\/reports\S+\?/v);
	await terminal.after('y', 'did not complete');
	t.regex(await terminal.after('S', 'Replicas:'), /did not complete/v);
	await terminal.after('2 enter', '--replicas=2');
	await terminal.after('y', /● ready.*● ready/sv);
	await terminal.after('escape', without('did not complete'));
});

test.serial('a forecast changes nothing, and its fix is tried on a twin only', async (t) => {
	const terminal = await openDemo(t);
	await terminal.after('j f', 'BLOCKED');
	await terminal.after('O', 'Forecast: Stop worker-1, worker-4');
	await terminal.after('r', 'Forecast: Drain worker-4');
	t.regex(await terminal.after('i', 'try on a twin'), /\$ kubectl (scale|patch)/v);
	t.regex(await terminal.after('1', 'Tried on a twin'), /twin of demo/v);
	await terminal.after('f', /SAFE|DEGRADED/v);
	await terminal.after('escape T', 'The twin is gone');
	t.notRegex(await terminal.after('f', 'BLOCKED'), /to undo/v);
});

test.serial('a stopped node goes NotReady and comes back', async (t) => {
	const terminal = await openDemo(t);
	await terminal.after('o', 'Stop worker-1?');
	await terminal.after('y', /worker-1 +NotReady/v);
	await terminal.after('o', 'Start worker-1?');
	t.regex(await terminal.after('y', /worker-1 +Ready/v), /up +worker-1/v);
});

test.serial('the audit colours the map, and lists findings with their fixes', async (t) => {
	const terminal = await openDemo(t);
	const screen = await terminal.after('A', '$ kubectl');
	t.regex(screen, /worker-1 +safe/v);
	t.regex(screen, /worker-4 +blocked/v);
	t.regex(screen, /⊘ blocked +A budget that can never.* reports +worker-4/v);
});

test.serial('a plan runs wave by wave, waiting for a key on each', async (t) => {
	const terminal = await openDemo(t);
	t.regex(await terminal.after('space l space P', 'WAVE'), /2 nodes in 2 waves/v);
	await terminal.after('enter', 'wave by wave?');
	t.regex(await terminal.after('y', 'Drained: worker-1'), /worker-1 +working/v);
	t.regex(await terminal.after('n', 'Drained: worker-2'), /worker-1 +done/v);
	t.notRegex(await terminal.after('n', 'Finished: 2 of 2 nodes done'), /to undo/v);
});

test.serial('Ctrl-C in `plan --run` exits with 130', async (t) => {
	const terminal = await openConsole(t, ['plan', 'worker-1', '--run', '--demo', '--yes']);
	await terminal.after('+ + + +', 'Drained: worker-1');
	await terminal.press('ctrl+c');
	t.is(await terminal.exit, 130);
});

test.serial('a wave that times out offers retry, skip and stop', async (t) => {
	const terminal = await openConsole(t, ['plan', 'worker-1', '--run', '--demo', '--yes', '--timeout', '100ms']);
	t.regex(await terminal.waitFor('worker-1 cannot go on'), /R retry {2}K skip {2}esc stop/v);
	t.regex(await terminal.after('K', '0 of 1 node done'), /worker-1 skipped, left cordoned/v);
});

test.serial('a lesson is given step by step, in French', async (t) => {
	const terminal = await openConsole(t, ['run', 'drain-under-pdb', '--demo', '--step', '--lang', 'fr']);
	await terminal.after('+ + + +', /1\/\d.* en pause/v);
	t.regex(await terminal.after('n', 'kind: Deployment'), /\$ kubectl apply/v);
	await terminal.after('f', 'Prévision : Appliquer');
	await terminal.after('escape m', 'replicas: 3');
	await terminal.after('escape N', 'm affiche le bilan');
	t.regex(await terminal.after('m', 'prêts au plus bas'), /✓ réussi.*│ critique +│ 1 +│ 2\/3/sv);
	await terminal.press('q');
	t.is(await terminal.exit, 0);
});

test.serial('what a console records is replayed, with play and seek', async (t) => {
	const file = path.join(temporaryFolder(), 'session.jsonl');
	const recording = await openDemo(t, '--record', file);
	await recording.after('c', 'Cordon worker-1?');
	await recording.after('y', 'Cordoned');
	await recording.press('q');
	t.is(await recording.exit, 0);

	const replay = await openConsole(t, ['replay', file]);
	t.regex(replay.screen(), /REPLAY/v);
	t.notRegex(replay.screen(), /drain|scenarios/v);
	t.regex(await replay.after('+ + + +', 'PAUSED'), /worker-1 +Cordoned.*cordon +worker-1/sv);
	await replay.after('[ [ [ [ [ [ [ [ [ [', /worker-1 +Ready/v);
	await replay.after('space', /worker-1 +Cordoned/v);
});
