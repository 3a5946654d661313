import {act, apply, clusterOf, nodes} from '../forecast/_cluster.js';
import {namespace, pod} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';
import {service, webhook} from '../support/webhooks.js';

const shapes = [
	{},
	{failurePolicy: 'Ignore'},
	{resources: ['*'], operations: ['*']},
	{resources: ['pods/*']},
	{resources: ['pods/*'], objectSelector: {matchLabels: {app: 'web'}}},
	{operations: ['DELETE']},
	{resources: ['*/*'], operations: ['CREATE', 'UPDATE'], namespaceSelector: {matchLabels: {mesh: 'on'}}},
];

async function isRefused(request) {
	try {
		await request;
		return false;
	} catch (error) {
		return `${error.message} ${JSON.stringify(error.body)}`.includes('failed calling webhook');
	}
}

const refusalsAmong = async (...requests) => Promise.all(requests.map(async (request) => isRefused(request)));

// Its Service does not exist, so the server calls no one.
realTest('a webhook with no backend refuses the same requests as in the model', async (t, cluster) => {
	const [running, added] = [pod('web', {nodeName: 'node-a'}), pod('other', {labels: {app: 'web'}})];
	const eviction = {apiVersion: 'policy/v1', kind: 'Eviction', metadata: {name: 'web'}};
	const cordon = {spec: {unschedulable: true}};
	const dry = async (method, path, body) => cluster.request(method, `/api/v1/${path}?dryRun=All`, body);
	const pods = 'namespaces/default/pods';
	const path = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations';
	const probe = async () =>
		isRefused(dry('POST', 'namespaces/default/configmaps', {metadata: {name: 'probe', labels: {app: 'web'}}}));
	await cluster.apply(running);
	await cluster.waitForPods(1);
	for (const shape of shapes) {
		const guard = webhook('guard', shape);
		// A second webhook shows when the server has taken the configuration in.
		guard.webhooks.push(...webhook('probe', {resources: ['configmaps']}).webhooks);
		await cluster.request('POST', path, guard);
		await cluster.waitFor(probe);
		const real = await refusalsAmong(
			dry('POST', pods, added),
			dry('POST', `${pods}/web/eviction`, eviction),
			dry('DELETE', `${pods}/web`),
			dry('PATCH', 'nodes/node-a', cordon),
		);
		await cluster.request('DELETE', `${path}/guard`);
		await cluster.waitFor(async () => !(await probe()));

		const model = await clusterOf([...nodes('node-a'), namespace('default')], [running]);
		await act(model, apply(guard));
		const [target, options] = [model.state.get('Pod', 'default/web'), {isDryRun: true}];
		const simulated = await refusalsAmong(
			model.create(added, options),
			model.evict(target, options),
			model.delete(target, options),
			model.patch({kind: 'Node', name: 'node-a'}, cordon, options),
		);
		t.deepEqual(simulated, real, JSON.stringify(shape));
	}
});

realTest('a port that the Service lacks refuses an Ingress and a pod’s status, as in the model', async (t, cluster) => {
	const rules = [{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['ingresses', 'pods/status']}];
	const objects = [service('guard', {ports: [{port: 8443}]}), webhook('guard', {rules})];
	const spec = {defaultBackend: {service: {name: 'web', port: {number: 80}}}};
	const ingress = {apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: {name: 'web'}, spec};
	const lacksPort = async (request) =>
		request.then(
			() => false,
			(error) => `${error.message} ${JSON.stringify(error.body)}`.includes('no service port 443 found'),
		);
	const dry = async (method, path, body) => lacksPort(cluster.request(method, `${path}?dryRun=All`, body));
	await cluster.apply(pod('web', {nodeName: 'node-a'}), objects[0]);
	await cluster.waitForPods(1);
	await cluster.request('POST', '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations', objects[1]);
	await cluster.waitFor(async () => dry('POST', '/apis/networking.k8s.io/v1/namespaces/default/ingresses', ingress));
	t.true(await dry('PATCH', '/api/v1/namespaces/default/pods/web/status', {status: {message: 'up'}}));

	const model = await clusterOf([...nodes('node-a'), namespace('default'), ...objects]);
	t.true(await lacksPort(model.create(ingress)));
});
