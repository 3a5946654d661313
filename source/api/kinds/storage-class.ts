import {each, required} from '../fields/declare.ts';
import {boolean, text} from '../fields/rules.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'StorageClass',
	apiVersion: 'storage.k8s.io/v1',
	isNamespaced: false,
	fields: {
		...each(text, 'provisioner', 'volumeBindingMode'),
		allowVolumeExpansion: boolean,
		allowedTopologies: [{matchLabelExpressions: [{key: required(text), values: [text]}]}],
	},
	// Only an unbound claim needs its class, and that claim says so itself.
	mattersTo: () => false,
});
