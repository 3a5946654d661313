// Awkward clusters of ten pods a node. Each shape strains one part of the model.
import {writeFile} from 'node:fs/promises';
import {withUniversal} from '../../test/support/large-cluster.js';
import {createRandom} from '../../test/support/large-cluster/random.js';
import {workloadObjects} from '../../test/support/large-cluster/workloads.js';
import {antiAffinity, hostLabel, namespace, node, priorityClass, spread} from '../../test/support/manifests.js';
import {service, webhook} from '../../test/support/webhooks.js';

const podsPerNode = 10;
const zones = ['a', 'b', 'c'];
const poolCount = 10;
const canaries = (name) => ({matchExpressions: [{key: 'app', operator: 'In', values: [name, `${name}-canary`]}]});

const important = {priority: 1000, rules: {priorityClassName: 'important'}};
const wide = {minAvailable: 1, selector: {matchLabels: {tier: 'web'}}};

function* webhooks({name}, index) {
	yield service(name, {namespace: 'shop'});
	if (index < 20) {
		const namespaceSelector = {matchExpressions: [{key: 'exempt', operator: 'DoesNotExist'}]};
		const fields = {clientConfig: {service: {namespace: 'shop', name}}, namespaceSelector};
		yield webhook(name, {operations: ['CREATE', 'UPDATE', 'DELETE'], resources: ['pods', 'nodes'], ...fields});
	}
}

/** A StatefulSet's objects as CloudNativePG would have them: pods of a Cluster, and a budget for each role. */
function asDatabase(object, {name}) {
	const labelsOf = (role) => ({'cnpg.io/cluster': name, 'cnpg.io/instanceRole': role});
	if (object.kind === 'PodDisruptionBudget') {
		return Object.entries({primary: [1, 1], replica: [3, 4]}).map(([role, [needed, count]]) => ({
			...object,
			metadata: {...object.metadata, name: `${name}-${role}`, uid: `${object.metadata.uid}-${role}`},
			spec: {minAvailable: needed, selector: {matchLabels: labelsOf(role)}},
			status: {
				observedGeneration: 1,
				expectedPods: count,
				currentHealthy: count,
				desiredHealthy: needed,
				disruptionsAllowed: count - needed,
			},
		}));
	}

	if (object.kind !== 'Pod') {
		return object.kind === 'StatefulSet' ? [] : [object];
	}

	const [owner] = object.metadata.ownerReferences;
	const ownerReferences = [{...owner, apiVersion: 'postgresql.cnpg.io/v1', kind: 'Cluster'}];
	const labels = labelsOf(object.metadata.name.endsWith('-0') ? 'primary' : 'replica');
	return [{...object, metadata: {...object.metadata, labels, ownerReferences}}];
}

/**
`workload` says how the nth differs from five replicas under a budget in `shop`, and `node` how the nth node does.
`target` is the most that audit and plan may take, as a multiple of `status`: by default 6, and none if false.
*/
export const shapes = {
	budgets: {target: 3},
	selectors: {workload: (name) => ({limit: {maxUnavailable: 1, selector: canaries(name)}})},
	spread: {workload: (name, _, nodes) => ({replicas: nodes, rules: spread(name)})},
	full: {workload: () => ({cpu: 1552})},
	// As full, but only the small pods fit anywhere else.
	uneven: {workload: (_, index, nodes) => ({cpu: index < nodes ? 104 : 3000})},
	// As full, and a tenth of the pods make room by preemption, which tries a hundred nodes each time.
	priorities: {target: false, workload: (_, index, nodes) => ({cpu: 1552, ...(index < nodes / 5 && important)})},
	webhooks: {extras: webhooks},
	volumes: {workload: () => ({kind: 'StatefulSet'})},
	operators: {
		workload: (_, index) =>
			index === 0
				? {rules: {labels: {'app.kubernetes.io/name': 'cloudnative-pg'}}}
				: index % 4 === 1 && {kind: 'StatefulSet', convert: asDatabase},
	},
	pools: {
		node: (index) => ({pool: `pool-${Math.floor(index / zones.length) % poolCount}`}),
		workload(_, index) {
			const pool = `pool-${index % poolCount}`;
			return {pool, rules: {nodeSelector: {pool}, tolerations: [{key: 'pool', value: pool}]}};
		},
	},
	apart: {workload: (name, _, nodes) => ({replicas: Math.ceil(nodes / 5), rules: antiAffinity(name, hostLabel)})},
	shared: {workload: (_, index) => ({rules: {labels: {tier: 'web'}}, limit: index === 0 ? wide : undefined})},
	namespaces: {workload: (_, index) => ({namespace: `team-${index}`})},
	blocked: {workload: (_, index) => index % 10 === 0 && {limit: {maxUnavailable: 0}}},
	singles: {workload: () => ({replicas: 1, limit: undefined})},
	agents: {workload: (_, index, nodes) => index < 5 && {kind: 'DaemonSet', replicas: nodes, limit: undefined}},
};

/** No more than a script would write by hand, which is the quickest to read and so the hardest to keep up with. */
function plainly(_key, value) {
	if (value?.image && value.resources) {
		return {name: value.name, image: value.image, resources: {requests: value.resources.requests}};
	}

	return value?.containerStatuses ? {phase: 'Running', conditions: [{type: 'Ready', status: 'True'}]} : value;
}

function* objectsOf(shape, count) {
	const random = createRandom(1);
	const nodes = Array.from({length: count}, (_, index) => ({
		name: `node-${String(index + 1).padStart(4, '0')}`,
		zone: zones[index % zones.length],
		...shape.node?.(index),
	}));
	for (const {name, zone, pool} of nodes) {
		const pooled = pool && {labels: {pool, 'eks.amazonaws.com/nodegroup': pool}, taints: [`pool=${pool}:NoSchedule`]};
		yield node(name, {zone, cpu: 16, memory: '64Gi', ...pooled});
	}

	yield priorityClass('important', 1000);
	const dealt = new Map();
	const namespaces = new Set();
	for (let index = 0, left = count * podsPerNode; left > 0; index++) {
		const name = `app-${index}`;
		const usual = {kind: 'Deployment', namespace: 'shop', replicas: 5, limit: {maxUnavailable: 1}};
		const plan = {
			name,
			cpu: 250,
			memory: 256,
			priority: 0,
			variables: 34,
			...usual,
			...shape.workload?.(name, index, count),
		};
		if (!namespaces.has(plan.namespace)) {
			namespaces.add(plan.namespace);
			yield namespace(plan.namespace);
		}

		// Dealt in turn, each round shifted so that no two nodes hold the same workloads.
		const hosts = nodes.filter(({pool}) => pool === plan.pool);
		const start = dealt.get(plan.pool) ?? 0;
		const hostOf = (turn) => hosts[(turn + Math.floor(turn / hosts.length) * 6) % hosts.length];
		plan.nodes = Array.from({length: plan.replicas}, (_, replica) => hostOf(start + replica));
		dealt.set(plan.pool, start + plan.replicas);
		left -= plan.replicas;
		for (const object of workloadObjects(plan, random)) {
			yield* plan.convert?.(object, plan) ?? [object];
		}

		yield* shape.extras?.(plan, index) ?? [];
	}
}

/** A fat dump has the environments, probes and statuses of real pods. */
export async function writeShape(file, shape, {nodes, isFat = false}) {
	const items = [...withUniversal(objectsOf(shape, nodes))].map((object) => {
		const metadata = {uid: `uid-${object.kind}-${object.metadata.name}`, ...object.metadata};
		return JSON.stringify({...object, metadata}, isFat ? undefined : plainly);
	});
	await writeFile(file, ['{"apiVersion":"v1","kind":"List","items":[', items.join(','), ']}']);
}
