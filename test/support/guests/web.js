// A real HTTP server, and what stands in for its Service.
import {once} from 'node:events';
import http from 'node:http';
import {isReady} from '../control-plane/index.js';
import {deployment} from '../manifests.js';

const port = 8080;

/** A Deployment of a shell script. `container` has more fields for its container. */
export const script = (name, text, {container, ...options} = {}) =>
	deployment(name, {
		containers: [{name: 'main', image: 'busybox:1.35', command: ['sh', '-c', text], ...container}],
		...options,
	});

/** The sleep keeps a pod serving until the balancer has dropped it. */
export const webServer = (name, options) =>
	script(name, `trap 'exit 0' TERM; httpd -f -p ${port} -h /etc & wait`, {
		container: {
			readinessProbe: {httpGet: {path: '/hostname', port}, periodSeconds: 1, timeoutSeconds: 10},
			resources: {requests: {cpu: '300m'}},
			lifecycle: {preStop: {sleep: {seconds: 3}}},
		},
		...options,
	});

/**
Listens on loopback, and passes each request to the next ready pod of `app` that is not terminating. It never retries,
and answers 503 if there is none. The answer is the pod's name. `troubles` describes failed and slow requests.
*/
export async function startBalancer(cluster, app) {
	const forwarded = new Map();
	const troubles = [];
	let turn = 0;

	async function pass() {
		const pods = await cluster.list('Pod', {labelSelector: `app=${app}`});
		const ready = pods.filter((pod) => isReady(pod));
		if (ready.length === 0) {
			return {status: 503, body: 'No pod is ready'};
		}

		const {metadata, spec, status} = ready[turn++ % ready.length];
		if (!forwarded.has(metadata.uid)) {
			forwarded.set(metadata.uid, cluster.forward({node: spec.nodeName, address: status.podIP, port}));
		}

		const reply = await fetch(`http://127.0.0.1:${await forwarded.get(metadata.uid)}/hostname`);
		return {status: reply.status, body: await reply.text()};
	}

	const server = http.createServer(async (_, response) => {
		const start = Date.now();
		const {status, body} = await pass().catch((error) => ({status: 502, body: String(error.cause ?? error)}));
		response.writeHead(status).end(body);
		if (status !== 200 || Date.now() - start > 1000) {
			troubles.push(`${new Date(start).toISOString()} ${status} after ${Date.now() - start} ms: ${body.trim()}`);
		}
	});
	await once(server.listen(0, '127.0.0.1').unref(), 'listening');
	return {
		url: `http://127.0.0.1:${server.address().port}/`,
		troubles,
		close: () => server.close().closeAllConnections(),
	};
}
