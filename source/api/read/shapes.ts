import {formatAmount, parseAmount, type Quantities} from '../quantity.ts';
import {compareText} from '../../base/text.ts';

export type Labels = Readonly<Record<string, string>>;

/** A manifest lists labels in any order, the API server in this one. */
export const sortedLabels = (labels: Labels): Labels =>
	Object.keys(labels).every((key, index, keys) => (keys[index - 1] ?? '') <= key)
		? labels
		: Object.fromEntries(Object.entries(labels).toSorted(([a], [b]) => compareText(a, b)));

/** `0.5` and `500m` are one quantity, and must not look like a change. */
export const canonicalQuantities = (quantities: Quantities): Quantities =>
	sortedLabels(
		Object.fromEntries(
			Object.entries(quantities).map(([name, quantity]) => {
				const resource = name.endsWith('.cpu') ? 'cpu' : name;
				return [name, formatAmount(resource, parseAmount(resource, String(quantity)))];
			}),
		),
	);
