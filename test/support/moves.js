import {budget, deployment} from './manifests.js';

const sizes = [36, 18, 18, 12, 12, 9, 9, 6, 6, 4, 3, 3, 2, 2, 2, 2];

export const fleetSize = sizes.reduce((sum, size) => sum + size, 0);

/** Workloads of many sizes, with budgets and no rule about where they run. */
export const fleet = () =>
	sizes.flatMap((replicas, index) => [
		deployment(`app${index}`, {replicas, cpu: '100m', memory: '128Mi'}),
		budget(`app${index}`, {maxUnavailable: '34%'}),
	]);

/** The workloads of more than one pod that have most of them on one node. Each pod is `[workload, node]`. */
export function piledIn(pods) {
	const count = (workload, node) => pods.filter((pod) => pod[0] === workload && (!node || pod[1] === node)).length;
	const isPiled = ([workload, node]) => count(workload, node) > Math.max(1, count(workload) / 2);
	return [...new Set(pods.filter((pod) => isPiled(pod)).map(([workload]) => workload))];
}
