import {forecast} from '../../source/forecast/forecast.ts';
import {SimulatedCluster} from '../../source/simulator/index.ts';
import {openLive} from '../support/live.js';
import {deployment, namespace, pod} from '../support/manifests.js';
import {isReady, realTest} from '../support/real-test.js';

const enforce = 'pod-security.kubernetes.io/enforce';

/** A spec that meets the restricted level, but for what is given. */
const hardened = ({own, shared, container, ...spec}) => ({
	securityContext: {runAsNonRoot: true, seccompProfile: {type: 'RuntimeDefault'}, ...shared},
	containers: [
		{
			name: 'main',
			image: 'pause',
			securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: ['ALL']}, ...own},
			...container,
		},
	],
	...spec,
});

const variants = [
	{},
	{hostIPC: true},
	{initContainers: [{name: 'init', image: 'pause'}]},
	{volumes: [{name: 'v', hostPath: {path: '/x'}}]},
	{volumes: [{name: 'v', nfs: {server: 's', path: '/x'}}]},
	{volumes: [{name: 'v', emptyDir: {}}]},
	{container: {ports: [{containerPort: 80, hostPort: 80}]}},
	{container: {livenessProbe: {tcpSocket: {host: 'elsewhere', port: 80}}}},
	{own: {privileged: true, allowPrivilegeEscalation: true}},
	{own: {allowPrivilegeEscalation: undefined}},
	...['NET_BIND_SERVICE', 'CHOWN', 'NET_RAW'].map((name) => ({own: {capabilities: {drop: ['ALL'], add: [name]}}})),
	{own: {capabilities: {drop: ['NET_RAW']}}},
	{own: {runAsUser: 0}},
	{own: {runAsNonRoot: true}, shared: {runAsNonRoot: false}},
	{own: {runAsNonRoot: true}, shared: {runAsNonRoot: undefined}},
	{own: {seccompProfile: {type: 'Unconfined'}}},
	{own: {appArmorProfile: {type: 'Unconfined'}}},
	{shared: {seccompProfile: undefined}},
	...[{type: 'spc_t'}, {type: 'container_engine_t'}, {user: 'root'}, {level: 's0'}].map((seLinuxOptions) => ({
		shared: {seLinuxOptions},
	})),
	...[
		'tcp_syncookies',
		'ip_local_reserved_ports',
		'tcp_keepalive_time',
		'tcp_rmem',
		'tcp_notsent_lowat',
		'ip_forward',
	].map((name) => ({shared: {sysctls: [{name: `net.ipv4.${name}`, value: '1'}]}})),
	...['unconfined', 'runtime/default', 'localhost/own'].map((profile) => ({
		annotations: {'container.apparmor.security.beta.kubernetes.io/main': profile},
	})),
	{os: {name: 'windows'}, shared: {seccompProfile: undefined}, container: {securityContext: {}}},
];

const answerOf = async (request) =>
	request.then(
		() => 'admitted',
		(error) => /violates PodSecurity/.exec(error.message)?.[0] ?? error.message,
	);

realTest('the model admits and refuses the same pods as Pod Security', async (t, cluster) => {
	const policies = [
		['baseline', 'latest'],
		['restricted', 'latest'],
		['restricted', 'v1.21'],
		...[18, 26, 27, 29, 31, 32].map((minor) => ['baseline', `v1.${minor}`]),
	];
	const labelled = ([level, version], index) =>
		namespace(`level-${index}`, {labels: {[enforce]: level, [`${enforce}-version`]: version}});
	const namespaces = await cluster.apply(policies.map((policy, index) => labelled(policy, index)));
	const live = await openLive(t, cluster);
	await live.loaded();
	const twin = SimulatedCluster.copyOf(live, {pace: 'instant'});
	for (const {metadata} of namespaces) {
		for (const [index, variant] of variants.entries()) {
			const made = pod(`p${index}`, {namespace: metadata.name, schedulerName: 'none', ...hardened(variant)});
			const told = `${metadata.name}: ${JSON.stringify(variant)}`;
			t.is(await answerOf(twin.create(made, {})), await answerOf(cluster.create(made)), told);
		}
	}
});

realTest('a level enforced over running pods is foreseen to refuse their replacements', async (t, cluster) => {
	await cluster.apply(namespace('shop'), deployment('web', {namespace: 'shop', replicas: 2}));
	const [first] = await cluster.waitFor(async () => {
		const pods = await cluster.list('Pod', {namespace: 'shop'});
		return pods.filter((each) => isReady(each)).length === 2 && pods;
	});
	await cluster.patch('Namespace', 'shop', {metadata: {labels: {[enforce]: 'restricted'}}});
	const {risks} = await forecast(await openLive(t, cluster), [
		{type: 'drain', nodes: [first.spec.nodeName], options: {}},
	]);
	t.true(risks.some(({cause}) => cause === 'pod-security'));

	await cluster.remove('Pod', `shop/${first.metadata.name}`);
	const failure = await cluster.waitFor(async () => {
		const [set] = await cluster.list('ReplicaSet', {namespace: 'shop'});
		return set.status.conditions?.[0];
	});
	t.regex(failure.message, /violates PodSecurity/);
});
