import {Buffer} from 'node:buffer';
import {PbfReader} from 'pbf';

type Target = Record<string, unknown>;

/** Reads one value. Undefined stands for a zero that JSON would leave out. */
export type Codec = (reader: Reader) => unknown;

export type Field = {
	readonly tag: number;
	readonly name: string;
	readonly codec: Codec;
	readonly form: 'one' | 'list' | 'map' | 'inline';
};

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

export const text = shared(uniqueText);

/** A number that is only sent when it is set, so that zero means zero. */
export const setNumber: Codec = (reader) => reader.readVarint(true);
export const number: Codec = (reader) => reader.readVarint(true) || undefined;
export const flag: Codec = (reader) => reader.readVarint() > 0 || undefined;

export const one = (tag: number, name: string, codec = text): Field => ({tag, name, codec, form: 'one'});
export const list = (tag: number, name: string, codec = text): Field => ({tag, name, codec, form: 'list'});

/** A message whose fields JSON shows among those of its parent. */
export const inline = (tag: number, codec: Codec): Field => ({tag, name: '', codec, form: 'inline'});

export const map = (tag: number, name: string, codec = text): Field => ({
	tag,
	name,
	codec: shared(message([one(1, 'key'), one(2, 'value', codec)])),
	form: 'map',
});

function store(target: Target, {name, form}: Field, value: unknown): void {
	switch (form) {
		case 'one': {
			if (value !== undefined) {
				target[name] = value;
			}

			break;
		}

		case 'list': {
			((target[name] ??= []) as unknown[]).push(value ?? '');
			break;
		}

		case 'map': {
			const entry = value as {key: string; value?: unknown};
			((target[name] ??= {}) as Target)[entry.key] = entry.value ?? '';
			break;
		}

		case 'inline': {
			Object.assign(target, value);
			break;
		}
	}
}

/** Reads a message into the object that JSON would have given. Fields that are not listed are skipped unread. */
export function message(fields: readonly Field[]): Codec {
	const byTag: Array<Field | undefined> = [];
	for (const field of fields) {
		byTag[field.tag] = field;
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
	const wrapper = message([one(1, 'value', codec)]);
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
