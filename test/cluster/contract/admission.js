import {budget, deployment, hostLabel, pod, priorityClass} from '../../support/manifests.js';
import {createAll, eventually, named, podsOf, running} from '../../support/simulated.js';
import {failsWith} from './interface.js';

const inDefault = (kind, name, spec) => ({apiVersion: 'v1', kind, metadata: {name, namespace: 'default'}, spec});
const withResources = (resources) => ({containers: [{name: 'main', image: 'pause', resources}]});
const specOf = (cluster, name) => cluster.state.get('Pod', `default/${name}`).spec;

async function createQuota(cluster, hard) {
	await cluster.create(inDefault('ResourceQuota', 'team', {hard}));
	await eventually(cluster, () => cluster.state.get('ResourceQuota', 'default/team').status.used);
}

/** The API server reads policies from a cache, which is a moment behind. */
async function refusalOf(cluster, object) {
	try {
		await cluster.create(object, {isDryRun: true});
	} catch (error) {
		return error;
	}

	await cluster.until(() => false, {deadline: cluster.now() + 20});
	return refusalOf(cluster, object);
}

export const admissionCases = {
	async 'a pod gets requests from its limits, a priority and the default tolerations'(t, cluster) {
		const tolerations = [{key: 'node.kubernetes.io/not-ready', operator: 'Exists'}];
		await cluster.create(pod('web', {tolerations, ...withResources({limits: {cpu: '0.5'}})}));
		t.like(specOf(cluster, 'web'), {
			priority: 0,
			containers: [{resources: {requests: {cpu: '500m'}}}],
			tolerations: [
				...tolerations,
				{key: 'node.kubernetes.io/unreachable', effect: 'NoExecute', tolerationSeconds: 300},
			],
		});
	},

	async 'a priority class gives its value and policy, and must exist'(t, cluster) {
		await cluster.create(priorityClass('patient', 500, {preemptionPolicy: 'Never'}));
		const missing = pod('lost', {priorityClassName: 'none'});
		await failsWith(
			t,
			cluster.create(missing),
			403,
			/pods "lost" is forbidden: no PriorityClass with name none was found/,
		);
		await cluster.create(deployment('web', {priorityClassName: 'patient'}));
		const [{spec}] = await running(cluster, 'web', 1);
		t.like(spec, {priority: 500, preemptionPolicy: 'Never'});
	},

	async 'label keys become requirements'(t, cluster) {
		const term = {
			topologyKey: hostLabel,
			labelSelector: {},
			matchLabelKeys: ['app', 'absent'],
			mismatchLabelKeys: ['team'],
		};
		const affinity = {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [term]}};
		await cluster.create(pod('web', {labels: {app: 'web', team: 'red'}, affinity}));
		const [stored] = specOf(cluster, 'web').affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution;
		t.deepEqual(stored.labelSelector.matchExpressions, [
			{key: 'app', operator: 'In', values: ['web']},
			{key: 'team', operator: 'NotIn', values: ['red']},
		]);
	},

	async 'a limit range fills in defaults and enforces bounds'(t, cluster) {
		const limits = [{type: 'Container', max: {cpu: '1'}, default: {memory: '256Mi'}, defaultRequest: {cpu: '100m'}}];
		await cluster.create(inDefault('LimitRange', 'bounds', {limits}));
		const {status, message} = await refusalOf(cluster, pod('big', withResources({limits: {cpu: '2'}})));
		t.is(status, 403);
		t.regex(message, /pods "big" is forbidden: maximum cpu usage per Container is 1, but limit is 2/);
		await failsWith(
			t,
			cluster.create(pod('greedy', {memory: '1Gi'})),
			422,
			/less than or equal to memory limit of 256Mi/,
		);

		await cluster.create(pod('web'));
		t.deepEqual(specOf(cluster, 'web').containers[0].resources, {
			requests: {cpu: '100m', memory: '256Mi'},
			limits: {cpu: '1', memory: '256Mi'},
		});

		await cluster.replace(inDefault('LimitRange', 'bounds', {limits: [{type: 'Pod', min: {cpu: '2'}}]}));
		const tightened = await refusalOf(cluster, pod('twin'));
		t.regex(tightened.message, /minimum cpu usage per Pod is 2/);
	},

	async 'a quota refuses pods, which a ReplicaSet reports until there is room'(t, cluster) {
		await createQuota(cluster, {'requests.cpu': '1', pods: '10'});
		const {message} = await refusalOf(cluster, pod('silent'));
		t.regex(message, /failed quota: team: must specify requests.cpu for: main/);

		await cluster.create(deployment('web', {replicas: 3, cpu: '400m'}));
		const failure = () =>
			cluster.state.get('Deployment', 'default/web').status.conditions?.find(({type}) => type === 'ReplicaFailure');
		const condition = await eventually(cluster, failure);
		t.regex(
			condition.message,
			/^pods "web-.*" is forbidden: exceeded quota: team, requested: requests.cpu=400m, used: requests.cpu=800m, limited: requests.cpu=1$/,
		);
		await running(cluster, 'web', 2);
		t.deepEqual(cluster.state.get('ResourceQuota', 'default/team').status.used, {pods: '2', 'requests.cpu': '800m'});

		await cluster.patch(named('ResourceQuota', 'team'), {spec: {hard: {'requests.cpu': '2'}}});
		await eventually(cluster, () => podsOf(cluster, 'web').length === 3 && !failure());
	},

	async 'common mistakes are invalid'(t, cluster) {
		const term = {matchExpressions: [{key: 'disk', operator: 'Exists', values: ['ssd']}]};
		const affinity = {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [term]}}};
		const mistakes = [
			[pod('Web', {labels: {}}), /metadata.name/],
			[pod('web', {labels: {app: 'two words'}}), /metadata.labels/],
			[pod('web', {affinity}), /may not be specified when `operator` is 'Exists'/],
			[pod('web', {tolerations: [{key: 'a', operator: 'Exists', value: 'b'}]}), /value must be empty/],
			[
				pod('web', {tolerations: [{key: 'a', effect: 'NoSchedule', tolerationSeconds: 1}]}),
				/effect must be 'NoExecute'/,
			],
			[deployment('web', {replicas: -1}), /must be greater than or equal to 0/],
			[deployment('web', {spec: {selector: {matchLabels: {app: 'other'}}}}), /does not match template `labels`/],
			[budget('web', {minAvailable: 1, maxUnavailable: 1}), /cannot be both set/],
			[priorityClass('top', 2_000_000_000), /maximum allowed value/],
		];
		for (const [object, message] of mistakes) {
			await failsWith(t, cluster.create(object), 422, message);
		}

		await createAll(cluster, pod('web'), deployment('api', {replicas: 0}));
		await failsWith(t, cluster.patch(named('Pod', 'web'), {spec: {nodeSelector: {a: 'b'}}}), 422, /may not change/);
		await failsWith(t, cluster.replace(deployment('api', {labels: {app: 'other'}})), 422, /field is immutable/);
	},
};
