import {Buffer} from 'node:buffer';
import {setImmediate as nextTurn} from 'node:timers/promises';
import {constants, gunzipSync} from 'node:zlib';
import type {ApiObject} from '../../model/api.ts';
import {textOf, type Client} from './client.ts';

export type Page = {
	readonly metadata: {
		readonly resourceVersion: string;
		readonly continue?: string;
		readonly remainingItemCount?: number;
	};
	readonly items: readonly ApiObject[];
};

// Small enough to parse between two keystrokes.
const pageSize = 500;

/** The continue token comes before the items, so the next page can be asked for while this one is still arriving. */
function tokenAtHead(chunk: Uint8Array, isCompressed: boolean): string | undefined {
	const head = Buffer.from(chunk.subarray(0, 2048));
	const text = isCompressed ? gunzipSync(head, {finishFlush: constants.Z_SYNC_FLUSH}) : head;
	return /^[^\[]*"continue":"([\w\-]+)"/v.exec(text.toString('latin1'))?.[1];
}

function requestPage(client: Client, path: string, token: string | undefined, signal: AbortSignal) {
	let announce: ((token: string | undefined) => void) | undefined;
	const nextToken = new Promise<string | undefined>((resolve) => {
		announce = resolve;
	});
	const bytes = client.bytes({path, query: {limit: pageSize, continue: token}, signal}, (chunk, isCompressed) => {
		announce?.(tokenAtHead(chunk, isCompressed));
		announce = undefined;
	});
	// The failure itself is met when the page's turn comes.
	const settle = () => announce?.(undefined);
	bytes.then(settle, settle);
	return {bytes, nextToken};
}

/** One consistent listing, page by page. The server prepares each page while the one before is read. */
export async function* listPages(client: Client, path: string): AsyncGenerator<Page> {
	const controller = new AbortController();
	const request = (token?: string) => requestPage(client, path, token, controller.signal);
	try {
		for (let current: ReturnType<typeof request> | undefined = request(); current;) {
			const earlyToken: string | undefined = await current.nextToken;
			const next: typeof current | undefined = earlyToken ? request(earlyToken) : undefined;
			const bytes: Uint8Array = await current.bytes;
			await nextTurn();
			const page: Page = client.parse(textOf(bytes));
			if (!Array.isArray(page.items)) {
				throw client.garbled();
			}

			current = next ?? (page.metadata.continue ? request(page.metadata.continue) : undefined);
			yield page;
		}
	} finally {
		controller.abort();
	}
}
