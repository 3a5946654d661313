import https from 'node:https';
import {createInterface} from 'node:readline';
import {text} from 'node:stream/consumers';

/** Raw JSON over HTTPS. A reply outside 2xx throws an error with `status` and `body`. */
export function connect({server, ca, token}) {
	const agent = new https.Agent({ca, keepAlive: true, maxSockets: 16});

	async function open(method, path, body, type = 'application/json') {
		const response = await new Promise((resolve, reject) => {
			const headers = {authorization: `Bearer ${token}`, 'content-type': type};
			const payload = body === undefined ? undefined : new TextEncoder().encode(JSON.stringify(body));
			// Node frames the body of a DELETE only when told its length.
			headers['content-length'] = payload?.length ?? 0;
			https
				.request(server + path, {method, agent, headers}, resolve)
				.on('error', reject)
				.end(payload);
		});
		if (response.statusCode < 300) {
			return response;
		}

		const reply = await read(response);
		const error = new Error(`${method} ${path}: ${response.statusCode} ${reply.message ?? reply}`);
		throw Object.assign(error, {status: response.statusCode, body: reply});
	}

	async function request(method, path, body, type) {
		const patchType = Array.isArray(body) ? 'application/json-patch+json' : 'application/merge-patch+json';
		return read(await open(method, path, body, type ?? (method === 'PATCH' ? patchType : undefined)));
	}

	async function* pages(path) {
		let next = '';
		do {
			const page = await request('GET', withQuery(path, {limit: 500, continue: next}));
			next = page.metadata.continue;
			yield page;
		} while (next);
	}

	async function* watch(path, resourceVersion) {
		const response = await open('GET', withQuery(path, {watch: true, allowWatchBookmarks: true, resourceVersion}));
		try {
			for await (const line of createInterface({input: response})) {
				yield JSON.parse(line);
			}
		} finally {
			response.destroy();
		}
	}

	return {request, pages, watch, close: () => agent.destroy()};
}

/** For `catch`: lets the given HTTP statuses pass. */
export const ignore =
	(...statuses) =>
	(error) => {
		if (!statuses.includes(error.status)) {
			throw error;
		}
	};

export const withQuery = (path, query) => `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams(query)}`;

async function read(response) {
	const body = await text(response);
	return response.headers['content-type']?.includes('json') ? JSON.parse(body) : body;
}
