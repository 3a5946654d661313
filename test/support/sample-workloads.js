import {
	antiAffinity,
	budget,
	daemonSet,
	deployment,
	hostLabel,
	namespace,
	spread,
	statefulSet,
	zoneLabel,
} from './manifests.js';

/** A small shop, sized to the cluster: about six pods a node. */
export function sampleWorkloads(nodeCount) {
	const scale = Math.ceil(nodeCount / 3);
	const shop = {namespace: 'shop', cpu: '250m', memory: '512Mi'};
	return [
		namespace('shop'),
		daemonSet('log-agent', {namespace: 'kube-system', cpu: '50m', memory: '64Mi', tolerations: [{operator: 'Exists'}]}),
		deployment('coredns', {namespace: 'kube-system', replicas: 2, cpu: '100m', memory: '70Mi'}),
		deployment('web', {...shop, replicas: 6 * scale, ...spread('web', zoneLabel, 'ScheduleAnyway')}),
		budget('web', {namespace: 'shop', maxUnavailable: '25%'}),
		deployment('api', {...shop, replicas: 3 * scale, cpu: '500m', ...spread('api', hostLabel, 'ScheduleAnyway')}),
		budget('api', {namespace: 'shop', maxUnavailable: 1}),
		statefulSet('db', {...shop, replicas: Math.min(2, nodeCount), memory: '2Gi', ...antiAffinity('db')}),
		budget('db', {namespace: 'shop', maxUnavailable: 1}),
	];
}
