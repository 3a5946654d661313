import {Filter} from '../../source/console/shell/filter.ts';
import {textOf} from '../../source/console/text/line.ts';
import {ClusterState} from '../../source/state/state.ts';
import {Timeline} from '../../source/state/timeline.ts';
import {readObject} from './records.js';
import {pod, zoneLabel} from './manifests.js';

/** The record of a ready pod of the Deployment that its name starts with. `fields` override the record's own. */
export function podOn(node, name, fields = {}, options = {}) {
	const [app] = name.split('-');
	const record = readObject(pod(name, {labels: {app}, ...options}));
	const workload = `${record.namespace}/Deployment/${app}`;
	const owner = {apiVersion: 'apps/v1', kind: 'ReplicaSet', name: app, uid: app};
	return {...record, uid: name, node, phase: 'Running', isReady: node !== undefined, workload, owner, ...fields};
}

/** A scene of API objects and records, at time 0 unless `now` is given. */
export function sceneOf(objects, {filter, now = 0, ...rest} = {}) {
	const state = new ClusterState();
	for (const object of objects) {
		const record = object.metadata ? readObject(object) : object;
		if (record) {
			state.put(record);
		}
	}

	return {
		state,
		timeline: new Timeline(),
		now,
		clock: () => now,
		isLoading: false,
		filter: new Filter(filter),
		groupKey: zoneLabel,
		marked: new Set(),
		draining: new Set(),
		blocked: new Map(),
		...rest,
	};
}

export const texts = (lines) => lines.map((line) => textOf(line).trimEnd());
