// Forecasts random disruptions, then carries them out on the real control plane.
import {isDeepStrictEqual} from 'node:util';
import {connect} from '../../source/live/index.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {isDaemon} from '../../source/api/pods.ts';
import {newRun} from '../../source/operations/run.ts';
import {perform} from '../../source/operations/perform.ts';
import {priorityClasses, randomDisruption, randomWorkloads} from './random-workloads.js';
import {dice} from './random.js';
import {comeToRest} from './rest.js';
import {readyCounts, witness} from './witness.js';

/** A claim that is seen before its volume is looked at again only after this period. */
export const controlPlaneOptions = {nodes: 0, flags: {'kube-controller-manager': ['--pvclaimbinder-sync-period=1s']}};

async function wouldBeEvicted(cluster, {namespace, name}) {
	const eviction = {apiVersion: 'policy/v1', kind: 'Eviction', metadata: {namespace, name}};
	try {
		await cluster.request('POST', `/api/v1/namespaces/${namespace}/pods/${name}/eviction?dryRun=All`, eviction);
		return true;
	} catch (error) {
		return error.status !== 429 && error.status !== 500;
	}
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
		if (node && isUnderWay && !answers.includes(true) && pods === state.all('Pod')) {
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
	await (isDrain
		? drain(cluster, live, action)
		: perform(action, {cluster: live, run: newRun('trial', live.now()), isRehearsal: true}));
	await comeToRest(cluster, live);
	return isDrain ? action.nodes.flatMap((node) => tenantsOf(live.state, node)).length : 0;
}

async function revert(cluster, live, {type, nodes = []}) {
	if (type === 'apply') {
		await cluster.remove('Deployment', 'intruder');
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

function expectations({verdict, pods, workloads, unknown}, before, action) {
	const ready = {
		...readyCounts(before.all('Pod')),
		...Object.fromEntries(workloads.map((each) => [each.workload, each.finalReady])),
	};
	return {
		verdict,
		blocked: countNeverLeaving(pods, before, action),
		ready: Object.fromEntries(Object.entries(ready).filter(([, count]) => count > 0)),
		unknown,
	};
}

async function trial(cluster, live, {kind, action}) {
	const before = live.state.fork();
	const predicted = await forecast(live, [action]);
	const model = expectations(predicted, before, action);
	const listHarms = witness(live, action);
	const blocked = await carryOut(cluster, live, action);
	const harms = listHarms();
	const verdict = blocked > 0 ? 'blocked' : harms.length > 0 ? 'degraded' : 'safe';
	const real = {verdict, blocked, ready: readyCounts(live.state.all('Pod')), harms};
	const agreements = {
		safe: model.verdict === 'safe' ? verdict === 'safe' : undefined,
		verdict: model.verdict === 'unknown' ? undefined : model.verdict === verdict,
		counts: model.blocked === blocked && isDeepStrictEqual(model.ready, real.ready),
	};
	const causes = [...new Set(predicted.risks.filter((risk) => risk.verdict !== 'unknown').map(({cause}) => cause))];
	const hasEvicted = before.all('Pod').some(({key, uid}) => live.state.get('Pod', key)?.uid !== uid);
	return {kind, action, agreements, real, model, causes, hasEvicted, before};
}

/** Builds the cluster of one seed and resolves to a comparison for each of `count` disruptions, one after another. */
export async function tryDisruptions(cluster, seed, count) {
	const random = dice(`disruptions ${seed}`);
	const {nodes, objects} = randomWorkloads(random);
	await cluster.reset({nodes, startDelay: 150, stopDelay: 80});
	await cluster.apply(priorityClasses, objects);
	const live = await connect({kubeconfig: cluster.kubeconfig, isReadonly: false});
	try {
		await live.loaded();
		const results = [];
		for (let index = 0; index < count; index++) {
			await comeToRest(cluster, live);
			const busy = nodes.map(({name}) => name).filter((name) => tenantsOf(live.state, name).length > 0);
			const disruption = randomDisruption(random, nodes, busy.length > 0 ? busy : [nodes[0].name]);
			results.push({seed, index, ...(await trial(cluster, live, disruption))});
			if (index + 1 < count) {
				await revert(cluster, live, disruption.action);
			}
		}

		return results;
	} finally {
		live.close();
	}
}
