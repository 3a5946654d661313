import {once} from 'node:events';
import http from 'node:http';

/** A server on loopback until the test ends. `handle` may be replaced at any time. */
export async function startServer(t, handle = (_request, response) => response.end('ok')) {
	const site = {handle, requests: [], connections: 0};
	const server = http.createServer((request, response) => {
		site.requests.push(request);
		site.handle(request, response);
	});
	server.on('connection', () => site.connections++);
	await once(server.listen(0, '127.0.0.1'), 'listening');
	site.url = `http://127.0.0.1:${server.address().port}`;
	site.close = () => server.close().closeAllConnections();
	t.teardown(site.close);
	return site;
}

export const answering = (status, headers) => (_request, response) => response.writeHead(status, headers).end();
