// Lab 10.2 as a student types it: for each step, the arguments of kubectl.
import {budget, deployment} from './manifests.js';
import {saved} from './files.js';

const namespace = 'tp-k8s';
const small = {namespace, cpu: '10m', memory: '16Mi'};
const inZones = (...values) => ({matchExpressions: [{key: 'zone', operator: 'In', values}]});
const among = (app) => ({labelSelector: {matchLabels: {app}}, topologyKey: 'kubernetes.io/hostname'});
const nodeAffinity = {
	requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [inZones('a', 'b')]},
	preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: inZones('a')}],
};
const podAntiAffinity = {requiredDuringSchedulingIgnoredDuringExecution: [among('web-ha')]};
const softSpread = {...among('web-spread'), maxSkew: 1, whenUnsatisfiable: 'ScheduleAnyway'};
const tolerations = [{key: 'dedie', operator: 'Equal', value: 'batch', effect: 'NoSchedule'}];

const apply = (object) => ['apply', '-f', saved(JSON.stringify(object), 'manifest.json')];
const rollout = (name) => `rollout status deployment/${name}`;
const deploy = (name, replicas, options) => [apply(deployment(name, {...small, replicas, ...options})), rollout(name)];
const create = (name) => [`create deployment ${name} --image=nginx:1.26-alpine --replicas=6`, rollout(name)];
const select = (name, nodeSelector) =>
	`patch deployment ${name} -p ${JSON.stringify({spec: {template: {spec: {nodeSelector}}}})}`;
const protect = (spec) => apply(budget('critique-pdb', {namespace, app: 'critique', ...spec}));

/** Each step types its commands at once, one after the other, with none of the handout's pauses. */
export function studentOn(cluster, [n1, n2, n3]) {
	const kubectl = async (command) =>
		cluster.kubectl('-n', namespace, ...(Array.isArray(command) ? command : command.split(' ')));
	const type = async (...commands) => {
		for (const command of commands) {
			await kubectl(command);
		}
	};

	const look = 'get pods -o wide';
	return {
		type,
		1: async () => type(`create namespace ${namespace}`),
		2: async () => type(...deploy('web', 6), look, 'delete deployment web'),
		3: async () =>
			type(
				`label node ${n1} disque=ssd`,
				...deploy('db', 2, {nodeSelector: {disque: 'ssd'}}),
				select('db', {disque: 'nvme'}),
				look,
				'describe pod -l app=db',
				`label node ${n2} disque=nvme`,
				rollout('db'),
			),
		4: async () =>
			type(
				`label node ${n2} zone=a`,
				`label node ${n3} zone=b`,
				...deploy('app-zone', 4, {affinity: {nodeAffinity}}),
				`label node ${n2} zone-`,
				`label node ${n2} zone=a`,
			),
		5: async () =>
			type(
				...deploy('web-ha', 3, {affinity: {podAntiAffinity}}),
				'scale deployment web-ha --replicas=4',
				...deploy('web-spread', 4, {topologySpreadConstraints: [softSpread]}),
				'delete deployment web-ha web-spread',
			),
		6: async () =>
			type(
				`taint nodes ${n3} dedie=batch:NoSchedule`,
				...create('normal'),
				...deploy('batch-tol', 6, {tolerations}),
				`label node ${n3} dedie=batch`,
				select('batch-tol', {dedie: 'batch'}),
				rollout('batch-tol'),
				`taint nodes ${n3} dedie=batch:NoSchedule-`,
				'delete deployment normal batch-tol',
			),
		7: async () =>
			type(
				...create('evincables'),
				`taint nodes ${n2} urgence=oui:NoExecute`,
				look,
				`taint nodes ${n2} urgence=oui:NoExecute-`,
				'delete deployment evincables',
			),
		async 8() {
			await type(protect({minAvailable: 3}), ...deploy('critique', 3));
			const node = await kubectl('get pod -l app=critique -o jsonpath={.items[0].spec.nodeName}');
			const drain = `drain ${node} --ignore-daemonsets --delete-emptydir-data --timeout=`;
			await kubectl(`${drain}1s`).catch(() => 'The budget refuses');
			await type('delete pdb critique-pdb', protect({maxUnavailable: 1}), 'get pdb', `${drain}90s`, `uncordon ${node}`);
		},
		unlabel: async () =>
			type(`label node ${n1} disque-`, `label node ${n2} disque- zone-`, `label node ${n3} zone- dedie-`),
		leave: async () => type(`delete namespace ${namespace}`),
	};
}
