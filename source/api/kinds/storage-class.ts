import {createHash} from 'node:crypto';
import {mapValues} from 'es-toolkit';
import {converted, each, required} from '../fields/declare.ts';
import {boolean, map, text, verbatim} from '../fields/rules.ts';
import type {Labels} from '../objects.ts';
import {defineKind} from './define.ts';

/** A parameter may be a key, and all that matters is whether it changes. */
const digestOf = (value: string) =>
	/^digest:[\da-f]{12}$/.test(value)
		? value
		: `digest:${createHash('sha256').update(value).digest('hex').slice(0, 12)}`;

export default defineKind({
	kind: 'StorageClass',
	apiVersion: 'storage.k8s.io/v1',
	isNamespaced: false,
	fields: {
		...each(text, 'provisioner', 'volumeBindingMode', 'reclaimPolicy'),
		parameters: converted(map(verbatim), (given: Labels) => mapValues(given, (value) => digestOf(value))),
		allowVolumeExpansion: boolean,
		allowedTopologies: [{matchLabelExpressions: [{key: required(text), values: [text]}]}],
	},
	// Only an unbound claim needs its class, and that claim says so itself.
	mattersTo: () => false,
});
