import type {Fields} from '../../base/fields.ts';

/** An allowlist: keep a value as it is, convert it, or keep the listed fields of it (of each item, in a list). */
export type Shape = true | ((value: never) => unknown) | {readonly [field: string]: Shape};

/** The API server cannot tell an empty name from none. */
export const ifSet = <Value>(value: Value): Value | undefined => (value === '' ? undefined : value);

export const ifAny = <Item>(items: readonly Item[]) => (items.length > 0 ? items : undefined);

function pruneValue(value: unknown, shape: Shape): unknown {
	if (shape === true) {
		return ifSet(value);
	}

	if (typeof shape === 'function') {
		return shape(value as never);
	}

	if (Array.isArray(value)) {
		return value.length > 0 ? value.map((item) => pruneValue(item, shape)) : undefined;
	}

	const kept: Record<string, unknown> = {};
	// This runs for every field of every pod, and `Object.keys` would allocate each time.
	// eslint-disable-next-line guard-for-in
	for (const field in shape) {
		const member = (value as Fields)[field];
		const pruned = member === undefined || member === null ? undefined : pruneValue(member, shape[field] ?? true);
		if (pruned !== undefined) {
			kept[field] = pruned;
		}
	}

	return kept;
}

/** A copy with the allowed fields only, in the allowlist's order, and without nulls, empty texts or empty lists. */
export const prune = <Pruned>(value: unknown, shape: Shape = {}): Pruned => pruneValue(value ?? {}, shape) as Pruned;
