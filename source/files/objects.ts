import {readdir, stat} from 'node:fs/promises';
import path from 'node:path';
import {InputError} from '../base/errors.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {message, type Sayable} from '../base/message.ts';
import {compareText} from '../base/text.ts';
import {hasFormat} from './formats.ts';
import {jsonPieces} from './json-pieces.ts';
import {ParseError, type Place} from './parse-error.ts';
import {fileError} from './text.ts';
import {TextWindow, type Piece} from './window.ts';

export type Visitor = {
	/** Not yet checked. */
	object(value: Fields, where: Place, isFromSnapshot: boolean): void;
	snapshot?(header: Fields, where: Place): void;
};

async function filesIn(folder: string): Promise<string[]> {
	const entries = await readdir(folder, {withFileTypes: true});
	const files: string[] = [];
	for (const entry of entries.toSorted((a, b) => compareText(a.name, b.name))) {
		const file = path.join(folder, entry.name);
		if (entry.name.startsWith('.') || entry.name === 'node_modules') {
			continue;
		}

		if (entry.isDirectory()) {
			files.push(...(await filesIn(file)));
		} else if (/\.(?:json|ya?ml)$/i.test(file)) {
			files.push(file);
		}
	}

	return files;
}

/** Undefined if it is not a folder. */
async function contentsOf(given: string): Promise<string[] | undefined> {
	try {
		const stats = given === '-' ? undefined : await stat(given);
		return stats?.isDirectory() ? await filesIn(given) : undefined;
	} catch (error) {
		throw fileError('read', given, error);
	}
}

const notAnObject = (where: Place) => new ParseError(where, message('not-an-object'), message('give-objects'));

/** Finds the objects in one file's pieces. */
class Unpacker {
	#head: Fields = {};
	#isSnapshot = false;
	/** Items with no kind of their own, as compact text, until their list has named it. */
	#waiting: Array<{json: string; where: Place}> = [];

	constructor(
		readonly name: Sayable,
		readonly visitor: Visitor,
		/** A folder also holds files that are not about Kubernetes. */
		readonly isInFolder: boolean,
	) {}

	take({type, value, where}: Piece): void {
		if (type === 'item') {
			this.#item(value, where);
		} else if (type === 'head') {
			this.#open(value);
		} else if (value !== null) {
			this.#document(value, where);
		}
	}

	#open(head: unknown): void {
		if (hasFormat(head, 'recording', this.name)) {
			throw new InputError(message('file-is-recording', this.name));
		}

		this.#isSnapshot = hasFormat(head, 'snapshot', this.name);
		this.#head = isFields(head) ? head : {};
	}

	#item(value: unknown, where: Place, isLastChance = false): void {
		const {kind: listKind, apiVersion} = this.#head;
		const kind = typeof listKind === 'string' ? /^(.+)List$/.exec(listKind)?.[1] : undefined;
		if (isFields(value) && Array.isArray(value.items)) {
			new Unpacker(this.name, this.visitor, this.isInFolder).#document(value, where);
		} else if (isFields(value) && value.kind) {
			this.visitor.object(value, where, this.#isSnapshot);
		} else if (isFields(value) && kind && apiVersion) {
			this.visitor.object({...value, apiVersion, kind}, where, false);
		} else if (!isLastChance) {
			this.#waiting.push({json: JSON.stringify(value ?? null), where});
		} else if (!this.isInFolder || apiVersion) {
			throw notAnObject(where);
		}
	}

	#document(value: unknown, where: Place): void {
		const document = Array.isArray(value) ? {kind: 'List', items: value} : value;
		this.#open(document);
		const {kind, apiVersion, items} = this.#head;
		if (this.#isSnapshot || (typeof kind === 'string' && kind.endsWith('List'))) {
			this.#list(items ?? [], where);
		} else if (items !== undefined && kind === undefined && apiVersion !== undefined) {
			throw new ParseError(where, message('list-without-kind'), message('list-cut-short'));
		} else if (kind === 'Kustomization') {
			// It names other files, which are read or not on their own account.
		} else if (kind !== undefined || (apiVersion !== undefined && 'metadata' in this.#head)) {
			this.visitor.object(this.#head, where, false);
		} else if (!this.isInFolder) {
			throw notAnObject(where);
		}

		this.#waiting = [];
		this.#open({});
	}

	#list(items: unknown, where: Place): void {
		if (!Array.isArray(items)) {
			throw new ParseError(where, message('items-not-a-list'), message('dash-each-item'));
		}

		for (const waiting of this.#waiting) {
			this.#item(JSON.parse(waiting.json), waiting.where, true);
		}

		for (const [index, item] of items.entries()) {
			this.#item(item, {...where, items: [...(where.items ?? []), index + 1]}, true);
		}

		if (this.#isSnapshot) {
			this.visitor.snapshot?.(this.#head, where);
		}
	}
}

async function piecesOf(window: TextWindow): Promise<AsyncGenerator<Piece>> {
	await window.find((text) => /[^\s[{]/.exec(text) ?? undefined);
	if (/^\s*(?:\[\s*)?{\s*"/.test(window.text)) {
		return jsonPieces(window);
	}

	const {yamlPieces} = await import('./yaml-pieces.ts');
	return yamlPieces(window);
}

/** Visits each object of some files and folders in turn, holding only a little of them at a time. */
export async function visitObjects(paths: readonly string[], visitor: Visitor): Promise<void> {
	for (const given of paths) {
		const contents = await contentsOf(given);
		for (const file of contents ?? [given]) {
			const window = new TextWindow(file);
			const unpacker = new Unpacker(window.name, visitor, contents !== undefined);
			try {
				for await (const piece of await piecesOf(window)) {
					unpacker.take(piece);
				}
			} finally {
				await window.close();
			}
		}
	}
}
