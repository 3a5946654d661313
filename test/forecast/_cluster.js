import {SimulatedCluster} from '../../source/simulator/index.ts';
import {toApiObject} from '../../source/api/read/index.ts';
import {recordsOf} from '../../source/files/snapshot.ts';
import {ClusterState} from '../../source/state/state.ts';
import {newRun} from '../../source/operations/run.ts';
import {perform} from '../../source/operations/perform.ts';
import {node, pod} from '../support/manifests.js';

const identity = {
	mode: 'simulated',
	name: 'test',
	origin: 'test',
	version: 'v1.34.3',
	namespace: 'default',
	isReadonly: false,
};

export async function act(cluster, ...actions) {
	for (const action of actions) {
		await perform(action, {cluster, run: newRun('test', cluster.now()), isRehearsal: true});
		await cluster.settle();
	}
}

export const apply = (...objects) => ({type: 'apply', objects: objects.flat()});
export const drain = (nodes, options = {}) => ({type: 'drain', nodes: [nodes].flat(), options});

/** Each stage is applied and comes to rest before the next, so a test decides where pods start by when nodes join. */
export async function clusterOf(...stages) {
	const cluster = new SimulatedCluster(new ClusterState(), {identity, now: Date.now(), pace: 'instant'});
	await act(cluster, ...stages.map((objects) => apply(objects)));
	return cluster;
}

/** The cluster as first seen, with these fields changed in some of its pods. */
export function withPods(cluster, pods, fields) {
	const state = cluster.state.fork();
	for (const pod of pods) {
		state.put({...pod, ...fields});
	}

	return new SimulatedCluster(state, {identity, now: cluster.now(), pace: 'instant'});
}

/** Nodes named as given, each in the zone of its first letter. */
export const nodes = (names, options) => names.split(' ').map((name) => node(name, {zone: name[0], ...options}));

/** As `kubectl get -o json` would print it. */
export const dumpOf = ({state}, isKept = () => true) =>
	JSON.stringify({
		apiVersion: 'v1',
		kind: 'List',
		items: recordsOf(state)
			.filter((each) => isKept(each))
			.map((each) => toApiObject(each)),
	});

export function volumeOn(claim, key, value) {
	const required = {nodeSelectorTerms: [{matchExpressions: [{key, operator: 'In', values: [value]}]}]};
	const common = {apiVersion: 'v1', status: {phase: 'Bound'}};
	return [
		{...common, kind: 'PersistentVolume', metadata: {name: claim}, spec: {nodeAffinity: {required}}},
		{
			...common,
			kind: 'PersistentVolumeClaim',
			metadata: {name: claim, namespace: 'default'},
			spec: {volumeName: claim},
		},
	];
}

/** A pod of an operator that is not modelled. */
export function operated(name, nodeName, options) {
	const made = pod(name, {nodeName, labels: {app: 'db'}, ...options});
	made.metadata.ownerReferences = [
		{apiVersion: 'db.example.com/v1', kind: 'Cluster', name: 'db', uid: 'db', controller: true},
	];
	return made;
}
