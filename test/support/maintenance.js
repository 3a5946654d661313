import {existsSync, readFileSync} from 'node:fs';
import {kubedrill} from './cli.js';
import {appOf} from './readiness.js';
import {isReady} from './real-test.js';
import {podCountOf} from './troubled-workloads.js';

export const nameOf = (index) => `node-${String(index + 1).padStart(2, '0')}`;
export const nodesOf = (count) =>
	Array.from({length: count}, (_, index) => ({
		name: nameOf(index),
		zone: 'abc'[index % 3],
		cpu: 8,
		labels: index < 2 ? {disk: 'ssd'} : {},
	}));

export const linesOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []);

export const cordoned = async (cluster) => {
	const nodes = await cluster.list('Node');
	return nodes.filter(({spec}) => spec.unschedulable).map(({metadata}) => metadata.name);
};

export async function json(cluster, ...arguments_) {
	const {stdout, stderr, code} = await kubedrill([...arguments_, '-o', 'json'], {env: cluster.env});
	if (!stdout) {
		throw new Error(stderr);
	}

	return {...JSON.parse(stdout), code, stderr};
}

/** Until every workload has exactly its replicas, all up to date and ready, and the budgets know it. */
export async function rest(cluster) {
	await cluster.waitFor(async () => {
		const [deployments, sets, budgets, pods, nodes] = await Promise.all(
			['Deployment', 'StatefulSet', 'PodDisruptionBudget', 'Pod', 'Node'].map((kind) => cluster.list(kind)),
		);
		const count = (app) => pods.filter((each) => appOf(each) === app).length;
		const isCurrent = ({metadata, status}) => status.observedGeneration === metadata.generation;
		const isWhole = ({metadata, spec, status}) =>
			status.updatedReplicas === spec.replicas && count(metadata.name) === spec.replicas;
		return (
			pods.every((each) => isReady(each)) &&
			nodes.every(({spec}) => spec.unschedulable || !spec.taints) &&
			[...deployments, ...sets].every((each) => isCurrent(each) && isWhole(each)) &&
			budgets.every(
				(each) => isCurrent(each) && each.status.currentHealthy === count(each.spec.selector.matchLabels.app),
			)
		);
	});
}

export async function populate(cluster, objects) {
	const isBudget = ({kind}) => kind === 'PodDisruptionBudget';
	const nodes = await cluster.list('Node');
	await cluster.apply(objects.filter((each) => !isBudget(each)));
	await cluster.waitForPods(podCountOf(objects, nodes.length));
	// Of two budgets that cover a pod, only one hears that it is ready.
	await cluster.apply(objects.filter((each) => isBudget(each)));
	await rest(cluster);
}
