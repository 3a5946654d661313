import {StringDecoder} from 'node:string_decoder';
import type {ApiObject} from '../api/objects.ts';
import {AccessError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Client} from './client.ts';
import {SilenceError, statusFailure, type Status} from './failures.ts';
import {afterSilence} from './timing.ts';

export type WatchEvent = {readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK'; readonly object: ApiObject};

type WatchOptions = {
	readonly path: string;
	readonly resourceVersion: string;
	readonly seconds: number;
	readonly controller: AbortController;
};

/** Resolves only if the server kept the watch for all of its time and then ended it, so that nothing was missed. */
export async function watch(
	client: Client,
	{path, resourceVersion, seconds, controller}: WatchOptions,
	receive: (event: WatchEvent) => void,
): Promise<void> {
	const {lag} = client.timing;
	const duration = seconds * 1000;
	const startedAt = performance.now();
	const decoder = new StringDecoder();
	let rest = '';
	const query = {watch: true, resourceVersion, allowWatchBookmarks: true, timeoutSeconds: seconds};
	const overdue = () => {
		const since = Date.now();
		return afterSilence(Math.max(0, startedAt + duration - performance.now()) + lag, () => {
			controller.abort(new SilenceError(since));
		});
	};

	let cancel: (() => void) | undefined;
	try {
		const patience = {begin: lag, pause: duration + lag};
		await client.stream({path, query, patience, signal: controller.signal}, (chunk) => {
			cancel?.();
			cancel = overdue();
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
	} finally {
		cancel?.();
	}

	if (rest || performance.now() - startedAt < duration * 0.95) {
		throw client.lost(new AccessError(message('link-watch-ended')));
	}
}
