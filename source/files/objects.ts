import {InputError} from '../base/errors.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {message, type Sayable} from '../base/message.ts';
import type {Entry, Source} from './entries.ts';
import {hasFormat} from './formats.ts';
import {withoutLogs} from './logs.ts';
import {ParseError, type Place} from './parse-error.ts';
import {piecesOf} from './pieces.ts';
import {openSource} from './sources.ts';
import {nameOf, streamText, type Bytes} from './text.ts';
import type {Piece} from './window.ts';

export type Visitor = {
	/** Not yet checked. */
	object(value: Fields, where: Place, isFromSnapshot: boolean): void;
	snapshot?(header: Fields, where: Place): void;
	/** After the items of a list, such as a `PodList`. */
	list?(kind: string, size: number, where: Place): void;
};

const notAnObject = (where: Place) => new ParseError(where, message('not-an-object'), message('give-objects'));

/** Finds the objects in one file's pieces. */
class Unpacker {
	#head: Fields = {};
	#isSnapshot = false;
	#streamed = 0;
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
			this.#streamed++;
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
		this.#streamed = 0;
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
		} else {
			this.visitor.list?.(String(this.#head.kind), this.#streamed + items.length, where);
		}
	}
}

async function visitFile(label: string, bytes: Bytes, visitor: Visitor, isInFolder: boolean): Promise<void> {
	const name = nameOf(label);
	const unpacker = new Unpacker(name, visitor, isInFolder);
	for await (const piece of piecesOf(label, streamText(label, withoutLogs(bytes, name)))) {
		unpacker.take(piece);
	}
}

/** One of the files of a folder or an archive, if its name says that it may hold objects. */
export async function visitEntry({label, bytes}: Entry, visitor: Visitor): Promise<void> {
	if (/\.(?:json|ya?ml)$/i.test(label)) {
		await visitFile(label, bytes(), visitor, true);
	}
}

export async function visitSource(given: string, source: Source, visitor: Visitor): Promise<void> {
	if (source.isCollection) {
		for await (const entry of source.entries()) {
			await visitEntry(entry, visitor);
		}
	} else {
		await visitFile(given, source.bytes, visitor, false);
	}
}

/** Visits each object of some files and folders in turn, holding only a little of them at a time. */
export async function visitObjects(paths: readonly string[], visitor: Visitor): Promise<void> {
	for (const given of paths) {
		await visitSource(given, await openSource(given), visitor);
	}
}
