// What a control plane with stand-in kubelets lacks: a database operator, Jobs that end, and machines that reboot.
import {setTimeout as delay} from 'node:timers/promises';
import {omit, pick} from 'es-toolkit';
import {isReady} from '../support/control-plane/index.js';
import {isOperated, keyOf, mirror, ownerOf, workloadOf} from './mirror.js';

const rebootKey = 'night.test/reboot';
const strategicMerge = 'application/strategic-merge-patch+json';

export const newVersion = 'v1.34.3';
export const rebootCommand = `kubectl annotate node "$NODE" ${rebootKey}=now`;
export const asksForReboot = (before, node) =>
	node?.metadata.annotations?.[rebootKey] && !before?.metadata.annotations?.[rebootKey];

/** `pace` is the milliseconds that a switchover, a Job's last steps and a reboot each take. */
export async function startStandIns(cluster, pace) {
	const pods = await mirror(
		cluster,
		'/api/v1/pods',
		(before, after) => !after && isOperated(before) && recreate(before),
	);
	const nodes = await mirror(cluster, '/api/v1/nodes', (before, node) => {
		if (asksForReboot(before, node)) {
			void reboot(node.metadata.name);
		} else if (node?.spec.unschedulable && !before?.spec.unschedulable) {
			void answerCordon(node.metadata.name);
		}
	});
	const podsOn = (name) => [...pods.values()].filter((pod) => pod.spec.nodeName === name && isReady(pod));
	const giveRole = (pod, role) => cluster.patch('Pod', keyOf(pod), {metadata: {labels: {role}}});

	async function recreate({metadata, spec}) {
		await delay(pace / 2);
		await cluster.create({
			apiVersion: 'v1',
			kind: 'Pod',
			metadata: {
				...pick(metadata, ['name', 'namespace', 'ownerReferences']),
				labels: {...metadata.labels, role: 'replica'},
			},
			spec: omit(spec, ['nodeName']),
		});
	}

	async function switchOver(primary) {
		const open = [...nodes.values()].filter(({spec}) => !spec.unschedulable);
		const heir = open
			.flatMap(({metadata}) => podsOn(metadata.name))
			.find((pod) => workloadOf(pod) === workloadOf(primary));
		if (heir) {
			await giveRole(primary, 'replica');
			await giveRole(heir, 'primary');
		}
	}

	/** A Job that has retries left runs on, so that the limit is met too. */
	async function finishIfFragile(pod) {
		const {spec} = await cluster.get('Job', `${pod.metadata.namespace}/${ownerOf(pod).name}`);
		if (spec.backoffLimit === 0) {
			await cluster.patch('Pod', keyOf(pod), {metadata: {annotations: {'kubelet.test/state': 'succeeded'}}});
		}
	}

	async function answerCordon(name) {
		await delay(pace);
		for (const pod of podsOn(name)) {
			if (isOperated(pod) && pod.metadata.labels.role === 'primary') {
				await switchOver(pod);
			} else if (ownerOf(pod)?.kind === 'Job') {
				await finishIfFragile(pod);
			}
		}
	}

	async function reboot(name) {
		const report = (path, status) => cluster.request('PATCH', `/api/v1/${path}/status`, {status}, strategicMerge);
		const conditions = [{type: 'Ready', status: 'False'}];
		await cluster.kill(name);
		await report(`nodes/${name}`, {conditions});
		for (const {metadata} of podsOn(name)) {
			await report(`namespaces/${metadata.namespace}/pods/${metadata.name}`, {conditions});
		}

		await cluster.patch('Node', name, {metadata: {annotations: {[rebootKey]: null}}});
		await delay(pace);
		await report(`nodes/${name}`, {nodeInfo: {kubeletVersion: newVersion}});
		await cluster.revive(name);
	}
}
