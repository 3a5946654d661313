import process from 'node:process';
import {uniqBy} from 'es-toolkit';
import {troubleOf} from '../api/trouble.ts';
import {message, type Sayable} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Blocks} from '../report/blocks.ts';
import {fixJson} from '../report/forecast-json.ts';
import {fixBlocks} from '../report/forecast.ts';
import type {Fix} from '../forecast/types.ts';
import {unique} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import {keyOf} from '../api/kinds.ts';
import {isActive} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {nearestWord} from '../base/spelling.ts';
import {compareText} from '../base/text.ts';
import {explain, type Explanation} from '../placement/explain.ts';
import type {NodeAnswer} from '../report/why-node.ts';
import {explanationBlocks} from '../report/why.ts';
import {common} from '../words/report/common.ts';
import {words} from '../words/report/why.ts';
import {say} from '../words/say.ts';
import {defineCommand} from './command.ts';
import {namespaceFlags, outputFlags, sourceFlags} from './flags.ts';
import {chooseNodes} from './nodes.ts';
import {printResult} from './output.ts';
import {openCluster} from './source.ts';

/** `NAMESPACE/POD`, or as kubectl takes it: `POD` or `pod/POD` in the current namespace. */
function findPod({state}: Cluster, text: string, namespace: string): Pod {
	const name = text.replace(/^pods?\//v, '');
	const pod = state.get('Pod', text) ?? state.get('Pod', keyOf({namespace, name}));
	if (pod) {
		return pod;
	}

	const wanted = name.includes('/') ? name : keyOf({namespace, name});
	const pods = state.all('Pod');
	// A workload's name, or a pod's without its namespace, is a likelier slip than a typing error.
	const akin = pods.find((each) => each.key.startsWith(`${wanted}-`)) ?? pods.find((each) => each.name === name);
	const [space = '', bare = ''] = wanted.split('/');
	const neighbours = state.inNamespace('Pod', space).map((each) => each.name);
	const nearest = nearestWord(bare, neighbours);
	const likely = akin?.key ?? (nearest && keyOf({namespace: space, name: nearest}));
	throw new InputError(words.noPod(wanted), words.didYouMean(likely) ?? words.howToName());
}

/** Those with no node, then one failing pod for each workload and state: a kubelet can leave hundreds alike. */
function troubledIn(cluster: Cluster, namespace: string | undefined): Pod[] {
	const {state} = cluster;
	const now = cluster.now();
	const shown = (pods: readonly Pod[]) =>
		pods.filter((pod) => pod.namespace === (namespace ?? pod.namespace)).toSorted((a, b) => compareText(a.key, b.key));
	const failing = shown(
		state.all('Pod').filter((pod) => pod.node && (isActive(pod) || pod.failure) && troubleOf(pod, now)),
	);
	return [
		...shown(state.unscheduledPods().filter((pod) => isActive(pod))),
		...uniqBy(failing, (pod) => `${pod.workload} ${troubleOf(pod, now)?.label}`),
	];
}

/** Proving a fix can take hundreds of simulations, and the answer must not wait long for it. */
const fixingCpuMicroseconds = 1_500_000;

/** By workload, for as many as time allows. Processor time, so that a busy machine gives the same answer. */
async function findFixes(cluster: Cluster, pods: readonly Pod[], signal: AbortSignal): Promise<Map<string, Fix[]>> {
	const {fixesForPod} = await import('../audit/fixes/index.ts');
	const found = new Map<string, Fix[]>();
	const start = process.cpuUsage();
	const overtime = new AbortController();
	const timer = setInterval(() => {
		if (process.cpuUsage(start).user > fixingCpuMicroseconds) {
			overtime.abort();
		}
	}, 50);
	try {
		const options = {signal: AbortSignal.any([signal, overtime.signal])};
		for (const pod of pods) {
			found.set(pod.workload, found.get(pod.workload) ?? (await fixesForPod(cluster, pod, options)));
		}
	} catch (error) {
		if (error !== overtime.signal.reason) {
			throw error;
		}
	} finally {
		clearInterval(timer);
	}

	return found;
}

/** `fixes` is undefined where time ran out. */
type Answer = Explanation & {readonly fixes: ReadonlyArray<ReturnType<typeof fixJson>> | undefined};

const isStuck = ({node, fits, preemption}: Explanation) => !node && fits.length === 0 && !preemption;

async function answer(cluster: Cluster, pods: readonly Pod[], signal: AbortSignal): Promise<Answer[]> {
	const {state, identity} = cluster;
	const judged = pods.map((pod) => ({
		pod,
		explanation: explain(state, pod, {version: identity.version, now: cluster.now()}),
	}));
	const stuck = judged.filter(({explanation}) => isStuck(explanation)).map(({pod}) => pod);
	const fixes = stuck.length > 0 ? await findFixes(cluster, stuck, signal) : undefined;
	return judged.map(({pod, explanation}) => ({
		...explanation,
		fixes: isStuck(explanation) ? fixes?.get(pod.workload)?.map((fix) => fixJson(fix)) : [],
	}));
}

function blocksOf(answers: readonly Answer[], basis: Sayable | undefined): Blocks {
	const paragraphs = [
		...(basis ? [[common.basedOn(say(basis))]] : []),
		...answers.map((each) => [...explanationBlocks(each), ...(each.fixes ? fixBlocks(each.fixes) : [words.outOfTime])]),
		...(answers.length > 0 ? [] : [[words.nothingWaits]]),
	];
	return paragraphs.flatMap((blocks, index) => (index > 0 ? ['', ...blocks] : blocks));
}

async function explainNodes(
	cluster: Cluster,
	names: readonly string[],
	output: string | undefined,
	signal: AbortSignal,
) {
	const [{explainDrain}, {cordonOf}, {nodeBlocks, nodeJson}] = await Promise.all([
		import('../audit/stuck/index.ts'),
		import('../audit/stuck/cordon.ts'),
		import('../report/why-node.ts'),
	]);
	const {
		state,
		identity: {basis},
	} = cluster;
	const answers: NodeAnswer[] = [];
	for (const node of chooseNodes(names, undefined)(state).map((name) => state.get('Node', name)!)) {
		const remaining = await explainDrain(cluster, node.name, {signal, isProving: true});
		answers.push({node, cordon: await cordonOf(cluster, node), remaining});
	}

	const gap = state.gaps.get('Pod');
	const unseen = gap && message('forecast-with-gap', 'Pod', gap);
	printResult(output, {nodes: answers.map((each) => nodeJson(each)), basis, unknown: unseen ? [unseen] : []}, () => [
		basis && common.basedOn(say(basis)),
		unseen && words.unknown(say(unseen)),
		...answers.flatMap((each, index) => [(index > 0 || basis !== undefined) && '', ...nodeBlocks(each, cluster.now())]),
	]);
}

export default defineCommand({
	usage: ['why [NAMESPACE/POD...]', 'why --node NODE'],
	description: words.description,
	flags: {
		node: {value: 'NODE', isMultiple: true, description: words.node},
		...namespaceFlags,
		...sourceFlags,
		...outputFlags,
	},
	examples: ['why', 'why shop/web-1', 'why shop/web-1 --from cluster.json -o json', 'why --node worker-2'],
	arguments: [0, Infinity],
	async run({input, flags, signal}) {
		if (flags.node.length > 0 && (input.length > 0 || flags.namespace !== undefined)) {
			throw new InputError(words.nodeAlone);
		}

		const cluster = await openCluster(flags, {signal});
		if (flags.node.length > 0) {
			await explainNodes(cluster, flags.node, flags.output, signal);
			return 0;
		}

		const {namespace, basis} = cluster.identity;
		const named = input.map((text) => findPod(cluster, text, flags.namespace ?? namespace));
		const pods = named.length > 0 ? unique(named) : troubledIn(cluster, flags.namespace);
		const answers = await answer(cluster, pods, signal);
		printResult(flags.output, {pods: answers, basis}, () => blocksOf(answers, basis));
		return 0;
	},
});
