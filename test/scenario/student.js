import {isHealthy} from '../../source/api/pods.ts';
import {parseLabelEdit} from '../../source/api/labels.ts';
import {parseTaintEdit} from '../../source/api/taints.ts';
import {perform} from '../../source/operations/perform.ts';
import {newRun} from '../../source/operations/run.ts';
import {openDemo} from '../../source/simulator/demo.ts';
import {play} from './support.js';

/** What someone can do to a challenge's cluster from outside its run. `object` is `Deployment/web`. */
function studentIn(cluster, {namespace, steps, current}, signal) {
	const actor = {cluster, run: newRun('student', cluster.now()), signal};
	const reference = (object) => ({kind: object.split('/')[0], name: object.split('/')[1], namespace});
	const pods = (app) => cluster.state.inNamespace('Pod', namespace).filter(({labels}) => labels.app === app);
	const patch = async (object, spec) => cluster.patch(reference(object), {spec});
	const act = async (action) => perform(action, actor);
	return {
		namespace,
		cluster,
		/** The one that the goal names, if it names one. */
		node: /node-\d/v.exec(steps[current].challenge.goal)?.[0],
		pods,
		patch,
		patchPods: async (name, spec) => patch(`Deployment/${name}`, {template: {spec}}),
		scale: async (name, replicas) => patch(`Deployment/${name}`, {replicas}),
		remove: async (object) => cluster.delete(reference(object)),
		fetch: async (object) => cluster.fetch(reference(object)),
		cordon: async (node) => act({type: 'cordon', nodes: [node]}),
		uncordon: async (node) => act({type: 'uncordon', nodes: [node]}),
		label: async (node, text) => act({type: 'label', nodes: [node], edit: parseLabelEdit(text)}),
		taint: async (node, text) => act({type: 'taint', nodes: [node], edit: parseTaintEdit(text)}),
		drain: async (node, options) =>
			act({type: 'drain', nodes: [node], options: {ignoreDaemonsets: true, timeout: 60_000, ...options}}),
		untilReady: async (app, count) =>
			cluster.until(() => pods(app).filter((pod) => isHealthy(pod)).length === count, {signal}),
		askHint: steps[current].challenge.askHint,
	};
}

/** Runs a challenge on the lab's cluster, and has `work` done once it is open. Unsolved, it stalls, and so ends. */
export async function attempt(scenario, work, options) {
	const cluster = await openDemo({pace: 'instant', variant: 'lab'});
	const over = new AbortController();
	let working;
	const onProgress = (progress) => {
		if (progress.result) {
			over.abort();
		} else if (progress.steps[progress.current]?.challenge?.askHint) {
			working ??= Promise.resolve()
				.then(async () => work(studentIn(cluster, progress, over.signal)))
				.catch((error) => (over.signal.aborted ? undefined : error));
		}
	};

	const report = await play(scenario, {cluster, onProgress, ...options});
	const error = await working;
	if (error instanceof Error) {
		throw error;
	}

	return report;
}
