import type {Cluster} from '../cluster/cluster.ts';
import {unique} from '../model/collections.ts';
import {InputError} from '../model/errors.ts';
import {keyOf} from '../model/kinds.ts';
import {isActive} from '../model/pods.ts';
import type {Pod} from '../model/records.ts';
import {suggestion} from '../model/spelling.ts';
import {compareText} from '../model/text.ts';
import {explain, explanationLines, type Explanation} from '../placement/index.ts';
import {defineCommand} from './command.ts';
import {namespaceFlags, outputFlags, sourceFlags} from './flags.ts';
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
	const keys = pods.map(({key}) => key);
	throw new InputError(
		`There is no pod ${wanted}.`,
		akin ? `Did you mean "${akin.key}"?` : suggestion(wanted, keys, 'Name it as NAMESPACE/POD.'),
	);
}

const unscheduledIn = ({state}: Cluster, namespace: string | undefined): Pod[] =>
	state
		.unscheduledPods()
		.filter((pod) => isActive(pod) && pod.namespace === (namespace ?? pod.namespace))
		.toSorted((a, b) => compareText(a.key, b.key));

function linesOf(explanations: readonly Explanation[], basis: string | undefined): string[] {
	const answers = explanations.map((explanation) => explanationLines(explanation));
	const paragraphs = [
		...(basis ? [[`Based on ${basis}`]] : []),
		...(answers.length > 0 ? answers : [['No pod is waiting for a node. Name one to see where else it could go.']]),
	];
	return paragraphs.flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}

export default defineCommand({
	usage: ['why [NAMESPACE/POD...]'],
	description:
		'Says, node by node, why a pod fits or not, and whom it would preempt. For a running pod: where else it could go. By default, every pod that has no node.',
	flags: {...namespaceFlags, ...sourceFlags, ...outputFlags},
	examples: ['why', 'why shop/web-1', 'why shop/web-1 --from cluster.json -o json'],
	arguments: [0, Infinity],
	async run({input, flags, signal}) {
		const cluster = await openCluster(flags, {signal});
		const {version, namespace, basis} = cluster.identity;
		const named = input.map((text) => findPod(cluster, text, flags.namespace ?? namespace));
		const pods = named.length > 0 ? unique(named) : unscheduledIn(cluster, flags.namespace);
		const explanations = pods.map((pod) => explain(cluster.state, pod, {version}));
		printResult(flags.output, {pods: explanations, basis}, () => linesOf(explanations, basis));
		return 0;
	},
});
