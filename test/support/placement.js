import {ClusterState} from '../../source/state/state.ts';
import {readObject} from './records.js';
import {pod} from './manifests.js';

/** A state that holds exactly these API objects, with nothing defaulted or scheduled. */
export function stateWith(...objects) {
	const state = new ClusterState();
	for (const object of objects.flat()) {
		state.put(readObject(object));
	}

	return state;
}

/** A ready pod on a node. `metadata` and `status` add to its own. */
export function running(name, nodeName, {metadata, status, ...options} = {}) {
	const built = pod(name, {nodeName, ...options});
	return {
		...built,
		metadata: {...built.metadata, ...metadata},
		status: {phase: 'Running', conditions: [{type: 'Ready', status: 'True'}], ...status},
	};
}

export const terminating = {deletionTimestamp: '2025-01-01T00:00:00Z'};

export const ownedBy = (kind, name, apiVersion = 'apps/v1') => ({
	ownerReferences: [{apiVersion, kind, name, uid: '', controller: true}],
});

export const claim = (name, spec, phase = 'Bound') => ({
	apiVersion: 'v1',
	kind: 'PersistentVolumeClaim',
	metadata: {name},
	spec,
	status: {phase},
});

/** A claim and its volume, both of this name. */
export const boundClaim = (name, {accessModes, labels, ...spec} = {}) => [
	claim(name, {accessModes, volumeName: name}),
	{apiVersion: 'v1', kind: 'PersistentVolume', metadata: {name, labels}, spec: {csi: {driver: 'disk'}, ...spec}},
];

export const mounting = (claimName) => ({volumes: [{name: 'data', persistentVolumeClaim: {claimName}}]});
