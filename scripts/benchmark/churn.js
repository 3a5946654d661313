import {setTimeout as delay} from 'node:timers/promises';
import {pod} from '../../test/support/manifests.js';

/** One write, and so one watch event: the annotation tells the kubelet to leave the new condition alone. */
function setReady(cluster, key, isReady) {
	const [namespace, name] = key.split('/');
	const patch = {
		metadata: {annotations: {'kubelet.test/state': isReady ? 'ready' : 'unready'}},
		status: {conditions: [{type: 'Ready', status: isReady ? 'True' : 'False'}]},
	};
	const path = `/api/v1/namespaces/${namespace}/pods/${name}/status`;
	return cluster.request('PATCH', path, patch, 'application/strategic-merge-patch+json');
}

/** A pod somewhere in the cluster goes unready, then ready. */
export const flapping = {
	changes: 2,
	async run(cluster, index) {
		const key = cluster.podNames[(index * 7919) % cluster.podNames.length];
		await setReady(cluster, key, false);
		await setReady(cluster, key, true);
	},
};

/** A pod whose name and labels were never seen before comes and goes: nothing should remember it. */
export const turnover = {
	changes: 2,
	async run(cluster, index) {
		const name = `passing-${Date.now()}-${index}`;
		await cluster.create(pod(name, {nodeName: 'node-0001', annotations: {'kubelet.test/state': 'pending'}}));
		await cluster.remove('Pod', name, {gracePeriodSeconds: 0});
	},
};

/** Runs `action` while `rate` pod changes a second arrive. Resolves to its result and the rate really reached. */
export async function underChurn(cluster, {rate, kind}, action) {
	const start = performance.now();
	const state = {isOn: true, started: 0, changes: 0};

	async function writer() {
		while (state.isOn) {
			const index = state.started++;
			await delay(Math.max(0, start + (index * kind.changes * 1000) / rate - performance.now()));
			await kind.run(cluster, index);
			state.changes += kind.changes;
		}
	}

	async function act() {
		try {
			const result = await action();
			return {result, rate: (state.changes * 1000) / (performance.now() - start)};
		} finally {
			state.isOn = false;
		}
	}

	const [outcome] = await Promise.all([act(), ...Array.from({length: 8}, () => writer())]);
	return outcome;
}
