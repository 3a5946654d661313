import {Buffer} from 'node:buffer';
import {PbfReader} from 'pbf';

type Target = Record<string, unknown>;

/** Reads one value. Undefined stands for a zero that JSON would leave out. */
type Codec = (reader: Reader) => unknown;

type Field = {readonly tag: number; readonly codec: Codec; readonly form: 'one' | 'list' | 'map'};
type NamedField = Field & {readonly name: string};
type Seen = {readonly codec: Codec; readonly start: number; readonly length: number; readonly value: unknown};

const slots = 1024;

export class Reader extends PbfReader {
	readonly bytes;
	/** Values lately read, by a hash of their bytes. */
	readonly seen = Array.from<Seen | undefined>({length: slots});

	constructor(bytes: Uint8Array) {
		super(bytes);
		this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
	}

	/** Where the length-delimited value at the cursor ends. */
	readEnd(): number {
		const end = this.readVarint() + this.pos;
		if (end > this.length) {
			throw new RangeError('The message is cut short.');
		}

		return end;
	}

	/** Moves to the value of the next field with this tag, if there is one. */
	seek(tag: number, end: number): boolean {
		while (this.pos < end) {
			const key = this.readVarint();
			if (Math.trunc(key / 8) === tag) {
				return true;
			}

			this.skip(key);
		}

		return false;
	}
}

function isSameBytes(bytes: Reader['bytes'], a: number, b: number, length: number): boolean {
	if (length > 64) {
		return bytes.compare(bytes, a, a + length, b, b + length) === 0;
	}

	let index = length - 1;
	while (index >= 0 && bytes[a + index] === bytes[b + index]) {
		index--;
	}

	return index < 0;
}

/** Replicas are neighbours in a list and mostly the same bytes, which need be decoded and kept only once. */
export const shared =
	(codec: Codec): Codec =>
	(reader) => {
		const {bytes, seen, pos: before} = reader;
		const end = reader.readEnd();
		const start = reader.pos;
		const length = end - start;
		const hash = length * 961 + (bytes[end - 1] ?? 0) * 31 + (bytes[start + Math.trunc(length / 2)] ?? 0) * 7;
		const known = seen[hash % slots];
		if (known?.codec === codec && known.length === length && isSameBytes(bytes, known.start, start, length)) {
			reader.pos = end;
			return known.value;
		}

		reader.pos = before;
		const value = codec(reader);
		seen[hash % slots] = {codec, start, length, value};
		return value;
	};

/** Text that seldom repeats. */
export const uniqueText: Codec = (reader) => {
	const end = reader.readEnd();
	const start = reader.pos;
	reader.pos = end;
	return end > start ? reader.bytes.toString('utf8', start, end) : undefined;
};

const text = shared(uniqueText);

/** A number that is only sent when it is set, so that zero means zero. */
export const setNumber: Codec = (reader) => reader.readVarint(true);
export const number: Codec = (reader) => reader.readVarint(true) || undefined;
export const flag: Codec = (reader) => reader.readVarint() > 0 || undefined;

export const one = (tag: number, codec = text): Field => ({tag, codec, form: 'one'});
export const list = (tag: number, codec = text): Field => ({tag, codec, form: 'list'});

export function map(tag: number, codec = text): Field {
	return {tag, codec: shared(message({key: 1, value: one(2, codec)})), form: 'map'};
}

/** The name of a message whose fields JSON shows among those of its parent. */
export const inline = '';

function store(target: Target, {name, form}: NamedField, value: unknown): void {
	if (form === 'list') {
		((target[name] ??= []) as unknown[]).push(value ?? '');
	} else if (form === 'map') {
		const entry = value as {key: string; value?: unknown};
		((target[name] ??= {}) as Target)[entry.key] = entry.value ?? '';
	} else if (name === inline) {
		Object.assign(target, value);
	} else if (value !== undefined) {
		target[name] = value;
	}
}

/** Reads a message into the object that JSON would have given, and skips other fields. A bare tag stands for text. */
export function message(fields: Record<string, Field | number>): Codec {
	const byTag: Array<NamedField | undefined> = [];
	for (const [name, field] of Object.entries(fields)) {
		const {tag, codec, form} = typeof field === 'number' ? one(field) : field;
		byTag[tag] = {tag, name, codec, form};
	}

	return (reader) => {
		const end = reader.readEnd();
		const target: Target = {};
		while (reader.pos < end) {
			const key = reader.readVarint();
			const field = byTag[Math.trunc(key / 8)];
			if (field) {
				store(target, field, field.codec(reader));
			} else {
				reader.skip(key);
			}
		}

		return target;
	};
}

/** A message that JSON shows as the value of its first field. */
export function wrapped(codec: Codec): Codec {
	const wrapper = message({value: one(1, codec)});
	return shared((reader) => (wrapper(reader) as Target).value);
}

export const protobufType = 'application/vnd.kubernetes.protobuf';

const magic = Buffer.from('k8s\0');

/** A reader at the object inside Kubernetes' envelope, or undefined if the reply is not Protocol Buffers. */
export function openEnvelope(bytes: Uint8Array): Reader | undefined {
	if (!magic.equals(bytes.subarray(0, magic.length))) {
		return undefined;
	}

	const reader = new Reader(bytes);
	reader.pos = magic.length;
	return reader.seek(2, bytes.length) ? reader : undefined;
}
