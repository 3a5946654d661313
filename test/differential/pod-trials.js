// Offers random pods, one at a time, to both the model and the real scheduler.
import {connect} from '../../source/live/index.ts';
import {isTerminating, priorityOf} from '../../source/api/pods.ts';
import {explain} from '../../source/placement/explain.ts';
import {schedule} from '../../source/placement/schedule.ts';
import {empty} from '../support/control-plane/reset.js';
import {pod as podManifest} from '../support/manifests.js';
import {readObject} from '../support/records.js';
import {fillRandomly, runningSince} from './random-cluster.js';
import {dice} from './random.js';

const sandbox = {
	apiVersion: 'node.k8s.io/v1',
	kind: 'RuntimeClass',
	metadata: {name: 'sandbox'},
	handler: 'sandbox',
	overhead: {podFixed: {cpu: '250m', memory: '120Mi'}},
};

/** Without controllers nothing changes between the model's look at the cluster and the scheduler's. */
export async function prepareForPods(cluster) {
	await cluster.apply(sandbox);
	for (const [name, team] of [
		['default', 'red'],
		['kube-public', 'blue'],
		['kube-system', 'red'],
	]) {
		await cluster.patch('Namespace', name, {metadata: {labels: {team}}});
		await cluster.waitFor(() => cluster.request('GET', `/api/v1/namespaces/${name}/serviceaccounts/default`));
	}

	await cluster.stopComponent('kube-controller-manager');
}

const within = (live, seconds, predicate) => live.until(predicate, {deadline: live.now() + seconds * 1000});

/** The model's choice of victims on the real scheduler's node, if that node is one of the model's equal best. */
function preemptionOn(node, {before, pod, version}) {
	const {ties = 0} = schedule(before, pod, {version}).preemption ?? {};
	return Array.from({length: ties}, (_, index) => schedule(before, pod, {version, tieBreak: () => index / ties}))
		.map(({preemption}) => preemption)
		.find((preemption) => preemption.node === node);
}

/** Waits for the real victims to be evicted and for lesser nominees to lose their claim on the node. */
async function agreesOnVictims(live, node, question) {
	const {before, pod} = question;
	const victims = new Set(preemptionOn(node, question)?.victims.map(({key}) => key));
	const hasGoneAsForecast = ({key}) =>
		isTerminating(live.state.get('Pod', key)) === (victims.has(key) || isTerminating(before.get('Pod', key)));
	const isOutranked = (other) => other.nominatedNode === node && priorityOf(other) < priorityOf(pod);
	const isDone = () =>
		before.podsOn(node).every((other) => hasGoneAsForecast(other)) &&
		!live.state.unscheduledPods().some((other) => isOutranked(other));
	return (await within(live, 15, () => victims.size > 0 && isDone())) === true;
}

async function compare(live, question, real) {
	const {before, pod, version} = question;
	const {fits, likely, message, nodes} = explain(before, pod, {version});
	const placement = schedule(before, pod, {version});
	const agreements = {
		fit: (real.node !== undefined) === fits.length > 0 && likely.includes(placement.node) === fits.length > 0,
	};
	if (real.node) {
		agreements.amongFits = fits.includes(real.node);
		agreements.topScore = fits.length > 1 ? likely.includes(real.node) : undefined;
	} else {
		agreements.sentence = real.unscheduled.message.startsWith(message);
		// After a reason that holds for the whole cluster, 1.34 prints an internal error in place of the rest.
		const isCutShort = real.unscheduled.message.endsWith('. not found');
		agreements.wholeMessage = isCutShort ? undefined : real.unscheduled.message === placement.fullMessage;
		if (real.nominatedNode ?? placement.preemption) {
			agreements.victims = await agreesOnVictims(live, real.nominatedNode, question);
		}
	}

	const isCrowdedByNominee = nodes.some(({reasons}) => reasons[0]?.code === 'counting-nominees');
	const {node, victims} = placement.preemption ?? {};
	return {
		agreements,
		real: {node: real.node, message: real.unscheduled?.message, nominated: real.nominatedNode},
		model: {
			fits,
			likely,
			message: placement.fullMessage,
			nominated: node,
			victims: victims?.map(({key}) => key),
			isCrowdedByNominee,
		},
	};
}

async function offer(cluster, live, manifest, index) {
	const before = live.state.fork();
	const pod = readObject(await cluster.create(manifest));
	const current = () => live.state.get('Pod', pod.key);
	const real = await within(live, 120, () => (current()?.node ?? current()?.unscheduled) && current());
	if (!real) {
		throw new Error(`The scheduler said nothing about ${JSON.stringify(manifest)}`);
	}

	const result = await compare(live, {before, pod, version: cluster.version}, real);
	// A pod that was placed stays, and fills the cluster. One that was not would be retried at any moment.
	await (real.node
		? cluster.patch('Pod', pod.key, {status: runningSince(1000 + index)}, 'status')
		: cluster.remove('Pod', pod.key, {gracePeriodSeconds: 0}));
	await live.until(() => current() === undefined || current().startedAt !== undefined);
	return {...result, pod, before};
}

/** The scheduler notes a gated pod's nomination only if it sees it being made, so it has to be running first. */
async function nominate(cluster, live, nominees) {
	await cluster.create(podManifest('herald', {nodeSelector: {nowhere: 'true'}}));
	await live.until(() => live.state.get('Pod', 'default/herald')?.unscheduled);
	await cluster.remove('Pod', 'herald');
	await live.until(() => !live.state.get('Pod', 'default/herald'));
	for (const {metadata, nomination} of nominees) {
		const key = `${metadata.namespace}/${metadata.name}`;
		await cluster.patch('Pod', key, {status: {nominatedNodeName: nomination}}, 'status');
		await live.until(() => live.state.get('Pod', key).nominatedNode);
	}
}

/** Builds the cluster of one seed and resolves to a comparison for each of `count` pods. */
export async function tryPods(cluster, seed, count) {
	// A scheduler that has just started has seen everything, which no other signal would tell.
	await cluster.stopComponent('kube-scheduler');
	await empty(cluster);
	const {draw, nominees} = await fillRandomly(cluster, dice(`pods ${seed}`));
	await cluster.startComponent('kube-scheduler');
	const live = await connect({kubeconfig: cluster.kubeconfig, isReadonly: true});
	try {
		await live.loaded();
		await nominate(cluster, live, nominees);
		const results = [];
		for (let index = 0; index < count; index++) {
			results.push({seed, ...(await offer(cluster, live, draw(`probe-${index}`), index))});
		}

		return results;
	} finally {
		live.close();
	}
}
