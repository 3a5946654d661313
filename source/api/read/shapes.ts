import type {Labels, Quantities} from '../objects.ts';
import {formatAmount, parseAmount} from '../quantity.ts';
import {compareText} from '../../base/text.ts';
import {keep, type Shape} from './prune.ts';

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

const texts = (values: string[]) => (values.length > 0 ? values : undefined);
const requirement = {...keep('key', 'operator'), values: texts};
const nodeTerm = {matchExpressions: requirement, matchFields: requirement};

export const selectorShape: Shape = {matchLabels: sortedLabels, matchExpressions: requirement};
export const nodeSelectorShape: Shape = {nodeSelectorTerms: nodeTerm};

const affinityTerm = {
	labelSelector: selectorShape,
	namespaceSelector: selectorShape,
	namespaces: texts,
	...keep('topologyKey', 'matchLabelKeys', 'mismatchLabelKeys'),
};

const podAffinity = {
	requiredDuringSchedulingIgnoredDuringExecution: affinityTerm,
	preferredDuringSchedulingIgnoredDuringExecution: {weight: true, podAffinityTerm: affinityTerm},
} as const;

export const affinityShape: Shape = {
	nodeAffinity: {
		requiredDuringSchedulingIgnoredDuringExecution: nodeSelectorShape,
		preferredDuringSchedulingIgnoredDuringExecution: {weight: true, preference: nodeTerm},
	},
	podAffinity,
	podAntiAffinity: podAffinity,
};
