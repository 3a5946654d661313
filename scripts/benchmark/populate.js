import pMap from 'p-map';
import {startControlPlane} from '../../test/support/control-plane/index.js';
import {largeCluster} from '../../test/support/large-cluster.js';
import {progress} from './measure.js';

// The server adds managedFields and defaults, which bring a pod with this many variables to about 5 kB.
const variables = 3;

async function createAll(cluster, objects) {
	const created = new Map();

	async function create({status, metadata: {uid, ownerReferences = [], ...metadata}, ...rest}) {
		const owners = await pMap(ownerReferences, async (owner) => ({...owner, uid: await created.get(owner.uid)}));
		const object = {...rest, metadata: {...metadata, ownerReferences: owners}};
		const reply = await cluster.create(rest.kind === 'Node' ? {...object, status} : object);
		if (!['Node', 'Pod'].includes(rest.kind)) {
			await cluster.patch(rest.kind, [metadata.namespace, metadata.name].filter(Boolean).join('/'), {status}, 'status');
		}

		return reply.metadata.uid;
	}

	await pMap(objects, (object) => created.set(object.metadata.uid, create(object)).get(object.metadata.uid), {
		concurrency: 12,
	});
}

/**
A control plane that holds a generated cluster. Its scheduler and controllers are stopped and its heartbeats rare, so that
they take no processor time from the programs being compared.
*/
export async function startPopulated({nodes, pods, seed}) {
	progress(`creating ${nodes} nodes and ${pods} pods`);
	const cluster = await startControlPlane({nodes: 0, startDelay: 0, nodeGracePeriod: 36_000_000});
	const objects = [...largeCluster({nodes, pods, seed, variables})];
	const comesFirst = ({kind}) => kind === 'Namespace' || kind === 'PriorityClass';
	await cluster.apply(objects.filter((object) => comesFirst(object)));
	await cluster.stopComponent('kube-scheduler');
	await cluster.stopComponent('kube-controller-manager');
	await createAll(
		cluster,
		objects.filter((object) => !comesFirst(object)),
	);
	await cluster.waitFor(
		async () => {
			const {items} = await cluster.request('GET', '/api/v1/pods?fieldSelector=status.phase%3DPending&limit=1');
			return items.length === 0;
		},
		'every pod to run',
		{timeout: 600_000},
	);

	const {items} = await cluster.request('GET', '/api/v1/pods?limit=500');
	progress(`a pod takes ${Math.round(JSON.stringify(items).length / items.length)} bytes`);
	const podNames = objects
		.filter(({kind}) => kind === 'Pod')
		.map(({metadata}) => `${metadata.namespace}/${metadata.name}`);
	return {...cluster, size: {nodes, pods}, podNames};
}
