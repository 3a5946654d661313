import {once} from 'node:events';
import {existsSync} from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import process from 'node:process';
import test from 'ava';
import {runCommand} from '../../source/maintenance/shell.ts';
import {temporaryFolder} from '../support/environment.js';
import {waitFor} from '../support/wait-for.js';

async function shell(command, options) {
	const lines = [];
	const failure = await runCommand(command, {node: 'a', timeout: 60_000, log: (line) => lines.push(line), ...options});
	return {failure, lines};
}

test("a node's name reaches the command as text", async (t) => {
	t.deepEqual(await shell('echo "$NODE"', {node: '$(echo x); y'}), {failure: undefined, lines: ['$(echo x); y']});
});

test('a command that fails or outlasts its timeout says so', async (t) => {
	t.like(await shell('echo no >&2; exit 4'), {failure: {code: 'command-exited', facts: [4]}, lines: ['no']});
	t.like(await shell('sleep 60 | cat', {timeout: 50, grace: 200}), {failure: {code: 'command-late'}});
});

test('a timeout too long for a timer is no limit', async (t) => {
	for (const timeout of [Infinity, 720 * 3_600_000]) {
		t.deepEqual(await shell('sleep 0.1; echo worked', {timeout}), {failure: undefined, lines: ['worked']});
	}
});

test('a child that ignores SIGTERM is killed after its grace, though its shell has gone', async (t) => {
	const server = net.createServer().listen(0, '127.0.0.1');
	t.teardown(() => server.close());
	await once(server, 'listening');
	const killer = new AbortController();
	const stubborn = `bash -c 'trap "" TERM; cat < /dev/tcp/127.0.0.1/${server.address().port}' & wait`;
	const ending = shell(stubborn, {signal: killer.signal, grace: 200});
	const [connection] = await once(server, 'connection');
	const closed = once(connection.resume(), 'close');
	killer.abort();
	t.like(await ending, {failure: {code: 'command-killed'}});
	await closed;
});

test('a command that is refused at the last moment never runs', async (t) => {
	const mark = path.join(temporaryFolder(), 'ran');
	let leader;
	async function beforeStart(pid) {
		leader = pid;
		throw new Error('No.');
	}

	await t.throwsAsync(shell(`touch ${mark}`, {beforeStart}), {message: 'No.'});
	await waitFor(() => !isAlive(leader));
	t.false(existsSync(mark));
});

function isAlive(pid) {
	try {
		return process.kill(pid, 0);
	} catch {
		return false;
	}
}
