import path from 'node:path';
import {waitFor} from '../wait-for.js';
import {writeKubeconfig} from './kubeconfig.js';

const apiGroup = 'rbac.authorization.k8s.io';

async function grant(cluster, {name, subject, user, rules, namespace}) {
	const kind = namespace ? 'Role' : 'ClusterRole';
	const common = {apiVersion: `${apiGroup}/v1`, metadata: {name: `test-${name}`, namespace}};
	await cluster.apply(
		{...common, kind, rules},
		{...common, kind: `${kind}Binding`, subjects: [subject], roleRef: {apiGroup, kind, name: `test-${name}`}},
	);

	const [{apiGroups, resources, verbs, resourceNames}] = rules;
	const [resource, subresource] = resources[0].split('/');
	const resourceAttributes = {
		namespace,
		group: apiGroups[0],
		resource,
		subresource,
		verb: verbs[0],
		name: resourceNames?.[0],
	};
	await waitFor(async () => {
		const review = {spec: {user, resourceAttributes}};
		const {status} = await cluster.request('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', review);
		return status.allowed;
	}, `the rights of ${user}`);
}

async function serviceAccount(cluster, name) {
	await cluster.apply({apiVersion: 'v1', kind: 'ServiceAccount', metadata: {name, namespace: 'kube-public'}});
	const tokenPath = `/api/v1/namespaces/kube-public/serviceaccounts/${name}/token`;
	const {status} = await cluster.request('POST', tokenPath, {spec: {}});
	return {
		user: `system:serviceaccount:kube-public:${name}`,
		subject: {kind: 'ServiceAccount', name, namespace: 'kube-public'},
		token: status.token,
	};
}

export async function addUser(
	cluster,
	authority,
	name,
	{rules = [], namespace, groups = [], auth = 'certificate'} = {},
) {
	const {subject, ...identity} =
		auth === 'token'
			? await serviceAccount(cluster, name)
			: {user: name, subject: {apiGroup, kind: 'User', name}, ...(await authority.issue(name, groups))};
	if (rules.length > 0) {
		await grant(cluster, {name, subject, user: identity.user, rules, namespace});
	}

	const {server, ca, folder, env} = cluster;
	const kubeconfig = writeKubeconfig(path.join(folder, `${name}.kubeconfig`), {server, ca, namespace, ...identity});
	return {...identity, kubeconfig, env: {...env, KUBECONFIG: kubeconfig}};
}
