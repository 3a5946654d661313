// An admission webhook that the API server really calls, through a Service.
import {Buffer} from 'node:buffer';
import {once} from 'node:events';
import https from 'node:https';
import {json} from 'node:stream/consumers';
import {createAuthority} from '../support/control-plane/certificates.js';
import {isReady} from '../support/control-plane/index.js';

// The API server dials a Service's cluster IP. With these on loopback, it needs no cluster network to reach one.
export const serviceRange = '127.96.0.0/16';
const clusterIp = '127.96.0.10';

export const backend = 'policy';

/** Admits everything while a backend pod is ready, and fails otherwise, as a Service with no endpoint does. */
export async function serveWebhook(cluster) {
	const {certificate, key} = await createAuthority(`${backend}.default.svc`);
	const calls = {all: 0, failed: 0};

	async function review(incoming) {
		const {apiVersion, kind, request} = await json(incoming);
		const pods = await cluster.list('Pod', {namespace: 'default', labelSelector: `app=${backend}`});
		calls.all++;
		if (pods.every((pod) => !isReady(pod))) {
			calls.failed += request.dryRun ? 0 : 1;
			throw new Error('No backend is ready.');
		}

		return JSON.stringify({apiVersion, kind, response: {uid: request.uid, allowed: true}});
	}

	const server = https.createServer({cert: certificate, key}, async (incoming, response) => {
		try {
			response.setHeader('content-type', 'application/json').end(await review(incoming));
		} catch {
			response.writeHead(503).end();
		}
	});
	await once(server.listen(0, clusterIp), 'listening');
	const {port} = server.address();

	return {
		calls,
		async register({kind, ...hook}) {
			const metadata = {name: backend};
			const spec = {selector: {app: backend}, clusterIPs: [clusterIp], ports: [{port}]};
			const clientConfig = {
				service: {namespace: 'default', name: backend, port},
				caBundle: Buffer.from(certificate).toString('base64'),
			};
			const fixed = {name: 'policy.example.com', admissionReviewVersions: ['v1'], sideEffects: 'None', clientConfig};
			await cluster.apply(
				{
					apiVersion: 'v1',
					kind: 'Service',
					metadata,
					spec: {...spec, ...Object.fromEntries([['clusterIP', clusterIp]])},
				},
				{apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata, webhooks: [{...fixed, ...hook}]},
			);
		},
		close() {
			server.close();
			server.closeAllConnections();
		},
	};
}
