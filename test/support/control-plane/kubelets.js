import {randomUUID} from 'node:crypto';
import {readyConditions} from '../manifests.js';
import {follow} from './follow.js';
import {connect} from './http.js';
import {needsStatus, readPod, statusPatch, stoppedPatch} from './pod-status.js';

const strategicMerge = 'application/strategic-merge-patch+json';
const leases = '/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases';
const retryDelay = 250;

/** Plays the kubelet of every node in the cluster. No container runs: it writes what a kubelet would report. */
export class Kubelets {
	#nodes = new Map();
	#pods = new Map();
	#timers = new Map();
	#dead = new Set();
	#attached = new Map();
	#delays;
	#heartbeatPeriod;
	#podApi;
	#nodeApi;

	constructor(connection, {startDelay, stopDelay, nodeGracePeriod = 50_000}) {
		this.#delays = {startDelay, stopDelay};
		this.#heartbeatPeriod = nodeGracePeriod / 5;
		// Two pools of connections, so that heartbeats never queue behind thousands of pods.
		this.#podApi = connect(connection);
		this.#nodeApi = connect(connection);
		follow(this.#nodeApi, '/api/v1/nodes', {
			onObject: (node) => this.#seeNode(node),
			onGone: (uid) => this.#forgetNode(uid),
		});
		follow(this.#podApi, '/api/v1/pods?fieldSelector=spec.nodeName!%3D', {
			onObject: (pod) => this.#seePod(readPod(pod)),
			onGone: (uid) => this.#forgetPod(uid),
		});
	}

	setDelays(delays) {
		Object.assign(this.#delays, delays);
	}

	async kill(name) {
		const {metadata} = await this.#nodeApi.request('GET', `/api/v1/nodes/${name}`);
		this.#dead.add(metadata.uid);
	}

	async revive(name) {
		const {metadata} = await this.#reportReady(name, {nodeInfo: {bootID: randomUUID()}});
		this.#dead.delete(metadata.uid);
		this.#planNode(name);
	}

	#isAlive(name) {
		return this.#nodes.has(name) && !this.#dead.has(this.#nodes.get(name).uid);
	}

	#reportReady(name, status) {
		const patch = {status: {...status, conditions: readyConditions()}};
		return this.#nodeApi.request('PATCH', `/api/v1/nodes/${name}/status`, patch, strategicMerge);
	}

	#seeNode({metadata: {name, uid}, status}) {
		const isNew = this.#nodes.get(name)?.uid !== uid;
		const ready = status.conditions?.find(({type}) => type === 'Ready')?.status ?? 'Unknown';
		this.#nodes.set(name, {name, uid, isUnknown: ready === 'Unknown'});
		if (isNew) {
			this.#beat(name, uid);
			this.#planNode(name);
		}
	}

	#forgetNode(uid) {
		for (const node of this.#nodes.values()) {
			if (node.uid === uid) {
				this.#nodes.delete(node.name);
			}
		}
	}

	async #beat(name, uid) {
		const node = this.#nodes.get(name);
		if (node?.uid !== uid) {
			return;
		}

		let pause = this.#heartbeatPeriod;
		try {
			if (this.#isAlive(name)) {
				await this.#renewLease(node);
				await (node.isUnknown && this.#reportReady(name));
			}
		} catch {
			pause = Math.min(pause, 2000);
		}

		setTimeout(() => this.#beat(name, uid), pause);
	}

	#renewLease({name, uid}) {
		const lease = {
			apiVersion: 'coordination.k8s.io/v1',
			kind: 'Lease',
			metadata: {name, ownerReferences: [{apiVersion: 'v1', kind: 'Node', name, uid}]},
			spec: {holderIdentity: name, leaseDurationSeconds: 40, renewTime: new Date().toISOString().replace('Z', '000Z')},
		};
		const path = `${leases}/${name}?fieldManager=kubelet&force=true`;
		return this.#nodeApi.request('PATCH', path, lease, 'application/apply-patch+yaml');
	}

	#planNode(name) {
		for (const pod of this.#pods.values()) {
			if (pod.node === name) {
				this.#plan(pod.uid);
			}
		}
	}

	#seePod(pod) {
		const before = this.#pods.get(pod.uid);
		if (before && before.version > pod.version) {
			return;
		}

		if (pod.isDeleting && !before?.isDeleting) {
			clearTimeout(this.#timers.get(pod.uid));
			this.#timers.delete(pod.uid);
		}

		this.#pods.set(pod.uid, pod);
		this.#plan(pod.uid);
	}

	#forgetPod(uid) {
		const {disk} = this.#pods.get(uid) ?? {};
		this.#pods.delete(uid);
		const users = disk ? [...this.#pods.values()].filter((pod) => pod.disk === disk) : [];
		if (users.every(({node}) => node !== this.#attached.get(disk))) {
			this.#attached.delete(disk);
			for (const pod of users) {
				this.#plan(pod.uid);
			}
		}
	}

	/** A disk goes to the first node that asks, and stays until no pod is left there that uses it. */
	#attach({disk, node}) {
		if (disk && !this.#attached.has(disk)) {
			this.#attached.set(disk, node);
		}

		return !disk || this.#attached.get(disk) === node;
	}

	/** How long until the pod's next step, or undefined if it has none. */
	#delayFor(pod) {
		if (!pod || !this.#isAlive(pod.node)) {
			return;
		}

		if (pod.isDeleting) {
			// A pod that is still there with no grace period left is held by a finalizer.
			const stopDelay = Number(pod.stopDelay ?? this.#delays.stopDelay);
			return pod.gracePeriod === 0 ? undefined : Math.min(stopDelay, pod.gracePeriod);
		}

		if (needsStatus(pod) && this.#attach(pod)) {
			return pod.phase === 'Pending' ? Number(pod.startDelay ?? this.#delays.startDelay) : 0;
		}
	}

	#plan(uid, pause = this.#delayFor(this.#pods.get(uid))) {
		if (pause === undefined || this.#timers.has(uid)) {
			return;
		}

		const timer = setTimeout(async () => {
			let retry;
			try {
				await this.#step(this.#pods.get(uid));
			} catch {
				retry = retryDelay;
			}

			if (this.#timers.get(uid) === timer) {
				this.#timers.delete(uid);
				this.#plan(uid, retry);
			}
		}, pause);
		this.#timers.set(uid, timer);
	}

	/**
	A budget notes an eviction by pod name until its controller sees that pod going. If a namesake is there first, the budget
	counts it as disrupted for two minutes. Real pods are too slow to win that race; on a busy machine, these are not.
	*/
	async #wouldOutrunBudget({isDeleting, isStateful, deadline, namespace, name}) {
		if (!isDeleting || !isStateful || Date.now() > deadline) {
			return false;
		}

		const {items} = await this.#podApi.request('GET', `/apis/policy/v1/namespaces/${namespace}/poddisruptionbudgets`);
		return items.some(({status}) => status.disruptedPods?.[name]);
	}

	async #step(pod) {
		if (this.#delayFor(pod) === undefined || (await this.#wouldOutrunBudget(pod))) {
			return;
		}

		const report = (patch) =>
			this.#podApi.request('PATCH', `${pod.path}/status?fieldManager=kubelet`, patch, strategicMerge);
		if (pod.isDeleting && pod.exitCode && !pod.isFinished) {
			await report(stoppedPatch(pod));
		}

		const reply = await (pod.isDeleting
			? this.#podApi.request('DELETE', pod.path, {gracePeriodSeconds: 0, preconditions: {uid: pod.uid}})
			: report(statusPatch(pod)));
		if (this.#pods.has(pod.uid)) {
			this.#seePod(readPod(reply));
		}
	}
}
