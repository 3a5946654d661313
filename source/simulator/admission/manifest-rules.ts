// Mistakes in a manifest that the API server refuses, most of them in fields that records do not keep.
import {fieldsIn, itemsIn, type Fields} from '../../base/fields.ts';
import {probeHandlers, probes} from '../../api/read/unapplied.ts';
import {parseAmount} from '../../api/quantity.ts';
import {breachesOf, distinct, has, must, needs, oneOf, textOf, under, wrong, type Context, type Rule} from './rule.ts';

const isZero = (value: unknown) => value === 0 || value === '0%';
const shortName = (most: number) => must('name', (name) => name.length <= most, `be at most ${most} characters`);
const labelName = must(
	'name',
	(name) => /^([a-z\d]([a-z\d-]{0,61}[a-z\d])?)?$/.test(name),
	"be at most 63 lower case letters, digits or '-'",
);
const portName = must(
	'name',
	(name) => name === '' || (name.length <= 15 && /[a-z]/.test(name) && /^[a-z\d]+(-[a-z\d]+)*$/.test(name)),
	"be at most 15 lower case letters, digits or '-'",
);
const port = (field: string) => must(field, (text) => Number(text) > 0 && Number(text) < 65_536, 'be from 1 to 65535');
const protocol = oneOf('protocol', 'TCP', 'UDP', 'SCTP');
const share = (field: string) =>
	must(field, (text) => !text.endsWith('%') || Number(text.slice(0, -1)) <= 100, 'not be greater than 100%');

function oneHandler(probe: Fields, {isWhole}: Context) {
	const [first, second] = probeHandlers.filter((handler) => probe[handler]);
	return second
		? `${second}: Forbidden: a probe has one handler, and this one also has ${first}`
		: isWhole && !first && `${probeHandlers.join('|')}: Required value`;
}

/** A GPU, or anything else that cannot be overcommitted. */
function wholeDevices({requests, limits}: Fields) {
	const [asked, most] = [fieldsIn(requests), fieldsIn(limits)];
	const differs = (name: string) =>
		!has(most[name]) || parseAmount(name, textOf(most[name])) !== parseAmount(name, textOf(asked[name]));
	const name = Object.keys(asked).find((name) => /^hugepages-|(?<!kubernetes\.io)\//.test(name) && differs(name));
	return has(name) && `limits: Required value: the limit of ${name} must equal its request`;
}

const containerRules: readonly Rule[] = [
	['', labelName],
	['', needs('image')],
	['', oneOf('imagePullPolicy', 'Always', 'IfNotPresent', 'Never')],
	['', distinct('name', 'ports')],
	['', distinct('mountPath', 'volumeMounts')],
	['ports', portName],
	['ports', port('containerPort')],
	['ports', protocol],
	['env', ({value, valueFrom}) => Boolean(value) && has(valueFrom) && 'valueFrom: Forbidden: it also has a value'],
	['volumeMounts', must('subPath', (path) => !path.startsWith('/'), 'be a relative path')],
	['resources', (resources, {isWhole}) => isWhole && wholeDevices(resources)],
	...probes.map((probe): Rule => [probe, oneHandler]),
	['livenessProbe', must('successThreshold', (text) => Number(text) <= 1, 'be 1')],
	['startupProbe', must('successThreshold', (text) => Number(text) <= 1, 'be 1')],
	[
		'securityContext',
		({privileged, allowPrivilegeEscalation}) =>
			privileged === true &&
			allowPrivilegeEscalation === false &&
			wrong('allowPrivilegeEscalation', false, 'must be true in a privileged container'),
	],
];

function mountsExist({containers, initContainers, volumes}: Fields, {object, isWhole}: Context) {
	const claims = itemsIn(fieldsIn(object.spec).volumeClaimTemplates).map(({metadata}) => fieldsIn(metadata));
	const names = new Set([...itemsIn(volumes), ...claims].map(({name}) => name));
	const mounts = [...itemsIn(containers), ...itemsIn(initContainers)].flatMap((each) => itemsIn(each.volumeMounts));
	const stray = mounts.find(({name}) => !names.has(name));
	return isWhole && stray !== undefined && `volumes: Not found: ${JSON.stringify(stray.name)}, which is mounted`;
}

const podRules: readonly Rule[] = [
	['', distinct('name', 'containers', 'initContainers')],
	['', distinct('name', 'volumes')],
	['', mountsExist],
	['volumes', labelName],
	...under('containers', containerRules),
	...under('initContainers', containerRules),
	...probes.map((probe): Rule => [
		'initContainers',
		(init) => has(init[probe]) && !init.restartPolicy && `${probe}: Forbidden: only a sidecar has probes`,
	]),
];

const serverRules = under('spec.template.spec', [
	...podRules,
	['', oneOf('restartPolicy', 'Always')],
	['', (spec) => has(spec.activeDeadlineSeconds) && 'activeDeadlineSeconds: Forbidden: these pods do not end'],
]);

const jobRules = under('spec.template.spec', [
	...podRules,
	['', needs('restartPolicy')],
	['', oneOf('restartPolicy', 'OnFailure', 'Never')],
]);

const notRolling = (other: string) => (strategy: Fields) =>
	strategy.type === other && has(strategy.rollingUpdate) && `rollingUpdate: Forbidden: the type is ${other}`;

const standstill = 'maxUnavailable: Invalid value: may not be 0 when maxSurge is 0';

/** A DaemonSet replaces its pods in one way or the other. */
function surgesOrStops({type, rollingUpdate}: Fields) {
	const {maxSurge = 0, maxUnavailable = 1} = fieldsIn(rollingUpdate);
	const problem = isZero(maxSurge) ? standstill : 'maxSurge: Invalid value: must be 0 unless maxUnavailable is';
	return type !== 'OnDelete' && isZero(maxSurge) === isZero(maxUnavailable) && `rollingUpdate.${problem}`;
}

function portsAreNamed({ports}: Fields, {isWhole}: Context) {
	const all = itemsIn(ports);
	return isWhole && all.length > 1 && all.some(({name}) => !name) && 'ports.name: Required value: there are several';
}

const isHeadless = ({clusterIP, clusterIPs}: Fields) => clusterIP === 'None' || String(clusterIPs) === 'None';

/** By kind, of those that Kubernetes itself defines. */
const rulesByKind = new Map<string, readonly Rule[]>([
	['Pod', under('spec', podRules)],
	['ReplicaSet', serverRules],
	['ReplicationController', serverRules],
	[
		'Deployment',
		[
			...serverRules,
			['spec.strategy', oneOf('type', 'RollingUpdate', 'Recreate')],
			['spec.strategy', notRolling('Recreate')],
			['spec.strategy.rollingUpdate', share('maxUnavailable')],
			['spec.strategy.rollingUpdate', (each) => isZero(each.maxSurge) && isZero(each.maxUnavailable) && standstill],
		],
	],
	[
		'StatefulSet',
		[
			...serverRules,
			['spec', oneOf('podManagementPolicy', 'OrderedReady', 'Parallel')],
			['spec.updateStrategy', oneOf('type', 'RollingUpdate', 'OnDelete')],
			['spec.updateStrategy', notRolling('OnDelete')],
		],
	],
	[
		'DaemonSet',
		[
			...serverRules,
			['spec.updateStrategy', oneOf('type', 'RollingUpdate', 'OnDelete')],
			['spec.updateStrategy', surgesOrStops],
		],
	],
	['Job', [...jobRules, ['metadata', shortName(63)]]],
	['CronJob', [...under('spec.jobTemplate', jobRules), ['metadata', shortName(52)]]],
	[
		'PodDisruptionBudget',
		[
			['spec', share('minAvailable')],
			['spec', share('maxUnavailable')],
		],
	],
	[
		'HorizontalPodAutoscaler',
		[
			[
				'spec',
				({minReplicas, maxReplicas}) =>
					Number(minReplicas) > Number(maxReplicas) && wrong('maxReplicas', maxReplicas, 'is below minReplicas'),
			],
		],
	],
	['Namespace', [['metadata', labelName]]],
	[
		'PersistentVolumeClaim',
		[
			['spec', needs('accessModes')],
			['spec', needs('resources')],
		],
	],
	[
		'Service',
		[
			['metadata', labelName],
			['spec', oneOf('type', 'ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName')],
			['spec', (spec, context) => !isHeadless(spec) && spec.type !== 'ExternalName' && needs('ports')(spec, context)],
			['spec', (spec) => isHeadless(spec) && oneOf('type', 'ClusterIP', 'ExternalName')(spec)],
			['spec', portsAreNamed],
			['spec', distinct('name', 'ports')],
			['spec.ports', labelName],
			['spec.ports', port('port')],
			['spec.ports', protocol],
		],
	],
	['Ingress', [['spec.rules.http.paths', ({pathType}) => !pathType && 'pathType: Required value']]],
]);

export const problemsOf = (context: Context): string[] =>
	breachesOf(rulesByKind.get(context.object.kind) ?? [], context);
