import {isReady} from './control-plane/index.js';

export const appOf = ({metadata}) => metadata.labels.app;

/** Follows each app's ready pods through the API server's own watch, with no code of the product. */
export async function followReadiness(cluster) {
	const {items, metadata} = await cluster.request('GET', '/api/v1/pods');
	const pods = new Map(items.map((each) => [each.metadata.uid, each]));
	const ready = (app) => [...pods.values()].filter((each) => appOf(each) === app && isReady(each)).length;
	const initial = Object.fromEntries(items.map((each) => [appOf(each), ready(appOf(each))]));
	const lowest = {...initial};
	let isStopped = false;
	async function follow() {
		for await (const {type, object} of cluster.watch('/api/v1/pods', metadata.resourceVersion)) {
			if (isStopped) {
				break;
			}

			pods[type === 'DELETED' ? 'delete' : 'set'](object.metadata.uid, object);
			lowest[appOf(object)] = Math.min(lowest[appOf(object)], ready(appOf(object)));
		}
	}

	follow().catch(() => undefined);
	const stop = () => {
		isStopped = true;
	};

	return {initial, lowest, ready, pods, stop};
}

/** The budgets that were broken, and the apps that were at zero, while they were followed. */
export async function harmsDone(cluster, {lowest}) {
	const budgets = await cluster.list('PodDisruptionBudget');
	return [
		...budgets
			.filter(({metadata, status}) => !(lowest[metadata.name] >= status.desiredHealthy))
			.map(({metadata: {name}}) => `budget ${name} fell to ${lowest[name]}`),
		...Object.keys(lowest)
			.filter((app) => lowest[app] === 0)
			.map((app) => `${app} had no ready pod`),
	];
}
