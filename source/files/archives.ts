// Archives are read as streams. Nothing is written, so a link or a path that leads outside one does no harm.
import {Buffer} from 'node:buffer';
import {pipeline, Readable} from 'node:stream';
import {constants, crc32, createGunzip, gunzipSync} from 'node:zlib';
import {attempt, noop} from 'es-toolkit';
import {extract} from 'tar-stream';
import {fromBufferPromise, openPromise, type Entry as ZipEntry, type ZipFile} from 'yauzl';
import {InputError, messageOf} from '../base/errors.ts';
import {message, type Message} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import {isGzip, isSkipped, isTar, isZip, type Entry, type Source} from './entries.ts';
import {mostEntries, mostPipedMegabytes, mostRatio, mostUnpackedGigabytes} from './limits.ts';
import {ArchiveError} from './parse-error.ts';
import {megabyte, nameOf, streamBytes, type Bytes} from './text.ts';

const gigabyte = 1024 * megabyte;
const tarBlock = 512;

/** A pipe has no `size`. */
type Packed = {
	readonly path: string;
	readonly head: Uint8Array;
	readonly bytes: Bytes;
	readonly size: number | undefined;
};

/** `held` is all that came through a pipe. */
// eslint-disable-next-line @typescript-eslint/no-restricted-types -- yauzl takes nothing but a Buffer.
type Archive = {readonly path: string; readonly size: number; readonly held?: Buffer};

function refusal(path: string, error: unknown): ArchiveError {
	if (error instanceof InputError) {
		return new ArchiveError(error.text, error.hint);
	}

	const reason = messageOf(error);
	return new ArchiveError(
		message('archive-damaged', nameOf(path), typeof reason === 'string' ? plainLine(reason) : reason),
	);
}

function checkLimits({path, size}: Archive, unpacked: number, entries = 0): void {
	const refuse = (problem: Message) => new ArchiveError(problem, message('unpack-if-trusted'));
	if (entries > mostEntries) {
		throw refuse(message('archive-too-many', nameOf(path), mostEntries));
	}

	if (unpacked > mostUnpackedGigabytes * gigabyte) {
		throw refuse(message('archive-too-large', nameOf(path), mostUnpackedGigabytes));
	}

	if (unpacked > Math.max(gigabyte, size * mostRatio)) {
		throw refuse(message('archive-too-dense', nameOf(path), mostRatio));
	}
}

async function* gunzipped(path: string, bytes: Bytes): AsyncGenerator<Uint8Array> {
	const gunzip = createGunzip({chunkSize: megabyte / 4});
	let unpacked = 0;
	try {
		for await (const chunk of pipeline(bytes, gunzip, noop) as Bytes) {
			unpacked += chunk.length;
			checkLimits({path, size: gunzip.bytesWritten}, unpacked);
			yield chunk;
		}
	} catch (error) {
		throw refusal(path, error);
	}
}

function entryOf(archive: Archive, name: string, bytes: () => Bytes): Entry[] {
	const parts = name.split('/').filter((part) => part !== '' && part !== '.');
	const path = parts.join('/');
	return parts.some((part) => isSkipped(part)) ? [] : [{label: `${archive.path}/${path}`, path, bytes}];
}

/** A reader that stops early must not close the entry: that would close the archive. */
async function* leftOpen(path: string, chunks: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
	try {
		for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
			yield next.value;
		}
	} catch (error) {
		throw refusal(path, error);
	}
}

async function* tarEntries(archive: Archive, isCompressed: boolean): AsyncGenerator<Entry> {
	const {path, held} = archive;
	const bytes: Bytes = held ? Readable.from(held) : streamBytes(path);
	let length = 0;
	async function* counted() {
		for await (const chunk of isCompressed ? gunzipped(path, bytes) : bytes) {
			length += chunk.length;
			yield chunk;
		}
	}

	const tar = extract();
	const input = Readable.from(counted(), {objectMode: false}).on('error', (error) => {
		tar.destroy(error);
	});
	let end = 0;
	let count = 0;
	try {
		input.pipe(tar as unknown as NodeJS.WritableStream);
		for await (const stream of tar) {
			const {name, type, size, byteOffset} = stream.header as typeof stream.header & {byteOffset: number};
			end = byteOffset + Math.ceil(size / tarBlock) * tarBlock;
			checkLimits(archive, end, ++count);
			const chunks = (stream as Bytes)[Symbol.asyncIterator]();
			yield* type === 'file' ? entryOf(archive, name, () => leftOpen(path, chunks)) : [];
			for (let next = await chunks.next(); !next.done;) {
				next = await chunks.next();
			}
		}
	} catch (error) {
		throw refusal(path, error);
	} finally {
		input.destroy();
	}

	// One that was cut between two entries looks whole but for this.
	if (length <= end) {
		throw new ArchiveError(message('archive-damaged', nameOf(path), message('archive-without-end')));
	}
}

async function* inflated(path: string, zip: ZipFile, entry: ZipEntry): AsyncGenerator<Uint8Array> {
	let checksum = 0;
	try {
		for await (const chunk of (await zip.openReadStreamPromise(entry)) as Bytes) {
			checksum = crc32(chunk, checksum);
			yield chunk;
		}
	} catch (error) {
		throw refusal(path, error);
	}

	if (checksum !== entry.crc32) {
		const reason = message('archive-checksum', plainLine(entry.fileName));
		throw new ArchiveError(message('archive-damaged', nameOf(path), reason));
	}
}

async function* zipEntries(archive: Archive): AsyncGenerator<Entry> {
	const {path, held} = archive;
	let zip: ZipFile | undefined;
	let unpacked = 0;
	try {
		const opened = await (held ? fromBufferPromise(held) : openPromise(path, {autoClose: false}));
		zip = opened;
		for await (const entry of opened.eachEntry()) {
			unpacked += entry.uncompressedSize;
			checkLimits(archive, unpacked, opened.entryCount);
			if (entry.isEncrypted()) {
				throw new ArchiveError(message('archive-encrypted', nameOf(path)));
			}

			yield* entry.fileName.endsWith('/') ? [] : entryOf(archive, entry.fileName, () => inflated(path, opened, entry));
		}
	} catch (error) {
		throw refusal(path, error);
	} finally {
		zip?.close();
	}
}

async function archiveOf({path, bytes, size}: Packed): Promise<Archive> {
	const chunks: Uint8Array[] = [];
	let length = 0;
	for await (const chunk of bytes) {
		if (size !== undefined) {
			return {path, size};
		}

		chunks.push(chunk);
		length += chunk.length;
		if (length > mostPipedMegabytes * megabyte) {
			throw new ArchiveError(
				message('file-too-large', nameOf(path), mostPipedMegabytes),
				message('give-archive-by-name'),
			);
		}
	}

	return {path, size: length, held: Buffer.concat(chunks)};
}

/** A tar or a zip, or one compressed file. */
export async function openPacked(packed: Packed): Promise<Source> {
	const {path, head, bytes} = packed;
	if (isGzip(head)) {
		const [, inner] = attempt(() => gunzipSync(head, {finishFlush: constants.Z_SYNC_FLUSH}));
		if (!inner || !isTar(inner)) {
			return {isCollection: false, bytes: gunzipped(path, bytes)};
		}
	}

	const archive = await archiveOf(packed);
	return {isCollection: true, entries: () => (isZip(head) ? zipEntries(archive) : tarEntries(archive, isGzip(head)))};
}
