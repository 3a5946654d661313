import {createWriteStream} from 'node:fs';
import {pipeline} from 'node:stream/promises';
import {stringify} from 'yaml';
import {nodeObject, placer, planNodes} from './large-cluster/nodes.js';
import {createRandom} from './large-cluster/random.js';
import {workloadObjects} from './large-cluster/workloads.js';
import {antiAffinity, hostLabel, namespace, priorityClass, spread, zoneLabel} from './manifests.js';

const agents = ['network-agent', 'log-agent', 'node-exporter'];
const apps = ['web', 'api', 'cart', 'search', 'auth', 'billing', 'mailer', 'feed', 'gateway', 'worker'];
const sizes = [2, 2, 2, 3, 3, 3, 3, 4, 5, 6, 6, 8, 10, 12, 15, 20, 30, 60];
const batchRules = {
	nodeSelector: {pool: 'batch'},
	tolerations: [{key: 'dedicated', value: 'batch', effect: 'NoSchedule'}],
};

function placementRules(name, canKeepApart, random) {
	const apart = canKeepApart ? antiAffinity(name) : spread(name, zoneLabel, 'ScheduleAnyway');
	const choices = [spread(name), spread(name), spread(name, hostLabel, 'ScheduleAnyway'), apart];
	return random.chance(1 / 3) ? random.pick(choices) : {};
}

/** Four workloads in five have a budget, and a few of those can never allow an eviction. */
function budgetLimit(replicas, random) {
	if (replicas === 1 || random.chance(0.2)) {
		return;
	}

	const usual = [{maxUnavailable: 1}, {maxUnavailable: 1}, {maxUnavailable: '25%'}, {minAvailable: '50%'}];
	return random.chance(0.002) ? {minAvailable: replicas} : random.pick(usual);
}

function planWorkload(index, {remaining, nodes, namespaces, hasBatchPool}, random) {
	const kind = random.chance(0.1) ? 'StatefulSet' : 'Deployment';
	const name = `${kind === 'StatefulSet' ? 'db' : random.pick(apps)}-${index}`;
	const size = random.pick(kind === 'StatefulSet' ? [3, 3, 5] : sizes);
	const replicas = Math.min(random.chance(0.01) ? 1 : size, remaining, nodes * 2);
	const pool = hasBatchPool && random.chance(0.05) ? 'batch' : 'general';
	const isImportant = random.chance(0.15);
	const rules = pool === 'batch' ? batchRules : placementRules(name, replicas <= nodes / 2, random);
	return {
		kind,
		name,
		replicas,
		pool,
		namespace: random.pick(namespaces),
		cpu: random.pick([50, 100, 100, 250, 250, 500, 1000]),
		memory: random.pick([128, 256, 512, 768, 1536]),
		priority: isImportant ? 1000 : 0,
		rules: {...rules, ...(isImportant && {priorityClassName: 'important'})},
		limit: budgetLimit(replicas, random),
	};
}

/**
Yields the API objects of a healthy, believable cluster, owners before what they own. One seed gives one cluster.
Its nodes are node-0001, node-0002… `variables` is the length of each pod's environment: the default makes 5 kB pods.
*/
export function* largeCluster({nodes = 1000, pods = nodes * 30, seed = 1, variables = 34} = {}) {
	const random = createRandom(seed);
	const planned = planNodes(nodes);
	const place = placer(planned, random);
	const namespaces = Array.from({length: Math.ceil(nodes / 10)}, (_, index) => `team-${index + 1}`);
	yield priorityClass('important', 1000);
	yield* ['platform', ...namespaces].map((name) => namespace(name, {labels: {'kubernetes.io/metadata.name': name}}));
	for (const node of planned) {
		yield nodeObject(node, random);
	}

	for (const name of agents) {
		const rules = {tolerations: [{operator: 'Exists'}]};
		const agent = {kind: 'DaemonSet', name, namespace: 'platform', cpu: 50, memory: 64, priority: 0, rules};
		yield* workloadObjects({...agent, replicas: nodes, nodes: planned, variables}, random);
	}

	const hasBatchPool = planned.some(({pool}) => pool === 'batch');
	let remaining = pods - nodes * agents.length;
	for (let index = 1; remaining > 0; index++) {
		const plan = planWorkload(index, {remaining, nodes, namespaces, hasBatchPool}, random);
		remaining -= plan.replicas;
		yield* workloadObjects({...plan, nodes: place(plan), variables}, random);
	}
}

function* asJson(objects) {
	let separator = '';
	yield '{\n    "apiVersion": "v1",\n    "items": [';
	for (const object of objects) {
		yield separator + `\n${JSON.stringify(object, undefined, 4)}`.replaceAll('\n', '\n        ');
		separator = ',';
	}

	yield '\n    ],\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n';
}

function* asYaml(objects) {
	yield 'apiVersion: v1\nitems:\n';
	for (const object of objects) {
		yield stringify([object], {indentSeq: false, aliasDuplicateObjects: false, lineWidth: 0, version: '1.1'});
	}

	yield 'kind: List\nmetadata:\n  resourceVersion: ""\n';
}

/** A dump that lacks what every API server makes for itself reads as partial. */
export function* withUniversal(objects) {
	const service = {apiVersion: 'v1', kind: 'Service', metadata: {name: 'kubernetes', namespace: 'default'}};
	const universal = [
		...['default', 'kube-system'].map((name) => namespace(name)),
		priorityClass('system-cluster-critical', 2_000_000_000),
		priorityClass('system-node-critical', 2_000_001_000),
		service,
	];
	yield* universal.map((object) => ({...object, metadata: {...object.metadata, uid: `uid-${object.metadata.name}`}}));
	yield* objects;
}

/** Streams the cluster to a file as `kubectl get -o json` would print it, or `-o yaml` if its name ends in .yaml. */
export async function writeDump(file, options) {
	const format = file.endsWith('.yaml') ? asYaml : asJson;
	await pipeline(format(withUniversal(largeCluster(options))), createWriteStream(file, {highWaterMark: 2 ** 20}));
}
