// What makes real objects big: the fields that have nothing to do with placement.
export const created = '2025-03-01T08:00:00Z';

const probe = (path) => ({
	httpGet: {path, port: 8080, scheme: 'HTTP'},
	failureThreshold: 3,
	periodSeconds: 10,
	successThreshold: 1,
	timeoutSeconds: 1,
});

export function container(name, {cpu, memory, variables}, random) {
	return {
		name: 'main',
		image: `registry.example.com/apps/${name}:1.${random.pick([2, 8, 14])}.0`,
		env: Array.from({length: variables}, (_, index) => ({name: `SETTING_${index}`, value: random.hex(48)})),
		ports: [{name: 'http', containerPort: 8080, protocol: 'TCP'}],
		readinessProbe: probe('/ready'),
		resources: {requests: {cpu: `${cpu}m`, memory: `${memory}Mi`}, limits: {memory: `${memory * 2}Mi`}},
	};
}

export const defaultTolerations = ['not-ready', 'unreachable'].map((name) => ({
	key: `node.kubernetes.io/${name}`,
	operator: 'Exists',
	effect: 'NoExecute',
	tolerationSeconds: 300,
}));

export function runningStatus({containers}, random) {
	const podIp = `10.${[1, 2, 3].map(() => Number.parseInt(random.hex(2), 16)).join('.')}`;
	return {
		phase: 'Running',
		qosClass: 'Burstable',
		startTime: created,
		podIP: podIp,
		podIPs: [{ip: podIp}],
		conditions: ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'].map(
			(type) => ({
				type,
				status: 'True',
				lastProbeTime: null,
				lastTransitionTime: created,
			}),
		),
		containerStatuses: containers.map(({name, image}) => ({
			name,
			image,
			imageID: `${image}@sha256:${random.hex(64)}`,
			containerID: `containerd://${random.hex(64)}`,
			ready: true,
			started: true,
			restartCount: 0,
			lastState: {},
			state: {running: {startedAt: created}},
		})),
	};
}
