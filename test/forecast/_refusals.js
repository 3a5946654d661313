// Manifests that a server takes or refuses, for a simulation and the real one to be asked the same.
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {readManifests} from '../../source/files/manifests.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {asApplied, inNamespace} from '../../source/operations/merge.ts';
import {simulateFile} from '../../source/simulator/from-objects.ts';
import {saved} from '../support/files.js';
import {budget, daemonSet, deployment, job, namespace, statefulSet} from '../support/manifests.js';

export const fileOf = (object) => saved(JSON.stringify(object));
export const listOf = (items) => ({apiVersion: 'v1', kind: 'List', items});
export const opened = async (...files) => simulateFile(await readClusterFiles(files), {pace: 'instant'});

/** As `forecast apply` does it. */
export async function forecastApply(cluster, ...objects) {
	const manifests = await readManifests([fileOf(listOf(objects))]);
	const merged = manifests.map((manifest) => asApplied(cluster.state, inNamespace(manifest, 'default')));
	return forecast(cluster, [{type: 'apply', objects: merged}]);
}

export const core = (kind, name, fields, namespace = 'default') => ({
	apiVersion: 'v1',
	kind,
	metadata: {name, namespace},
	...fields,
});

const main = (fields) => ({containers: [{name: 'main', image: 'app:1', ...fields}]});
const app = (name, container, options) => deployment(name, {replicas: 0, ...main(container), ...options});
const fresh = (container, options) => app('fresh', container, options);
const rolling = (name, strategy) => app(name, {}, {spec: {strategy}});
const agent = (updateStrategy) => daemonSet('agent', {nodeSelector: {pool: 'none'}, spec: {updateStrategy}});
const held = (name, options) => job(name, {...options, spec: {suspend: true, ...options?.spec}});
const service = (name, spec, namespace) => core('Service', name, {spec: {ports: [{port: 80}], ...spec}}, namespace);
const tcp = {tcpSocket: {port: 80}};
const http = {httpGet: {port: 80}};
const mounts = {volumeMounts: [{name: 'info', mountPath: '/info'}]};
const volumes = [{name: 'info', downwardAPI: {}}];
const equipped = (name) => app(name, {readinessProbe: tcp, ...mounts}, {volumes});
const gpus = (requests, limits) => ({
	resources: {requests: requests && {'example.com/gpu': requests}, limits: limits && {'example.com/gpu': limits}},
});

export const claimSpec = (storage) => ({accessModes: ['ReadWriteOnce'], resources: {requests: {storage}}});
const claim = (storage, spec) =>
	core('PersistentVolumeClaim', 'data', {spec: {...claimSpec(storage), ...spec}}, 'tight');
const database = (name, spec, options) => statefulSet(name, {replicas: 0, spec, ...options});

const storageClass = (name, fields) => ({
	apiVersion: 'storage.k8s.io/v1',
	kind: 'StorageClass',
	metadata: {name},
	provisioner: 'example.com/disk',
	parameters: {type: 'slow', size: 'large'},
	...fields,
});

const volumeOn = (node) => ({
	apiVersion: 'v1',
	kind: 'PersistentVolume',
	metadata: {name: 'disk'},
	spec: {
		accessModes: ['ReadWriteOnce'],
		capacity: {storage: '1Gi'},
		local: {path: '/disk'},
		nodeAffinity: node && {
			required: {nodeSelectorTerms: [{matchExpressions: [{key: 'host', operator: 'In', values: [node]}]}]},
		},
	},
});

const cronJob = (name, options) => ({
	apiVersion: 'batch/v1',
	kind: 'CronJob',
	metadata: {name},
	spec: {schedule: '0 0 1 1 *', jobTemplate: {spec: job(name, options).spec}},
});

const ingress = (pathType) => ({
	apiVersion: 'networking.k8s.io/v1',
	kind: 'Ingress',
	metadata: {name: 'door'},
	spec: {rules: [{http: {paths: [{path: '/', pathType, backend: {service: {name: 'web', port: {number: 80}}}}]}}]},
});

const autoscaler = (minReplicas) => ({
	apiVersion: 'autoscaling/v2',
	kind: 'HorizontalPodAutoscaler',
	metadata: {name: 'web'},
	spec: {scaleTargetRef: {apiVersion: 'apps/v1', kind: 'Deployment', name: 'other'}, minReplicas, maxReplicas: 2},
});

const hard = {
	'count/deployments.apps': '1',
	'services.loadbalancers': '0',
	'requests.storage': '2Gi',
	'fast.storageclass.storage.k8s.io/persistentvolumeclaims': '0',
};

/** These have no record of a last manifest, as if Helm had made them. */
export const created = [
	namespace('tight'),
	app('only', {}, {namespace: 'tight'}),
	core('ResourceQuota', 'limits', {spec: {hard}}, 'tight'),
	equipped('created'),
	app('recreated', {}, {spec: {strategy: {type: 'Recreate'}}}),
	cronJob('created'),
	storageClass('created'),
	volumeOn('a'),
];

export const applied = [
	equipped('applied'),
	storageClass('applied'),
	service('web', {clusterIP: 'None'}),
	database('db', {updateStrategy: {type: 'RollingUpdate', rollingUpdate: {partition: 1}}}),
];

/** A manifest that is refused, and then the nearest that are not. */
export const cases = [
	[fresh({}, {namespace: 'nowhere'}), fresh()],
	[fresh({image: undefined}), app('created', {image: undefined})],
	[app('applied', {image: undefined}), app('applied')],
	[fresh({name: 'Main'}), fresh({name: '2nd'})],
	[app('created', {}, {initContainers: main().containers}), fresh({}, {initContainers: main({name: 'a'}).containers})],
	[fresh({imagePullPolicy: 'always'}), fresh({imagePullPolicy: ''}), fresh({imagePullPolicy: null})],
	[
		fresh({ports: [{name: 'sixteen-letters0', containerPort: 80}]}),
		fresh({ports: [{name: 'fifteen-letters', containerPort: 80}]}),
	],
	[fresh({ports: [{name: '80', containerPort: 80}]})],
	[fresh({ports: [{containerPort: 65_536}]}), fresh({ports: [{containerPort: 65_535, protocol: 'UDP'}]})],
	[fresh({ports: [{containerPort: 80, protocol: 'tcp'}]})],
	[fresh({ports: [{containerPort: '80'}]})],
	[
		fresh({ports: [80, 81].map((containerPort) => ({name: 'http', containerPort}))}),
		fresh({ports: [80, 81].map((containerPort) => ({containerPort}))}),
	],
	[app('applied', {env: [{name: 'PORT', value: 80}]}), app('applied', {env: [{name: 'PORT', value: '80'}]})],
	[fresh({args: ['--port', 80]}), fresh({resources: {limits: {cpu: 1}}})],
	[fresh({}, {annotations: {scrape: true}}), fresh({}, {annotations: {replicas: '3'}})],
	[fresh({}, {labels: {version: 2}})],
	[fresh({}, {labels: {version: 'a b'}})],
	[fresh({}, {replicas: '2'})],
	[core('ConfigMap', 'settings', {data: {port: 80}}), core('ConfigMap', 'settings', {data: {replicas: '80'}})],
	[
		fresh({env: [{name: 'A', value: 'a', valueFrom: {fieldRef: {fieldPath: 'metadata.name'}}}]}),
		fresh({env: [{name: 'A', value: '', valueFrom: {fieldRef: {fieldPath: 'metadata.name'}}}]}),
	],
	[fresh(mounts), fresh(mounts, {volumes})],
	[app('applied', mounts), app('created', mounts)],
	[
		database('fresh', {}, main(mounts)),
		database('fresh', {volumeClaimTemplates: [{metadata: {name: 'info'}, spec: claimSpec('1Gi')}]}, main(mounts)),
	],
	[fresh({volumeMounts: [...mounts.volumeMounts, ...mounts.volumeMounts]}, {volumes})],
	[fresh({volumeMounts: [{name: 'info', mountPath: '/a', subPath: '/a'}]}, {volumes})],
	[fresh({}, {volumes: [...volumes, ...volumes]})],
	[fresh({}, {volumes: [{name: 'app.conf', emptyDir: {}}]})],
	[app('created', {readinessProbe: http}), app('applied', {readinessProbe: http})],
	[fresh({livenessProbe: {...tcp, ...http}}), app('created', {readinessProbe: {...http, tcpSocket: null}})],
	[app('applied', {readinessProbe: {periodSeconds: 5}}), app('created', {readinessProbe: {periodSeconds: 5}})],
	[fresh({livenessProbe: {...tcp, successThreshold: 2}}), fresh({readinessProbe: {...tcp, successThreshold: 2}})],
	[
		fresh({}, {initContainers: main({name: 'a', startupProbe: tcp}).containers}),
		fresh({}, {initContainers: main({name: 'a', startupProbe: tcp, restartPolicy: 'Always'}).containers}),
	],
	[fresh(gpus('1')), fresh(gpus('1', '1')), fresh(gpus(undefined, '1'))],
	[fresh({securityContext: {privileged: true, allowPrivilegeEscalation: false}})],
	[app('applied', {}, {restartPolicy: 'Never'}), app('applied', {}, {restartPolicy: 'Always'})],
	[fresh({}, {activeDeadlineSeconds: 60}), held('work', {activeDeadlineSeconds: 60})],
	[held('work', {restartPolicy: undefined}), held('work', {restartPolicy: 'OnFailure'})],
	[held('w'.repeat(64)), held('w'.repeat(63))],
	[
		held('work', {restartPolicy: 'Always'}),
		held('work', {spec: {podFailurePolicy: {rules: [{action: 'Ignore', onExitCodes: {operator: 'In', values: [3]}}]}}}),
	],
	[cronJob('nightly', {restartPolicy: undefined}), cronJob('nightly'), cronJob('created', {restartPolicy: undefined})],
	[cronJob('n'.repeat(53)), cronJob('n'.repeat(52))],
	[rolling('created', {type: 'Recreate', rollingUpdate: {maxSurge: 1}}), rolling('created', {type: 'Recreate'})],
	[rolling('fresh', {type: 'OnDelete'}), rolling('recreated', {rollingUpdate: {maxSurge: 1}})],
	[
		rolling('created', {rollingUpdate: {maxSurge: '0%', maxUnavailable: 0}}),
		rolling('created', {rollingUpdate: {maxSurge: 0}}),
	],
	[rolling('fresh', {rollingUpdate: {maxUnavailable: '101%'}}), rolling('fresh', {rollingUpdate: {maxSurge: '200%'}})],
	[agent({rollingUpdate: {maxSurge: 1}}), agent({rollingUpdate: {maxSurge: 1, maxUnavailable: 0}})],
	[agent({rollingUpdate: {maxUnavailable: 0}}), agent({type: 'OnDelete', rollingUpdate: {maxUnavailable: 0}})],
	[agent({type: 'Recreate'}), agent({})],
	[
		database('db', {updateStrategy: {type: 'OnDelete', rollingUpdate: {partition: 1}}}),
		database('db', {updateStrategy: {type: 'OnDelete'}}),
	],
	[database('fresh', {podManagementPolicy: 'parallel'})],
	[budget('web', {minAvailable: '101%'}), budget('web', {minAvailable: 101}), budget('web', {maxUnavailable: '100%'})],
	[autoscaler(3), autoscaler(2)],
	[namespace('a.b'), namespace('a-b')],
	[service('web', {clusterIP: '10.96.0.99'}), service('web', {clusterIP: 'None'}), service('web')],
	[service('a.b')],
	[
		service('fresh', {type: 'Nodeport'}),
		service('fresh', {type: 'ExternalName', externalName: 'a.b', ports: undefined}),
	],
	[service('fresh', {ports: undefined}), service('fresh', {ports: undefined, clusterIP: 'None'})],
	[service('fresh', {type: 'NodePort', clusterIP: 'None'})],
	[service('fresh', {ports: [{port: 80}, {port: 81}]}), service('fresh', {ports: [{name: 'a'.repeat(20), port: 80}]})],
	[service('fresh', {ports: [80, 81].map((port) => ({name: 'http', port}))})],
	[service('fresh', {ports: [{port: '80'}]}), service('fresh', {ports: [{port: 80, targetPort: 'http'}]})],
	[ingress(), ingress('Prefix')],
	[storageClass('created', {parameters: {type: 'fast'}}), storageClass('created', {parameters: {type: 'slow'}})],
	[storageClass('applied', {parameters: {type: 'slow'}}), storageClass('applied', {allowVolumeExpansion: true})],
	[storageClass('applied', {reclaimPolicy: 'Retain'}), storageClass('applied', {reclaimPolicy: 'Delete'})],
	[volumeOn('b'), volumeOn('a'), volumeOn()],
	[claim('1Gi', {accessModes: undefined})],
	[fresh({}, {namespace: 'tight'}), app('only', {}, {namespace: 'tight', spec: {minReadySeconds: 1}})],
	[service('web', {type: 'LoadBalancer'}, 'tight'), service('web', {}, 'tight')],
	[claim('3Gi'), claim('2Gi')],
	[claim('1Gi', {storageClassName: 'fast'}), claim('1Gi', {storageClassName: 'slow'})],
].flatMap((row) => row.map((manifest, index) => ({manifest, isRefused: index === 0})));
