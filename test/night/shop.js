// An invented cluster of 14 nodes, with all that makes a maintenance night long.
import {
	antiAffinity,
	budget,
	daemonSet,
	deployment,
	job,
	namespace,
	node,
	pod,
	statefulSet,
	zoneLabel,
} from '../support/manifests.js';

const zones = ['a', 'b', 'c'];
const controlPlane = 'node-role.kubernetes.io/control-plane';
const poolLabel = 'karpenter.sh/nodepool';
const inPool = (name) => ({nodeSelector: {[poolLabel]: name}, tolerations: [{key: name, operator: 'Exists'}]});
const ownedBy = (object, {apiVersion, kind, metadata: {name, uid}}) => ({
	...object,
	metadata: {...object.metadata, ownerReferences: [{apiVersion, kind, name, uid, controller: true}]},
});

const machine = (name, zone, pool, options) =>
	node(name, {zone, version: 'v1.33.7', labels: {[poolLabel]: pool}, ...options});

function controlNode(zone) {
	const name = `control-${zone}`;
	const host = node(name, {
		zone,
		version: 'v1.33.7',
		labels: {[controlPlane]: ''},
		taints: [`${controlPlane}:NoSchedule`],
	});
	host.metadata.uid = `uid-of-${name}`;
	const staticPod = (component) =>
		pod(`${component}-${name}`, {
			namespace: 'kube-system',
			labels: {component, tier: 'control-plane'},
			annotations: {'kubernetes.io/config.mirror': 'static'},
			nodeName: name,
			automountServiceAccountToken: false,
			tolerations: [{operator: 'Exists', effect: 'NoExecute'}],
		});
	return [host, ...['etcd', 'kube-apiserver'].map((component) => ownedBy(staticPod(component), host))];
}

function disk(name, zone) {
	const [accessModes, size] = [['ReadWriteOnce'], {storage: '10Gi'}];
	const nodeSelectorTerms = [{matchExpressions: [{key: zoneLabel, operator: 'In', values: [zone]}]}];
	return [
		{
			apiVersion: 'v1',
			kind: 'PersistentVolume',
			metadata: {name},
			spec: {accessModes, capacity: size, local: {path: '/disk'}, nodeAffinity: {required: {nodeSelectorTerms}}},
		},
		{
			apiVersion: 'v1',
			kind: 'PersistentVolumeClaim',
			metadata: {name, namespace: 'default'},
			spec: {accessModes, volumeName: name, resources: {requests: size}},
		},
	];
}

const claimed = {
	volumeClaimTemplates: [
		{metadata: {name: 'disk'}, spec: {accessModes: ['ReadWriteOnce'], resources: {requests: {storage: '10Gi'}}}},
	],
};

/** Its operator is one that kubedrill does not know. */
function database() {
	const group = 'sql.example.com';
	const schema = {openAPIV3Schema: {type: 'object'}};
	const owner = {
		apiVersion: `${group}/v1`,
		kind: 'Database',
		metadata: {name: 'stock', namespace: 'default', uid: 'uid-of-stock'},
	};
	const instance = (name, role) =>
		pod(name, {
			...inPool('data'),
			labels: {app: 'stock', role},
			volumes: [{name: 'disk', persistentVolumeClaim: {claimName: name}}],
		});
	return [
		{
			apiVersion: 'apiextensions.k8s.io/v1',
			kind: 'CustomResourceDefinition',
			metadata: {name: `databases.${group}`},
			spec: {
				group,
				scope: 'Namespaced',
				names: {kind: 'Database', plural: 'databases'},
				versions: [{name: 'v1', served: true, storage: true, schema}],
			},
		},
		owner,
		...zones.flatMap((zone, index) => [
			...disk(`stock-${index + 1}`, zone),
			ownedBy(instance(`stock-${index + 1}`, index === 0 ? 'primary' : 'replica'), owner),
		]),
		...['primary', 'replica'].map((role) =>
			budget(`stock-${role}`, {minAvailable: 1, selector: {matchLabels: {app: 'stock', role}}}),
		),
	];
}

const general = {...inPool('general'), cpu: '200m'};
const gpu = {'example.com/gpu': '1'};
const onGpu = {
	...inPool('gpu'),
	containers: [{name: 'main', image: 'registry.k8s.io/pause:3.10', resources: {limits: gpu}}],
};
const doNotDisrupt = {annotations: {'karpenter.sh/do-not-disrupt': 'true'}};

export const shop = () => [
	namespace('default'),
	...zones.flatMap((zone) => [
		...controlNode(zone),
		machine(`general-${zone}1`, zone, 'general'),
		machine(`general-${zone}2`, zone, 'general'),
		machine(`data-${zone}`, zone, 'data', {taints: ['data:NoSchedule']}),
	]),
	...['a', 'b'].map((zone) => machine(`gpu-${zone}`, zone, 'gpu', {taints: ['gpu:NoSchedule'], resources: gpu})),
	daemonSet('agent', {tolerations: [{operator: 'Exists'}]}),
	deployment('web', {...general, replicas: 8}),
	budget('web', {maxUnavailable: '25%'}),
	deployment('ingress', {...general, ...antiAffinity('ingress'), replicas: 3}),
	budget('ingress', {minAvailable: 2}),
	deployment('login', general),
	budget('login', {minAvailable: 1}),
	deployment('payments', {...general, replicas: 2}),
	budget('payments', {minAvailable: 2}),
	{
		apiVersion: 'autoscaling/v2',
		kind: 'HorizontalPodAutoscaler',
		metadata: {name: 'payments', namespace: 'default'},
		spec: {
			scaleTargetRef: {apiVersion: 'apps/v1', kind: 'Deployment', name: 'payments'},
			minReplicas: 2,
			maxReplicas: 2,
		},
	},
	deployment('admin', general),
	deployment('sql-operator', general),
	deployment('mailer', {...general, ...doNotDisrupt, spec: {strategy: {type: 'Recreate'}}}),
	deployment('recommender', onGpu),
	job('training', {...onGpu, spec: {backoffLimit: 0}}),
	job('reindex', {...general, ...doNotDisrupt}),
	...zones.flatMap((zone, index) => disk(`disk-queue-${index}`, zone)),
	statefulSet('queue', {...inPool('data'), replicas: 3, spec: claimed}),
	budget('queue', {maxUnavailable: 1}),
	...database(),
];
