import {each} from '../fields/declare.ts';
import {boolean} from '../fields/rules.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'CSIDriver',
	apiVersion: 'storage.k8s.io/v1',
	isNamespaced: false,
	fields: {spec: each(boolean, 'attachRequired', 'storageCapacity')},
	// As in Kubernetes, a driver without one attaches its volumes.
	mattersTo: () => false,
});
