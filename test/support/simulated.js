import {SimulatedCluster} from '../../source/simulator/index.ts';
import {isActive, isHealthy} from '../../source/api/pods.ts';
import {toApiObject} from '../../source/api/read/index.ts';
import {ClusterState} from '../../source/state/state.ts';
import {kindNames} from '../../source/api/kinds.ts';
import {readObject} from './records.js';
import {namespace, node, taint} from './manifests.js';

export const start = Date.parse('2026-01-01T00:00:00Z');
export const identity = {
	mode: 'simulated',
	name: 'test',
	origin: 'a test',
	version: 'v1.34.3',
	namespace: 'default',
	isReadonly: false,
};

export const threeNodes = ['a', 'b', 'c'].map((zone) => node(`node-${zone}`, {zone}));

/** A settled simulated cluster in which these objects were created, on three nodes unless they include some. */
export async function simulate(objects = [], options = {}) {
	const cluster = new SimulatedCluster(new ClusterState(), {identity, now: start, pace: 'instant', ...options});
	const nodes = objects.some(({kind}) => kind === 'Node') ? [] : threeNodes;
	await createAll(cluster, namespace('default'), ...nodes, ...objects);
	await cluster.settle();
	return cluster;
}

/**
A new simulation that knows only the cluster's objects, as a copy of a live cluster does.
`edit` may change each record first, or drop it by returning nothing.
*/
export function captured(cluster, edit = (record) => record, {later = 3_600_000} = {}) {
	const state = new ClusterState();
	for (const record of kindNames.flatMap((kind) => cluster.state.all(kind))) {
		const edited = edit(record);
		if (edited) {
			state.put(readObject(toApiObject(edited)));
		}
	}

	return new SimulatedCluster(state, {identity, now: cluster.now() + later, pace: 'instant'});
}

// The rest works on any Cluster.

export async function createAll(cluster, ...objects) {
	for (const object of objects) {
		await cluster.create(object);
	}
}

export const named = (kind, name) => ({kind, name, namespace: 'default'});

/** The record that now has this one's name, if any. */
export const latest = (cluster, {kind, name}) => cluster.state.get(kind, `default/${name}`);

export const podsOf = (cluster, app) =>
	cluster.state.podsMatching('default', {matchLabels: {app}}).toSorted((a, b) => a.name.localeCompare(b.name));

export const activeOf = (cluster, app) => podsOf(cluster, app).filter((pod) => isActive(pod));
export const readyOf = (cluster, app) => podsOf(cluster, app).filter((pod) => isHealthy(pod));
export const pendingOf = (cluster, app) => activeOf(cluster, app).filter((pod) => pod.unscheduled);

/** The predicate's first truthy result. Fails rather than waiting for ever. */
export async function eventually(cluster, predicate) {
	const result = await cluster.until(predicate, {deadline: cluster.now() + 90_000});
	if (!result) {
		const pods = cluster.state.all('Pod').map((pod) => `${pod.name} on ${pod.node} ${pod.unscheduled?.message ?? ''}`);
		throw new Error(`This never came true: ${predicate}\n${pods.join('\n')}`);
	}

	return result;
}

/** The pods of an app, once there are exactly that many and all are ready. */
export const running = (cluster, app, count) =>
	eventually(cluster, () => {
		const pods = podsOf(cluster, app);
		return pods.length === count && pods.every((pod) => isHealthy(pod)) && pods;
	});

export const patchNode = (cluster, name, patch) => cluster.patch({kind: 'Node', name}, patch);
export const cordon = (cluster, name, unschedulable = true) => patchNode(cluster, name, {spec: {unschedulable}});

export const setTaints = (cluster, name, ...taints) =>
	patchNode(cluster, name, {spec: {taints: taints.map((text) => taint(text))}});

export const patchTemplate = (cluster, kind, name, template) => cluster.patch(named(kind, name), {spec: {template}});

/** A list that fills with the cluster's changes, or with what `describe` makes of each. */
export function follow(cluster, describe = (change) => change) {
	const seen = [];
	cluster.subscribe((change) => seen.push(describe(change)));
	return seen;
}
