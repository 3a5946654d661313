import {execFile} from 'node:child_process';
import path from 'node:path';
import process from 'node:process';
import {promisify} from 'node:util';
import pMap from 'p-map';
import {safeEnvironment} from '../environment.js';
import {node} from '../manifests.js';
import {waitFor} from '../wait-for.js';
import {findBinaries} from './binaries.js';
import {createAuthority} from './certificates.js';
import {connect} from './http.js';
import {contextName} from './kubeconfig.js';
import {objectsOf} from './objects.js';
import {empty} from './reset.js';
import {supervise} from './supervise.js';
import {addUser} from './users.js';

const withDelays = ({startDelay = 100, stopDelay = 300, ...rest}) => ({startDelay, stopDelay, ...rest});

export const isReady = ({metadata, status}) =>
	!metadata.deletionTimestamp &&
	(status.conditions ?? []).some((each) => each.type === 'Ready' && each.status === 'True');

/** A count becomes node-a, node-b… (node-01… beyond 26), dealt over zones a, b and c. */
function nodeObjects(nodes, version) {
	const name = (index) =>
		nodes <= 26 ? String.fromCodePoint(97 + index) : String(index + 1).padStart(String(nodes).length, '0');
	const described = Array.isArray(nodes)
		? nodes
		: Array.from({length: nodes}, (_, index) => ({name: `node-${name(index)}`, zone: 'abc'[index % 3]}));
	return described.map((each) => (each.kind === 'Node' ? each : node(each.name, {version, ...each})));
}

async function fingerprint(cluster) {
	const byName = async (kind, describe) => {
		const objects = await cluster.list(kind);
		return Object.fromEntries(objects.map((object) => [object.metadata.name, describe(object)]));
	};

	const marks = ({labels = {}, annotations = {}}) => ({labels, annotations});
	return {
		nodes: await byName('Node', ({metadata, spec}) => ({
			...marks(metadata),
			unschedulable: spec.unschedulable ?? false,
			// The node controller mirrors a cordon in this taint a moment later.
			taints: (spec.taints ?? [])
				.filter(({key}) => key !== 'node.kubernetes.io/unschedulable')
				.map(({key, value = '', effect}) => `${key}=${value}:${effect}`)
				.toSorted(),
		})),
		namespaces: await byName('Namespace', ({metadata}) => marks(metadata)),
		priorityClasses: await byName('PriorityClass', ({value}) => value),
	};
}

async function waitForPods(cluster, count, selector = {}, options = {}) {
	let pods = [];
	const describe = ({metadata, spec, status}) => `${metadata.name} ${status.phase} on ${spec.nodeName}`;
	return waitFor(
		async () => {
			pods = await cluster.list('Pod', selector);
			return pods.length === count && pods.every((pod) => isReady(pod)) && pods;
		},
		() => `exactly ${count} pods, all ready. There are:\n${pods.map((pod) => describe(pod)).join('\n')}`,
		options,
	);
}

function handle({supervisor, authority, binaries, connection, folder, version, api}) {
	const kubeconfig = path.join(folder, 'kubeconfig');
	const env = safeEnvironment({
		HOME: path.join(folder, 'home'),
		KUBECONFIG: kubeconfig,
		PATH: binaries + path.delimiter + process.env.PATH,
	});
	const cluster = {
		...connection,
		...objectsOf(api),
		context: contextName,
		version,
		binaries,
		folder,
		kubeconfig,
		env,
		pid: supervisor.pid,
		request: api.request,
		watch: api.watch,
		waitFor,
		waitForPods: (...arguments_) => waitForPods(cluster, ...arguments_),
		fingerprint: () => fingerprint(cluster),
		async kubectl(...arguments_) {
			const options = {env, maxBuffer: Number.POSITIVE_INFINITY};
			const {stdout} = await promisify(execFile)(path.join(binaries, 'kubectl'), arguments_.flat(), options);
			return stdout;
		},
		addNodes: (nodes) => pMap(nodeObjects(nodes, version), (each) => cluster.create(each), {concurrency: 8}),
		removeNode: (name) => cluster.remove('Node', name),
		kill: (name) => supervisor.call('kill', name),
		revive: (name) => supervisor.call('revive', name),
		forward: (target) => supervisor.call('forward', target),
		setDelays: (delays) => supervisor.call('setDelays', delays),
		addUser: (name, options) => addUser(cluster, authority, name, options),
		startComponent: (name) => supervisor.call('startComponent', name),
		stopComponent: (name) => supervisor.call('stopComponent', name),
		startApiServer: () => cluster.startComponent('kube-apiserver'),
		stopApiServer: () => cluster.stopComponent('kube-apiserver'),
		async reset({nodes = 3, ...delays} = {}) {
			for (const name of ['kube-apiserver', 'kube-scheduler', 'kube-controller-manager']) {
				await cluster.startComponent(name);
			}

			await empty(cluster);
			await cluster.setDelays(withDelays(delays));
			await cluster.addNodes(nodes);
		},
		async stop() {
			api.close();
			await supervisor.stop();
		},
	};
	return cluster;
}

/** Starts a real control plane with stand-in kubelets. ../readme.md describes the options and the result. */
export async function startControlPlane({nodes = 3, ...options} = {}) {
	const binaries = await findBinaries();
	const supervisor = supervise();
	try {
		const authority = await createAuthority();
		const settings = {...withDelays(options), binaries, ca: authority.certificate, key: authority.key};
		const {connection, folder} = await supervisor.call('start', settings);
		const api = connect(connection);
		const {gitVersion: version} = await api.request('GET', '/version');
		const cluster = handle({supervisor, authority, binaries, connection, folder, version, api});
		await cluster.addNodes(nodes);
		return cluster;
	} catch (error) {
		await supervisor.stop();
		throw error;
	}
}
