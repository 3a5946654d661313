import {once} from 'node:events';
import net from 'node:net';
import {createInterface} from 'node:readline';

/**
A command for `--exec` that runs for as long as the test says.

`onStart(node)` is called as each one starts, and the command ends, with 0, when that has resolved.
*/
export async function startGate(t, onStart = () => undefined) {
	const started = [];
	const running = new Set();
	const server = net.createServer(async (socket) => {
		const [node] = await once(createInterface({input: socket.on('error', () => undefined)}), 'line');
		const command = {node, socket};
		started.push(node);
		running.add(command);
		socket.once('close', () => running.delete(command));
		await onStart(node);
		socket.end('\n');
	});
	await once(server.listen(0, '127.0.0.1'), 'listening');
	t.teardown(() => {
		server.close();
		for (const {socket} of running) {
			socket.destroy();
		}
	});
	return {
		command: `bash -c 'exec 3<>/dev/tcp/127.0.0.1/${server.address().port}; echo "$NODE" >&3; read <&3'`,
		started,
		running: () => [...running].map(({node}) => node),
	};
}

/** A promise that the test resolves, as `open`. */
export function latch() {
	let open;
	const opened = new Promise((resolve) => {
		open = resolve;
	});
	return {open, opened};
}
