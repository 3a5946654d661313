import {readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {nodePath} from '../../test/support/cli.js';
import {startControlPlane} from '../../test/support/control-plane/index.js';
import {cliPath, temporaryFolder} from '../../test/support/environment.js';
import {antiAffinity, budget, daemonSet, deployment, spread, statefulSet} from '../../test/support/manifests.js';
import {followReadiness, harmsDone} from '../../test/support/readiness.js';
import {progress, runMeasured} from './measure.js';
import {times, within} from './table.js';
import {median, sample, timed} from './timing.js';

export const kubedrill = (arguments_, options) => runMeasured(nodePath, [cliPath, ...arguments_], options);
const kubectl = (arguments_, options) => runMeasured('kubectl', arguments_, options);

const rowsOf = (ours, theirs, described) =>
	described.map(([key, name, unit, target]) => ({name, unit, target, ours: ours?.[key], theirs: theirs?.[key]}));

export async function statusSection(cluster, scale, options) {
	progress(`status on ${cluster.size.nodes} nodes`);
	async function measure(run, arguments_) {
		const runs = await sample(options.repeats, () => run(arguments_, {env: cluster.env}));
		return {time: median(runs.map(({time}) => time)), memory: median(runs.map(({memory}) => memory))};
	}

	const ours = options.ours ? await measure(kubedrill, ['status']) : undefined;
	const theirs = options.peers ? await measure(kubectl, ['get', 'pods', '-A', '-o', 'wide']) : undefined;
	return {
		title: `status, ${cluster.size.nodes} nodes, ${cluster.size.pods} pods`,
		peer: 'kubectl get pods -A -o wide',
		rows: rowsOf(ours, theirs, [
			['time', 'Time', 'ms', scale === 'small' ? within(2) : undefined],
			['memory', 'Peak memory', 'MB'],
		]),
	};
}

/** Runs `action` as a user whose requests the server logs, on a fresh cluster. */
async function audited({nodes, startDelay, prepare}, action) {
	const folder = temporaryFolder();
	const [policy, log] = ['policy.json', 'audit.log'].map((name) => path.join(folder, name));
	const rules = [{level: 'Metadata', users: ['operator'], omitStages: ['ResponseStarted', 'ResponseComplete']}];
	writeFileSync(policy, JSON.stringify({apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules}));
	const flags = {'kube-apiserver': [`--audit-policy-file=${policy}`, `--audit-log-path=${log}`]};
	const cluster = await startControlPlane({nodes, startDelay, stopDelay: 100, flags});
	try {
		const {env} = await cluster.addUser('operator', {groups: ['system:masters']});
		const mustLeave = await prepare(cluster);
		await cluster.waitFor(async () => {
			const budgets = await cluster.list('PodDisruptionBudget');
			return budgets.every(({status}) => status.expectedPods > 0 && status.currentHealthy === status.expectedPods);
		});
		const readiness = await followReadiness(cluster);
		const time = await timed(() => action(env, cluster));
		readiness.stop();
		const harms = await harmsDone(cluster, readiness);
		if (harms.length > 0) {
			throw new Error(`It did harm: ${harms.join(', ')}.`);
		}

		const uids = new Set(mustLeave.map(({metadata}) => metadata.uid));
		const pods = await cluster.list('Pod');
		const left = pods.filter(({metadata}) => uids.has(metadata.uid));
		if (left.length > 0) {
			throw new Error(`${left.length} pods were never evicted.`);
		}

		const requests = readFileSync(log, 'utf8').trim().split('\n');
		const evictions = requests.filter((line) => JSON.parse(line).objectRef?.subresource === 'eviction');
		return {time, requests: requests.length, evictions: evictions.length};
	} finally {
		await cluster.stop();
	}
}

const disruptionRows = (ours, theirs) =>
	rowsOf(ours, theirs, [
		['time', 'Time', 'ms', times(4)],
		['requests', 'API requests', ''],
		['evictions', 'Of which evictions, dry runs included', ''],
	]);

export async function drainSection(options) {
	progress('drain');
	const setting = {
		nodes: 1,
		startDelay: options.startDelay,
		async prepare(cluster) {
			await cluster.apply(deployment('web', {replicas: 6}), budget('web', {maxUnavailable: 1}));
			const pods = await cluster.waitForPods(6);
			await cluster.addNodes([{name: 'node-b'}, {name: 'node-c'}]);
			return pods;
		},
	};
	const ours = options.ours
		? await audited(setting, (env) => kubedrill(['drain', 'node-a', '--yes'], {env}))
		: undefined;
	const theirs = options.peers ? await audited(setting, (env) => kubectl(['drain', 'node-a'], {env})) : undefined;
	return {title: 'drain, 6 pods, maxUnavailable 1', peer: 'kubectl drain', rows: disruptionRows(ours, theirs)};
}

/** Workloads of 3 to 12 replicas. At any density, they ask for about a quarter of the processors. */
function mixedWorkloads(nodes, podsPerNode) {
	const size = {cpu: `${Math.round(1000 / podsPerNode)}m`, memory: `${Math.round(1024 / podsPerNode)}Mi`};
	return Array.from({length: Math.ceil(nodes * podsPerNode * 0.15)}, (_, index) => {
		const name = `app-${index}`;
		const replicas = [3, 6, 12, 4, 9, 3][index % 6];
		const rules = {0: antiAffinity(name), 1: spread(name)}[index % 6];
		const build = index % 6 === 5 ? statefulSet : deployment;
		const limit = {maxUnavailable: replicas > 6 ? '25%' : 1};
		return [build(name, {replicas, ...size, ...rules}), budget(name, limit)];
	}).flat();
}

async function kubectlLoop(env, cluster) {
	for (const {metadata} of await cluster.list('Node')) {
		await kubectl(['drain', metadata.name, '--ignore-daemonsets'], {env});
		await kubectl(['uncordon', metadata.name], {env});
	}
}

export async function rollSection(podsPerNode, options) {
	const nodes = options.rollNodes;
	const title = `plan --run, ${nodes} nodes, about ${podsPerNode} pods on each`;
	progress(title);
	const setting = {
		nodes,
		startDelay: options.startDelay,
		async prepare(cluster) {
			const workloads = mixedWorkloads(nodes, podsPerNode);
			await cluster.apply(daemonSet('agent'), workloads);
			const pods = await cluster.waitForPods(workloads.reduce((sum, {spec}) => sum + (spec.replicas ?? 0), nodes));
			return pods.filter(({metadata}) => metadata.labels.app !== 'agent');
		},
	};
	const ours = options.ours ? await audited(setting, (env) => kubedrill(['plan', '--run', '--yes'], {env})) : undefined;
	const theirs = options.peers ? await audited(setting, kubectlLoop) : undefined;
	return {title, peer: 'kubectl drain, uncordon', rows: disruptionRows(ours, theirs)};
}
