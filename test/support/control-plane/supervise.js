import {fork} from 'node:child_process';
import {once} from 'node:events';

/** Starts supervisor.js. It keeps this process alive only while a call is waiting for its answer. */
export function supervise() {
	const child = fork(new URL('supervisor.js', import.meta.url), {
		detached: true,
		execArgv: [],
		stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
	});
	const exited = once(child, 'exit');
	const waiting = new Map();
	let lastId = 0;

	function settle({id, result, error}) {
		const {resolve, reject} = waiting.get(id);
		waiting.delete(id);
		if (waiting.size === 0 && child.connected) {
			child.unref();
			child.channel.unref();
		}

		return error ? reject(new Error(error)) : resolve(result);
	}

	child.on('message', settle);
	child.on('exit', () => {
		for (const id of waiting.keys()) {
			settle({id, error: 'The control plane has stopped.'});
		}
	});

	return {
		pid: child.pid,
		call: (method, argument) =>
			new Promise((resolve, reject) => {
				if (!child.connected) {
					throw new Error('The control plane has stopped.');
				}

				waiting.set(++lastId, {resolve, reject});
				child.ref();
				child.send({id: lastId, method, argument});
			}),
		async stop() {
			child.ref();
			if (child.connected) {
				child.disconnect();
			}

			await exited;
		},
	};
}
