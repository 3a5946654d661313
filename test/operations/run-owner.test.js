import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {syncBuiltinESMExports} from 'node:module';
import os from 'node:os';
import process from 'node:process';
import test from 'ava';
import {journalEntries} from '../../source/operations/journal-format.ts';
import {currentOwner, isRunning, newRun} from '../../source/operations/run.ts';
import {waitFor} from '../support/wait-for.js';

function ownerOn(user, host) {
	process.env.USER = user;
	os.hostname = () => host;
	syncBuiltinESMExports();
	return currentOwner();
}

const runOf = (pid) => ({id: 'earlier0', owner: currentOwner(), pid, title: 'plan', startedAt: 0});

function start(t, script) {
	const child = spawn('/bin/sh', ['-c', script]);
	t.teardown(() => child.kill());
	return child;
}

test.serial('names that fit are kept, and those that are cut stay apart', (t) => {
	t.is(ownerOn('twelve_chars', 'a-host-of-22-character'), 'twelve-chars@a-host-of-22-character');
	t.not(ownerOn('ci', 'gitlab-runner-platform-prod-01'), ownerOn('ci', 'gitlab-runner-platform-prod-02'));
	t.not(ownerOn('service-account-a', 'host'), ownerOn('service-account-b', 'host'));
});

test.serial('the longest owner fits in the label of a scale', (t) => {
	ownerOn('é'.repeat(40), 'h.'.repeat(100));
	const run = {...newRun('scale', Date.now()), pid: 4_194_304};
	const {labels} = journalEntries([{field: 'replicas', run, prior: '100000', written: '100001', at: Date.now()}]);
	t.regex(Object.values(labels)[0], /^[a-z\d][\w.\-]{0,61}[a-z\d]$/iv);
});

test.serial('a run of this process is running, whatever the clock of its cluster', (t) => {
	t.true(isRunning(newRun('drain', 0), 0));
	t.false(isRunning(runOf(process.pid), 0));
	t.is(isRunning({...runOf(process.pid), owner: 'someone@else'}), undefined);
});

for (const platform of new Set([process.platform, 'darwin'])) {
	const pretend = (t) => {
		const real = process.platform;
		Object.defineProperty(process, 'platform', {value: platform});
		t.teardown(() => Object.defineProperty(process, 'platform', {value: real}));
	};

	test.serial(`a process that started after a run last wrote is not that run (${platform})`, async (t) => {
		const child = start(t, 'exec sleep 60');
		pretend(t);
		t.true(isRunning(runOf(child.pid), Date.now()));
		t.false(isRunning(runOf(child.pid), Date.now() - 10_000));
		child.kill();
		await once(child, 'exit');
		t.false(isRunning(runOf(child.pid), Date.now()));
	});

	test.serial(`a zombie is not running (${platform})`, async (t) => {
		const [output] = await once(start(t, 'sleep 0.2 & echo $!; exec sleep 60').stdout, 'data');
		const pid = Number(output);
		pretend(t);
		await waitFor(() => isRunning(runOf(pid)) === false, 'the child to count as ended');
		t.true(process.kill(pid, 0));
	});
}
