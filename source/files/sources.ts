// What a path leads to: one file, or those of a folder or an archive.
import {Buffer} from 'node:buffer';
import {readdir, stat} from 'node:fs/promises';
import path from 'node:path';
import {compareText} from '../base/text.ts';
import {isGzip, isSkipped, isTar, isZip, type Entry, type Source} from './entries.ts';
import {fileError, streamBytes, type Bytes} from './text.ts';

/** A pipe or a device may never end. A broken link stays, so that it is reported if it is wanted. */
const leadsToFile = async (link: string) =>
	stat(link).then(
		(stats) => stats.isFile(),
		() => true,
	);

async function entriesIn(folder: string, inner: string): Promise<Entry[]> {
	const children = await readdir(folder, {withFileTypes: true});
	const lists: Entry[][] = [];
	for (const child of children.filter(({name}) => !isSkipped(name)).toSorted((a, b) => compareText(a.name, b.name))) {
		const label = path.join(folder, child.name);
		const entry = {label, path: `${inner}/${child.name}`, bytes: () => streamBytes(label)};
		if (child.isDirectory()) {
			lists.push(await entriesIn(label, entry.path));
		} else if (child.isFile() || (await leadsToFile(label))) {
			lists.push([entry]);
		}
	}

	return lists.flat();
}

/** Enough to tell what a file is, though it be compressed. */
const headSize = 4096;

async function peek(bytes: AsyncGenerator<Uint8Array>): Promise<[Uint8Array, Bytes]> {
	let head = Buffer.alloc(0);
	while (head.length < headSize) {
		const next = await bytes.next();
		if (next.done) {
			break;
		}

		head = Buffer.concat([head, next.value]);
	}

	async function* whole() {
		try {
			yield head;
			yield* bytes;
		} finally {
			await bytes.return(undefined);
		}
	}

	return [head.subarray(0, headSize), whole()];
}

/** Goes by a file's first bytes, since a pipe has no name and a download may have the wrong one. */
export async function openSource(given: string): Promise<Source> {
	let size: number | undefined;
	try {
		const stats = given === '-' ? undefined : await stat(given);
		if (stats?.isDirectory()) {
			const entries = await entriesIn(given, path.basename(path.resolve(given)));
			return {isCollection: true, entries: () => entries};
		}

		size = stats?.isFile() ? stats.size : undefined;
	} catch (error) {
		throw fileError('read', given, error);
	}

	const [head, bytes] = await peek(streamBytes(given));
	if (!isGzip(head) && !isZip(head) && !isTar(head)) {
		return {isCollection: false, bytes};
	}

	const {openPacked} = await import('./archives.ts');
	return openPacked({path: given, head, bytes, size});
}
