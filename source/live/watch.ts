import {StringDecoder} from 'node:string_decoder';
import type {ApiObject} from '../api/objects.ts';
import {AccessError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Client} from './client.ts';
import {statusFailure, type Status} from './failures.ts';

export type WatchEvent = {readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK'; readonly object: ApiObject};

type Watch = {path: string; resourceVersion: string; seconds: number; signal: AbortSignal};

/** Resolves only if the server kept the watch for all of its time and then ended it, so that nothing was missed. */
export async function watch(client: Client, asked: Watch, receive: (event: WatchEvent) => void): Promise<void> {
	const {path, resourceVersion, seconds, signal} = asked;
	const duration = seconds * 1000;
	const startedAt = performance.now();
	const decoder = new StringDecoder();
	let rest = '';
	const query = {watch: true, resourceVersion, allowWatchBookmarks: true, timeoutSeconds: seconds};
	await client.stream({path, query, duration, signal}, (chunk) => {
		const lines = (rest + decoder.write(chunk)).split('\n');
		rest = lines.pop() ?? '';
		for (const line of lines) {
			const event = client.parse<WatchEvent | {type: 'ERROR'; object: Status}>(line);
			if (event.type === 'ERROR') {
				throw statusFailure(client.context, event.object);
			}

			receive(event);
		}
	});
	if (rest || performance.now() - startedAt < duration * 0.95) {
		throw client.lost(new AccessError(message('link-watch-ended')));
	}
}
