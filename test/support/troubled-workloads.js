import {antiAffinity, budget, daemonSet, deployment, hostLabel, pod, spread, statefulSet} from './manifests.js';

const size = {cpu: '250m', memory: '256Mi'};

/** Workloads that a careful roll can take through every node: about four pods a node, and a DaemonSet. */
export function healthyWorkloads(nodes) {
	const kinds = [
		(name) => [deployment(name, {...size, replicas: 3, ...antiAffinity(name)}), budget(name, {maxUnavailable: 1})],
		(name) => [deployment(name, {...size, replicas: 6, ...spread(name)}), budget(name, {minAvailable: '50%'})],
		(name) => [deployment(name, {...size, replicas: 12}), budget(name, {maxUnavailable: '25%'})],
		(name) => [statefulSet(name, {...size, replicas: 3, ...antiAffinity(name)}), budget(name, {minAvailable: 2})],
		(name) => [deployment(name, {...size, replicas: 2, ...antiAffinity(name)})],
		(name) => [deployment(name, {...size, replicas: 5, ...spread(name, hostLabel, 'ScheduleAnyway')})],
	];
	const count = Math.max(kinds.length, Math.round(nodes * 0.6));
	return [daemonSet('agent'), ...Array.from({length: count}, (_, index) => kinds[index % 6](`app-${index}`)).flat()];
}

/** One of each kind of trouble. `pinned` needs a node labelled `disk=ssd`, and `bare` goes on the node named. */
export const troubledWorkloads = (bareNode) => [
	deployment('lone', size),
	deployment('guarded', size),
	budget('guarded', {minAvailable: 1}),
	deployment('twice', {...size, replicas: 2, ...antiAffinity('twice')}),
	budget('twice', {maxUnavailable: 1}),
	budget('twice-again', {app: 'twice', minAvailable: 1}),
	deployment('pinned', {...size, replicas: 2, nodeSelector: {disk: 'ssd'}, ...antiAffinity('pinned')}),
	pod('bare', {nodeName: bareNode}),
];

/** How many pods the workloads come to. */
export const podCountOf = (objects, nodes) =>
	objects.reduce((sum, {kind, spec}) => sum + ({DaemonSet: nodes, Pod: 1}[kind] ?? spec?.replicas ?? 0), 0);
