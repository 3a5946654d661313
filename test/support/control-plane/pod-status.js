import {randomInt} from 'node:crypto';

const finishedPhases = {succeeded: 'Succeeded', failed: 'Failed'};

/** What a kubelet needs of a pod. The `kubelet.test/…` labels or annotations steer it. */
export function readPod({metadata, spec, status}) {
	const setting = (name) => metadata.annotations?.[`kubelet.test/${name}`] ?? metadata.labels?.[`kubelet.test/${name}`];
	const isTrue = (type) => status.conditions?.some((each) => each.type === type && each.status === 'True') ?? false;
	return {
		uid: metadata.uid,
		version: Number(metadata.resourceVersion),
		path: `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`,
		name: metadata.name,
		namespace: metadata.namespace,
		node: spec.nodeName,
		isStateful: metadata.ownerReferences?.some(({kind}) => kind === 'StatefulSet') ?? false,
		containers: spec.containers.map(({name, image}) => ({name, image})),
		phase: status.phase,
		isReady: isTrue('Ready'),
		isFinished: Object.values(finishedPhases).includes(status.phase),
		isDeleting: metadata.deletionTimestamp !== undefined,
		deadline: Date.parse(metadata.deletionTimestamp),
		gracePeriod: (metadata.deletionGracePeriodSeconds ?? 0) * 1000,
		wanted: setting('state') ?? 'ready',
		startDelay: setting('start-delay'),
		stopDelay: setting('stop-delay'),
		restarts: Number(setting('restarts') ?? 0),
		exitCode: setting('exit-code'),
		disk: setting('single-attach') && `${metadata.namespace}/${setting('single-attach')}`,
	};
}

export function needsStatus(pod) {
	if (pod.isFinished || pod.wanted === 'pending') {
		return false;
	}

	return pod.phase !== 'Running' || pod.wanted in finishedPhases || pod.isReady !== (pod.wanted === 'ready');
}

export function statusPatch(pod) {
	const now = new Date().toISOString();
	const isReady = pod.wanted === 'ready';
	const isStarting = pod.phase === 'Pending';
	const finished = finishedPhases[pod.wanted];
	const condition = (type, isTrue) => ({type, status: isTrue ? 'True' : 'False', lastTransitionTime: now});
	const state = finished
		? {terminated: {exitCode: finished === 'Failed' ? 1 : 0, finishedAt: now}}
		: {running: {startedAt: now}};
	const podIp = `10.${randomInt(128, 256)}.${randomInt(256)}.${randomInt(1, 255)}`;
	return {
		metadata: {uid: pod.uid},
		status: {
			phase: finished ?? 'Running',
			...(isStarting && {startTime: now, podIP: podIp, podIPs: [{ip: podIp}]}),
			conditions: [
				...(isStarting ? [condition('PodScheduled', true), condition('Initialized', true)] : []),
				condition('ContainersReady', isReady),
				condition('Ready', isReady),
			],
			containerStatuses: pod.containers.map((container) => ({
				...container,
				imageID: container.image,
				ready: isReady,
				started: !finished,
				restartCount: pod.restarts,
				state,
			})),
		},
	};
}

/** How a pod that was told to stop ends. It is dated beyond a Job's longest back-off, which no test could wait for. */
export function stoppedPatch(pod) {
	const patch = statusPatch({...pod, wanted: 'failed'});
	const terminated = {exitCode: Number(pod.exitCode), finishedAt: new Date(Date.now() - 660_000).toISOString()};
	const containerStatuses = patch.status.containerStatuses.map((each) => ({
		...each,
		state: {running: null, terminated},
	}));
	return {...patch, status: {...patch.status, containerStatuses}};
}
