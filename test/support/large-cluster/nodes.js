import {node} from '../manifests.js';
import {created} from './bulk.js';

const zones = ['a', 'b', 'c'];

const pools = {
	general: {cpu: 16, memory: '64Gi'},
	batch: {cpu: 32, memory: '128Gi', taints: ['dedicated=batch:NoSchedule']},
	control: {cpu: 8, memory: '32Gi', taints: ['node-role.kubernetes.io/control-plane:NoSchedule']},
};

/** From 60 nodes on, three are control planes and one in twenty is in a tainted batch pool. */
export function planNodes(count) {
	return Array.from({length: count}, (_, index) => {
		const special = index < 3 ? 'control' : Math.floor(index / 3) % 20 === 19 && 'batch';
		const pool = (count >= 60 && special) || 'general';
		return {name: `node-${String(index + 1).padStart(4, '0')}`, zone: zones[index % 3], pool, requested: 0};
	});
}

export function nodeObject({name, zone, pool}, random) {
	const role = pool === 'control' && {'node-role.kubernetes.io/control-plane': ''};
	const labels = {pool, 'kubernetes.io/arch': 'amd64', 'topology.kubernetes.io/region': 'north', ...role};
	const object = node(name, {zone, labels, ...pools[pool]});
	Object.assign(object.metadata, {uid: random.uid(), creationTimestamp: created});
	object.status.nodeInfo.bootID = random.uid();
	for (const condition of object.status.conditions) {
		Object.assign(condition, {lastHeartbeatTime: created, lastTransitionTime: created});
	}

	object.status.images = Array.from({length: 12}, (_, index) => ({
		names: [`registry.example.com/base/image-${index}@sha256:${random.hex(64)}`],
		sizeBytes: 40_000_000 + index,
	}));
	return object;
}

/** Returns a function that deals a workload's replicas over the zones, each on a node of its own while nodes last. */
export function placer(nodes, random) {
	const nodesIn = (pool) =>
		zones
			.map((zone) => nodes.filter((each) => each.pool === pool && each.zone === zone))
			.filter(({length}) => length > 0);
	const byPool = {general: nodesIn('general'), batch: nodesIn('batch')};

	return ({pool, replicas, cpu}) => {
		const offset = random.pick([0, 1, 2]);
		const used = new Set();
		return Array.from({length: replicas}, (_, index) => {
			const inZone = byPool[pool][(offset + index) % byPool[pool].length];
			const drawn = [1, 2, 3].map(() => random.pick(inZone)).toSorted((a, b) => a.requested - b.requested);
			const chosen = drawn.find((each) => !used.has(each)) ?? inZone.find((each) => !used.has(each)) ?? drawn[0];
			used.add(chosen);
			chosen.requested += cpu;
			return chosen;
		});
	};
}
