import {setImmediate as nextTurn} from 'node:timers/promises';
import {constants, gunzipSync} from 'node:zlib';
import type {ApiObject} from '../api/objects.ts';
import type {Kind} from '../api/kinds.ts';
import {textOf, type Client, type Request} from './client.ts';
import {openEnvelope, protobufType, type Reader} from './protobuf.ts';
import {listMetadataMessage, podMessage} from './pod-protobuf.ts';

type ListMetadata = Readonly<{resourceVersion: string; continue?: string; remainingItemCount?: number}>;
type Page = {readonly metadata: ListMetadata; readonly items: Iterable<ApiObject>};

type ListReceiver = {
	/** Only a short first page is asked for until this resolves. */
	readonly turn?: Promise<unknown>;
	item(object: ApiObject): void;
	/** Called between slices of work, with the size of the whole list once it is known. */
	progress(expected: number | undefined): void;
};

// A page of JSON is parsed in one go, so it has to fit between two keystrokes.
const jsonPages = {first: 250, limit: 250, accept: undefined};
// Pods are most of a cluster. As Protocol Buffers they cost the server a third, and what is not needed is skipped.
// Each page costs a round trip, which from a laptop is as long as the server takes over a thousand.
const podPages = {first: 1000, limit: 2000, accept: `${protobufType}, application/json`};
const sliceMilliseconds = 12;
// Enough for a small cluster to load in one round trip.
const firstPageOutOfTurn = 100;

function* podsOf(reader: Reader, end: number): Generator<ApiObject> {
	while (reader.seek(2, end)) {
		yield podMessage(reader) as ApiObject;
	}
}

const metadataOf = (reader: Reader, end: number) =>
	reader.seek(1, end) ? (listMetadataMessage(reader) as ListMetadata) : undefined;

function readPage(client: Client, bytes: Uint8Array): Page {
	const reader = openEnvelope(bytes);
	if (reader) {
		const end = reader.readVarint() + reader.pos;
		const metadata = end <= bytes.length && metadataOf(reader, end);
		if (metadata) {
			return {metadata, items: podsOf(reader, end)};
		}
	} else {
		const page = client.parse<Partial<Page> | undefined>(textOf(bytes));
		if (page?.metadata) {
			return {metadata: page.metadata, items: page.items ?? []};
		}
	}

	throw client.garbled();
}

/** The continue token comes before the items, so the next page can be asked for while this one is still arriving. */
function tokenAtHead(chunk: Uint8Array, isCompressed: boolean): string | undefined {
	try {
		const start = chunk.subarray(0, 2048);
		const head = isCompressed ? gunzipSync(start, {finishFlush: constants.Z_SYNC_FLUSH}) : start;
		const reader = openEnvelope(head);
		return reader
			? metadataOf(reader, reader.readVarint() + reader.pos)?.continue
			: /^[^\[]*"continue":"([\w\-]+)"/v.exec(textOf(head))?.[1];
	} catch {
		// The first chunk stopped short of it. The whole page will tell.
		return undefined;
	}
}

function requestPage(client: Client, request: Request) {
	let announce: ((token: string | undefined) => void) | undefined;
	const nextToken = new Promise<string | undefined>((resolve) => {
		announce = resolve;
	});
	const bytes = client.bytes(request, (chunk, isCompressed) => {
		announce?.(tokenAtHead(chunk, isCompressed));
		announce = undefined;
	});
	// The failure itself is met when the page's turn comes.
	void bytes.catch(() => undefined).then(() => announce?.(undefined));
	return {bytes, nextToken};
}

/** A page lives long enough to be kept until a full collection. Handed to a new owner, it goes at the next small one. */
function release({buffer, length}: Uint8Array): void {
	// A short one may share its memory.
	if (length > 2 ** 16) {
		structuredClone(buffer, {transfer: [buffer as ArrayBuffer]});
	}
}

/** The server prepares each page while the one before is read. */
async function* pagesOf(client: Client, kind: Kind, path: string, turn?: Promise<unknown>): AsyncGenerator<Page> {
	const {first, limit, accept} = kind === 'Pod' ? podPages : jsonPages;
	const controller = new AbortController();
	const firstLimit = turn ? firstPageOutOfTurn : first;
	const request = (token?: string) => {
		const query = {limit: token ? limit : firstLimit, continue: token};
		return requestPage(client, {path, accept, query, signal: controller.signal});
	};

	let current: ReturnType<typeof request> | undefined = request();
	try {
		while (current) {
			const earlyToken: string | undefined = await current.nextToken;
			await (earlyToken && turn);
			const next: typeof current | undefined = earlyToken ? request(earlyToken) : undefined;
			const bytes: Uint8Array = await current.bytes;
			const page = readPage(client, bytes);
			current = next ?? (page.metadata.continue ? request(page.metadata.continue) : undefined);
			yield page;
			release(bytes);
		}
	} finally {
		controller.abort();
	}
}

/** One consistent listing, in slices that leave room for keys and drawing. Resolves with its resource version. */
export async function list(client: Client, kind: Kind, path: string, receiver: ListReceiver): Promise<string> {
	let resourceVersion = '';
	let count = 0;
	let expected: number | undefined;
	for await (const {metadata, items} of pagesOf(client, kind, path, receiver.turn)) {
		({resourceVersion} = metadata);
		let sliceEnd = performance.now() + sliceMilliseconds;
		for (const item of items) {
			receiver.item(item);
			if (++count % 32 === 0 && performance.now() > sliceEnd) {
				receiver.progress(expected);
				await nextTurn();
				sliceEnd = performance.now() + sliceMilliseconds;
			}
		}

		expected = count + (metadata.remainingItemCount ?? 0);
		receiver.progress(expected);
	}

	return resourceVersion;
}
