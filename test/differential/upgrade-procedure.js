// Upgrades a pool over the real API, step by step as the platforms' manuals put it, with none of kubedrill's code.
import {setTimeout as delay} from 'node:timers/promises';
import {ignore} from '../support/control-plane/http.js';
import {cutPower} from './outage.js';

/** Longer than a boot, a pod's start and the scheduler's longest back-off: after it, nothing more will happen. */
const stillness = 22_000;
const glance = 200;

class Upgrade {
	/** Where it stopped short, and when. */
	failure;
	/** What followed a drain that did not end, if any. */
	ending;
	#cluster;
	#procedure;
	#changedAt;
	#stopper = new AbortController();

	constructor(cluster, procedure, changedAt) {
		this.#cluster = cluster;
		this.#procedure = procedure;
		this.#changedAt = changedAt;
	}

	#wait(milliseconds) {
		return delay(milliseconds, undefined, {signal: this.#stopper.signal});
	}

	#fail(reason, node) {
		this.failure ??= {node, at: Date.now()};
		this.ending = reason;
		this.#stopper.abort();
		this.#stopper.signal.throwIfAborted();
	}

	#cordon({name}, unschedulable = true) {
		return this.#cluster.patch('Node', name, {spec: {unschedulable}});
	}

	async #tenantsOf(name) {
		const pods = await this.#cluster.list('Pod', {fieldSelector: `spec.nodeName=${name}`});
		return pods.map(({metadata}) => metadata).filter(({ownerReferences}) => ownerReferences?.[0].kind !== 'DaemonSet');
	}

	async #evict({namespace, name, uid}) {
		const eviction = {
			apiVersion: 'policy/v1',
			kind: 'Eviction',
			metadata: {namespace, name},
			deleteOptions: {preconditions: {uid}},
		};
		await this.#cluster
			.request('POST', `/api/v1/namespaces/${namespace}/pods/${name}/eviction`, eviction)
			.catch(ignore(404, 409, 429));
	}

	async #force(name) {
		const left = await this.#tenantsOf(name);
		await Promise.all(left.map((pod) => this.#cluster.remove('Pod', pod.name).catch(ignore(404))));
		for (let pods = left; pods.length > 0; pods = await this.#tenantsOf(name)) {
			await this.#wait(glance);
		}
	}

	/** Resolves to whether the node was emptied in time. */
	async #empty(name) {
		const {timeout = Number.POSITIVE_INFINITY, retry} = this.#procedure;
		const startedAt = Date.now();
		let nextTry = startedAt;
		for (let pods = await this.#tenantsOf(name); pods.length > 0; pods = await this.#tenantsOf(name)) {
			if (Date.now() >= startedAt + timeout * 1000) {
				return false;
			}

			if (!Number.isFinite(timeout) && Date.now() > Math.max(startedAt, this.#changedAt()) + stillness) {
				this.#fail('for ever', name);
			}

			if (Date.now() >= nextTry) {
				nextTry += retry * 1000;
				await Promise.all(pods.filter((pod) => !pod.deletionTimestamp).map((pod) => this.#evict(pod)));
			}

			await this.#wait(glance);
		}

		return true;
	}

	async #drain(node) {
		const {onTimeout, pause} = this.#procedure;
		await this.#cordon(node);
		const isEmpty = await this.#empty(node.name);
		this.ending = isEmpty ? this.ending : onTimeout;
		if (!isEmpty && onTimeout === 'fail') {
			this.#fail('fail', node.name);
		}

		if (!isEmpty && onTimeout === 'force') {
			await this.#force(node.name);
		}

		await this.#wait(pause * 1000);
	}

	async #retire(node) {
		await this.#drain(node);
		await this.#cluster.removeNode(node.name);
	}

	async #addLike(node) {
		await this.#wait(this.#procedure.boot * 1000);
		await this.#cluster.addNodes([{...node, name: `${node.name}-new`}]);
	}

	async #reboot(node) {
		await this.#drain(node);
		await Promise.all([cutPower(this.#cluster, [node.name]), this.#wait(this.#procedure.boot * 1000)]);
		await this.#cluster.revive(node.name);
		await this.#cordon(node, false);
	}

	/** Each lane takes the next node as soon as it is free. */
	async #roll(nodes, lanes) {
		const queue = [...nodes];
		await Promise.all(
			lanes.map(async (handle) => {
				while (queue.length > 0) {
					await handle(queue.shift());
				}
			}),
		);
	}

	/** Several new nodes come first and the old are all cordoned. Each that goes is replaced, until there are enough. */
	async #ahead(nodes) {
		const {surge, unavailable} = this.#procedure;
		const added = nodes.slice(0, surge).map((node) => this.#addLike(node));
		await Promise.all(added);
		await Promise.all(nodes.map((node) => this.#cordon(node)));
		const lane = async (node) => {
			await added[nodes.indexOf(node)];
			await this.#retire(node);
			if (added.length < nodes.length) {
				const adding = this.#addLike(nodes[added.length]);
				// If the upgrade fails first, nobody waits for it.
				adding.catch(() => undefined);
				added.push(adding);
			}
		};

		await this.#roll(nodes, Array.from({length: unavailable}).fill(lane));
	}

	async run(nodes) {
		const {style, surge, unavailable} = this.#procedure;
		const addFirst = async (node) => {
			await this.#addLike(node);
			await this.#retire(node);
		};

		const retireFirst = async (node) => {
			await this.#retire(node);
			await this.#addLike(node);
		};

		const lanes = [
			...Array.from({length: unavailable}).fill(style === 'in-place' ? (node) => this.#reboot(node) : retireFirst),
			...Array.from({length: surge}).fill(addFirst),
		];
		try {
			await (style === 'ahead' ? this.#ahead(nodes) : this.#roll(nodes, lanes));
		} catch (error) {
			this.#stopper.abort();
			if (!this.failure) {
				throw error;
			}
		}
	}
}

/** Resolves to how long it took, and where it stopped if it did. `changedAt` tells when a pod or a node last changed. */
export async function upgradePool(cluster, {nodes, procedure}, changedAt) {
	const upgrade = new Upgrade(cluster, procedure, changedAt);
	const startedAt = Date.now();
	await upgrade.run(nodes);
	const {at = Date.now(), node} = upgrade.failure ?? {};
	return {seconds: Math.round((at - startedAt) / 100) / 10, ending: upgrade.ending, stoppedAt: node};
}
