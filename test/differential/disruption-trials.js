// Forecasts random disruptions, then carries them out on the real control plane.
import {isDeepStrictEqual} from 'node:util';
import {connect} from '../../source/live/index.ts';
import {forecastOn} from '../../source/forecast/forecast.ts';
import {baseFor} from '../../source/forecast/rehearse.ts';
import {isDaemon, isTerminating} from '../../source/api/pods.ts';
import {newRun} from '../../source/operations/run.ts';
import {perform} from '../../source/operations/perform.ts';
import {refusalOf, setPodSecurity, tighten} from './admission.js';
import {cutPower} from './outage.js';
import {addFeatures, featureDisruption, featureNames} from './random-features.js';
import {priorityClasses, randomDisruption, randomWorkloads} from './random-workloads.js';
import {dice} from './random.js';
import {comeToRest} from './rest.js';
import {backend, serveWebhook, serviceRange} from './webhook.js';
import {readyCounts, witness} from './witness.js';

export const controlPlaneOptions = {
	nodes: 0,
	flags: {
		'kube-apiserver': [`--service-cluster-ip-range=${serviceRange}`, '--default-unreachable-toleration-seconds=1'],
		'kube-controller-manager': [
			// A claim that is seen before its volume is looked at again only after this period.
			'--pvclaimbinder-sync-period=1s',
			'--controllers=horizontalpodautoscaling',
			'--horizontal-pod-autoscaler-sync-period=500ms',
			'--node-monitor-period=250ms',
			'--node-eviction-rate=100',
		],
	},
};

async function wouldBeEvicted(cluster, {namespace, name}) {
	const eviction = {apiVersion: 'policy/v1', kind: 'Eviction', metadata: {namespace, name}};
	try {
		await cluster.request('POST', `/api/v1/namespaces/${namespace}/pods/${name}/eviction?dryRun=All`, eviction);
		return true;
	} catch (error) {
		return error.status !== 429 && error.status !== 500;
	}
}

/** The watch may not yet show an eviction that the server has granted, and for which it refuses the others. */
async function isEvictionUnderWay(cluster, state) {
	const budgets = await cluster.list('PodDisruptionBudget');
	const pods = await cluster.list('Pod', {namespace: 'default'});
	const isSeen = ({metadata: {name, resourceVersion}}) =>
		state.get('Pod', `default/${name}`)?.resourceVersion === resourceVersion;
	return budgets.some(({status}) => status.disruptedPods) || pods.some((pod) => !isSeen(pod));
}

const tenantsOf = (state, node) => state.podsOn(node).filter((pod) => !isDaemon(pod));

/**
Drains until it ends, or until the cluster is at rest and the API server refuses every pod left on the node in hand.
It then goes on with the later nodes, as kubectl does after a timeout.
*/
async function drain(cluster, live, action) {
	const {state} = live;
	const isInHand = (node) =>
		tenantsOf(state, node).length > 0 && (action.options.force || tenantsOf(state, node).every(({owner}) => owner));
	const stopper = new AbortController();
	const progress = {isOver: false, later: []};
	const ending = perform(action, {cluster: live, run: newRun('trial', live.now()), signal: stopper.signal})
		.catch((error) => (stopper.signal.aborted ? undefined : Promise.reject(error)))
		.finally(() => Object.assign(progress, {isOver: true}));
	while (!progress.isOver) {
		await comeToRest(cluster, live);
		const pods = state.all('Pod');
		const node = action.nodes.find((name) => isInHand(name));
		const answers = await Promise.all((node ? tenantsOf(state, node) : []).map((pod) => wouldBeEvicted(cluster, pod)));
		const isUnderWay = action.nodes.every((name) => state.get('Node', name).isCordoned);
		if (
			node &&
			isUnderWay &&
			!answers.includes(true) &&
			!(await isEvictionUnderWay(cluster, state)) &&
			pods === state.all('Pod')
		) {
			progress.later = action.nodes.slice(action.nodes.indexOf(node) + 1);
			stopper.abort();
		}

		await Promise.race([ending, live.until(() => pods !== state.all('Pod'), {deadline: live.now() + 1000})]);
	}

	await ending;
	if (progress.later.length > 0) {
		await drain(cluster, live, {...action, nodes: progress.later});
	}
}

/** Resolves to the number of pods that never left. */
async function carryOut(cluster, live, action) {
	const isDrain = action.type === 'drain';
	if (isDrain) {
		await drain(cluster, live, action);
	} else if (action.type === 'outage') {
		await cutPower(cluster, action.nodes);
		await live.until(() => action.nodes.every((name) => live.state.get('Node', name).ready !== 'True'));
	} else {
		const {generation} = action.workload ? live.state.workload(action.workload) : {};
		const isNews = action.workload && live.state.workload(action.workload).spec.replicas !== action.replicas;
		await perform(action, {cluster: live, run: newRun('trial', live.now()), isRehearsal: true});
		await live.until(() => !isNews || live.state.workload(action.workload).generation > generation);
	}

	await comeToRest(cluster, live);
	return isDrain ? action.nodes.flatMap((node) => tenantsOf(live.state, node)).length : 0;
}

async function revert(cluster, live, {type, nodes = []}) {
	if (type === 'apply') {
		await cluster.remove('Deployment', 'intruder');
	}

	if (type === 'outage') {
		await Promise.all(nodes.map((name) => cluster.revive(name)));
	}

	await Promise.all(nodes.map((name) => cluster.patch('Node', name, {spec: {unschedulable: null, taints: null}})));
	const isClear = ({isCordoned, taints}) => !isCordoned && taints.length === 0;
	await live.until(
		() => !live.state.get('Deployment', 'default/intruder') && live.state.nodes().every((node) => isClear(node)),
	);
}

/** One refused pod keeps the others on its node, where the forecast says that they stay. */
function countNeverLeaving(pods, before, {type, nodes}) {
	const tenants = new Set(type === 'drain' ? nodes.flatMap((node) => tenantsOf(before, node)).map(({key}) => key) : []);
	return pods.filter(({pod, fate}) => fate === 'blocked' || (fate === 'stays' && tenants.has(pod))).length;
}

function expectations({verdict, pods, workloads, unknown}, {before, after}, action) {
	const ready = {
		// A forecast does not list a workload that only gains from the room that others leave.
		...readyCounts(after.all('Pod')),
		...Object.fromEntries(workloads.map((each) => [each.workload, each.finalReady])),
	};
	return {
		verdict,
		blocked: countNeverLeaving(pods, before, action),
		ready: Object.fromEntries(Object.entries(ready).filter(([, count]) => count > 0)),
		unknown,
	};
}

/** The features that really bore on a disruption, whatever was forecast. */
async function whatMattered(cluster, {state}, {action, before, failedCalls}) {
	const isGone = ({key, uid}) => state.get('Pod', key)?.uid !== uid || isTerminating(state.get('Pod', key));
	const left = before.all('Pod').filter((pod) => pod.node && pod.owner && isGone(pod));
	const owners = await Promise.all(
		[...new Set(left.map(({workload}) => workload))].map((id) => cluster.get(...id.split('/').slice(1))),
	);
	const refusals = await Promise.all(owners.map(({spec}) => refusalOf(cluster, spec.template)));
	const settings = (name) => owners.map(({spec}) => spec.template.metadata.annotations?.[`kubelet.test/${name}`]);
	const tests = {
		webhook: failedCalls > 0,
		'single-attach': settings('single-attach').some(Boolean),
		job: owners.some(({kind}) => kind === 'Job'),
		hpa: action.type === 'scale' && state.workload(action.workload).spec.replicas !== action.replicas,
		'pod-security': refusals.some((text) => text?.includes('PodSecurity')),
		'service-account': refusals.some((text) => text?.includes('service account')),
		'uneven-starts': settings('start-delay').some((delay) => delay > 1000),
		outage: action.type === 'outage',
	};
	return featureNames.filter((name) => tests[name]);
}

async function trial(cluster, live, {kind, action}, {calls}) {
	const failedEarlier = calls.failed;
	const before = live.state.fork();
	const {forecast: predicted, after} = await forecastOn(await baseFor(live, [action]), [action]);
	const model = expectations(predicted, {before, after: after.present}, action);
	const listHarms = await witness(cluster, live, action);
	const blocked = await carryOut(cluster, live, action);
	const harms = await listHarms();
	const verdict = blocked > 0 ? 'blocked' : harms.length > 0 ? 'degraded' : 'safe';
	const real = {verdict, blocked, ready: readyCounts(live.state.all('Pod')), harms};
	const agreements = {
		safe: model.verdict === 'safe' ? verdict === 'safe' : undefined,
		verdict: model.verdict === 'unknown' ? undefined : model.verdict === verdict,
		definite: model.verdict !== 'unknown',
		counts: model.blocked === blocked && isDeepStrictEqual(model.ready, real.ready),
	};
	const causes = [...new Set(predicted.risks.filter((risk) => risk.verdict !== 'unknown').map(({cause}) => cause))];
	const hasEvicted = before.all('Pod').some(({key, uid}) => live.state.get('Pod', key)?.uid !== uid);
	const mattered = await whatMattered(cluster, live, {action, before, failedCalls: calls.failed - failedEarlier});
	return {kind, action, agreements, real, model, causes, mattered, hasEvicted, before};
}

export async function watching(cluster, work) {
	const live = await connect({kubeconfig: cluster.kubeconfig, isReadonly: false});
	try {
		await live.loaded();
		return await work(live);
	} finally {
		live.close();
	}
}

/** Builds the cluster of one seed and resolves to a comparison for each of `count` disruptions, one after another. */
export async function tryDisruptions(cluster, seed, count, features = featureNames) {
	const [random, featureRandom] = [dice(`disruptions ${seed}`), dice(`features ${seed}`)];
	const {nodes, objects} = randomWorkloads(random);
	const extras = addFeatures(seed, features, {objects});
	await setPodSecurity(cluster, null);
	await cluster.reset({nodes, startDelay: 150, stopDelay: 80});
	await cluster.apply(priorityClasses, objects);
	const webhook = await serveWebhook(cluster);

	async function disrupt(live) {
		const results = [];
		for (let index = 0; index < count; index++) {
			await comeToRest(cluster, live);
			const busy = nodes.map(({name}) => name).filter((name) => tenantsOf(live.state, name).length > 0);
			// Left to chance, a disruption would seldom find the webhook's few pods.
			const backends = live.state.podsOf(`default/Deployment/${backend}`).flatMap(({node}) => node ?? []);
			const aimed = backends.length > 0 && featureRandom.chance(0.4) ? backends : busy;
			const targets = aimed.length > 0 ? aimed : [nodes[0].name];
			const disruption = featureDisruption(featureRandom, extras, targets) ?? randomDisruption(random, nodes, targets);
			results.push({seed, index, drawn: extras.drawn, ...(await trial(cluster, live, disruption, webhook))});
			if (index + 1 < count) {
				await revert(cluster, live, disruption.action);
			}
		}

		return results;
	}

	try {
		if (extras.hook ?? extras.level ?? extras.deletedAccount) {
			await watching(cluster, (live) => comeToRest(cluster, live));
			await tighten(cluster, webhook, extras);
		}

		return await watching(cluster, disrupt);
	} finally {
		await (extras.hook && cluster.removeAll(extras.hook.kind));
		webhook.close();
	}
}
