// Keeps an OIDC provider's tokens in the kubeconfig, which kubectl and other runs read and write too.
import {randomUUID} from 'node:crypto';
import {rmSync} from 'node:fs';
import {access, chmod, chown, constants, realpath, rename, rm, stat, writeFile} from 'node:fs/promises';
import process from 'node:process';
import {setTimeout as sleep} from 'node:timers/promises';
import {isScalar, parseDocument, visit} from 'yaml';
import {readText} from '../files/text.ts';
import {mostMegabytes} from './kubeconfig.ts';

export type Tokens = {readonly 'id-token': string; readonly 'refresh-token': string};

const codeOf = (error: unknown) => String((error as NodeJS.ErrnoException).code);

/** A lock is a file that exists. One that outlasts `patience` was left by a crash; a read-only folder can have none. */
export async function withLock(lock: string, patience: number, work: () => Promise<void>): Promise<void> {
	const start = Date.now();
	const take = async () => writeFile(lock, '', {flag: 'wx'}).catch(codeOf);
	let refusal = await take();
	while (refusal === 'EEXIST') {
		const held = await stat(lock).catch(() => undefined);
		const isAbandoned = Date.now() > Math.min(held?.mtimeMs ?? start, start) + patience;
		await (isAbandoned ? rm(lock, {force: true}).catch(codeOf) : sleep(50));
		const next = await take();
		refusal = isAbandoned && next ? 'unremovable' : next;
	}

	const release = () => {
		if (!refusal) {
			rmSync(lock, {force: true});
		}
	};

	process.once('exit', release);
	try {
		await work();
	} finally {
		process.off('exit', release);
		release();
	}
}

/** In one step, since a kubectl that found the file empty would go on to the next one's cluster. */
async function rewrite(file: string, text: string): Promise<void> {
	await access(file, constants.W_OK);
	const {mode, uid, gid} = await stat(file);
	const draft = `${file}.${randomUUID()}`;
	try {
		await writeFile(draft, text, {mode: 0o600, flag: 'wx', flush: true});
		await chown(draft, uid, gid);
		await chmod(draft, mode);
		await rename(draft, file);
	} catch (error) {
		await rm(draft, {force: true});
		// A file that is mounted on its own, or lies in someone else's folder, can only be written in place.
		if (!['EBUSY', 'EACCES', 'EPERM', 'EROFS'].includes(codeOf(error))) {
			throw error;
		}

		await writeFile(file, text);
	}
}

/** Changes no other character: printing the document anew would respell values such as `007`. */
function withTokens(text: string, spent: string, tokens: Tokens): string {
	const edits: Array<{start: number; end: number; put: string}> = [];
	visit(parseDocument(text), {
		// eslint-disable-next-line @typescript-eslint/naming-convention
		Map(_, map) {
			const spelt = (word: string) => (!map.flow && /^[a-z][\w.-]{7,}$/i.test(word) ? word : JSON.stringify(word));
			const entry = (key: keyof Tokens) => `${spelt(key)}: ${spelt(tokens[key])}`;
			for (const {key, value} of map.get('refresh-token') === spent ? map.items : []) {
				if (isScalar(key) && isScalar(value) && Object.hasOwn(tokens, String(key.value))) {
					const [start] = key.range!;
					const end = text.slice(0, value.range![1]).trimEnd().length;
					const separator = map.flow ? ', ' : /\r?\n.*$/.exec(text.slice(0, start))![0];
					const added = map.has('id-token') ? '' : entry('id-token') + separator;
					edits.unshift({start, end, put: added + entry(key.value as keyof Tokens)});
				}
			}
		},
	});
	let edited = text;
	for (const {start, end, put} of edits) {
		edited = edited.slice(0, start) + put + edited.slice(end);
	}

	return edited;
}

/** Every entry that holds the spent token gets the new ones. A login made meanwhile stays. */
export async function saveTokens(file: string, spent: string, tokens: Tokens): Promise<void> {
	// This is kubectl's lock, which it holds for a moment and never waits for.
	await withLock(`${file}.lock`, 5000, async () => {
		const text = await readText(file, mostMegabytes);
		await rewrite(await realpath(file), withTokens(text, spent, tokens));
	});
}
