export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
	typeof value === 'object' && value !== null && !Array.isArray(value);

/** What is no map has no fields. */
export const fieldsIn = (value: unknown): Fields => (isFields(value) ? value : {});

/** The maps in a list. */
export const itemsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter((item) => isFields(item)) : []);
