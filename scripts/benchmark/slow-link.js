import {once} from 'node:events';
import net from 'node:net';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {writeKubeconfig} from '../../test/support/control-plane/kubeconfig.js';
import {temporaryFolder} from '../../test/support/environment.js';

/** One direction of the link, which all connections share. Gives the time at which bytes sent now will arrive. */
function lane({roundTrip, megabits}) {
	let freeAt = 0;
	return (bytes) => {
		freeAt = Math.max(freeAt, performance.now()) + (bytes * 8) / (megabits * 1000);
		return freeAt + roundTrip / 2;
	};
}

function carry(from, to, arrivalOf) {
	let queue = Promise.resolve();
	const deliver = (bytes, action) => {
		const at = arrivalOf(bytes);
		queue = queue.then(() => at > performance.now() && delay(at - performance.now())).then(action);
	};

	from.on('data', (chunk) => deliver(chunk.length, () => to.write(chunk)));
	from.on('close', () => deliver(0, () => to.end()));
	from.on('error', () => undefined);
}

/** A relay on loopback to the cluster's API server, with a delay and a rate. `env` leads a program through it. */
export async function startSlowLink(cluster, link) {
	const [up, down] = [lane(link), lane(link)];
	const port = Number(new URL(cluster.server).port);
	const server = net.createServer({noDelay: true}, (near) => {
		const far = net.connect({host: '127.0.0.1', port, noDelay: true});
		// TCP's own handshake takes a round trip before the first byte can leave.
		const firstArrival = performance.now() + link.roundTrip * 1.5;
		carry(near, far, (bytes) => Math.max(firstArrival, up(bytes)));
		carry(far, near, down);
	});
	await once(server.listen(0, '127.0.0.1'), 'listening');
	const {ca, token} = cluster;
	const address = `https://127.0.0.1:${server.address().port}`;
	const kubeconfig = writeKubeconfig(path.join(temporaryFolder(), 'kubeconfig'), {server: address, ca, token});
	return {env: {...cluster.env, KUBECONFIG: kubeconfig}, close: () => server.close()};
}
