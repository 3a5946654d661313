// Explains a drain that is under way, whoever runs it. Nothing here writes to the cluster.
import {isAgent, isTerminating} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {compareText} from '../../base/text.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import {problemKey} from '../../forecast/causes.ts';
import {trialOn} from '../../forecast/forecast.ts';
import {baseFor} from '../../forecast/rehearse.ts';
import type {Fix, Risk} from '../../forecast/types.ts';
import type {DrainOptions, Obstacle} from '../../operations/action.ts';
import {occupantsOf} from '../../operations/drain-filters.ts';
import {drainOf} from '../audit.ts';
import {fixesForTrials} from '../fixes/index.ts';
import {blockageOf, whyHeld, type Inquiry} from './holdups.ts';
import {whyLingers, type Answer} from './roots.ts';
import {stepsFor} from './steps.ts';

export type Holdup = Answer & {readonly pod: Pod};

export type HoldupOptions = {
	readonly signal?: AbortSignal;
	/** The drain's flags, where they are known. */
	readonly drain?: DrainOptions;
	/** What the API server last answered to a drain of ours. */
	readonly obstacles?: readonly Obstacle[];
	/** Proving fixes takes many more forecasts than the explanation. */
	readonly isProving?: boolean;
};

/** As in an audit: about a second's worth. */
const mostPodsInProofs = 4000;

async function proveFixes(
	pods: readonly Pod[],
	{rehearsal: {base, actions}, risks, drain}: Inquiry,
	signal?: AbortSignal,
) {
	const found = new Map<Risk | undefined, Fix[]>();
	const known = new Set(risks.map((risk) => problemKey(risk)));
	for (const risk of new Set(pods.map((pod) => blockageOf(pod, risks)))) {
		if (risk && base.work.pods < mostPodsInProofs) {
			found.set(risk, await fixesForTrials(base, risk, [actions], {known, signal, shown: drain}));
		}
	}

	return found;
}

/** Every pod that a drain has yet to get off a node, with its root cause and what to do about it. */
export async function explainDrain(cluster: Cluster, node: string, options: HoldupOptions = {}): Promise<Holdup[]> {
	const {signal, obstacles = [], isProving = false} = options;
	const {state, identity} = cluster;
	const drain = {...options.drain, ignoreDaemonsets: true, timeout: undefined};
	const steps = stepsFor(identity);
	const podsLeft = () => {
		// A pod that a finalizer holds has finished, and a drain still waits for it.
		const held = state.podsOn(node).filter((pod) => isTerminating(pod) && pod.finalizers && !isAgent(pod));
		return [...new Set([...occupantsOf(state, node, drain, cluster.now()), ...held])].toSorted((a, b) =>
			compareText(a.key, b.key),
		);
	};

	if (podsLeft().every((pod) => isTerminating(pod))) {
		return podsLeft().map((pod) => ({pod, ...whyLingers(cluster, pod, steps)}));
	}

	// One refused pod would keep all the others on the node, and hide what their eviction runs into.
	const actions = [drainOf([node], {...drain, force: true, deleteEmptydirData: true})];
	const {rehearsal, risks} = await trialOn(await baseFor(cluster, actions, signal), actions, {signal, isHasty: true});
	const inquiry = {cluster, rehearsal, risks, drain, steps};
	const pods = podsLeft();
	const staying = pods.filter((pod) => !isTerminating(pod));
	const proofs = await proveFixes(isProving ? staying : [], inquiry, signal);
	return Promise.all(
		pods.map(async (pod) => {
			if (isTerminating(pod)) {
				return {pod, ...whyLingers(cluster, pod, steps)};
			}

			const answer = await whyHeld(
				pod,
				inquiry,
				obstacles.find((each) => each.pod.uid === pod.uid),
			);
			const proven = proofs.get(blockageOf(pod, risks))?.map((fix) => ({...fix, proven: true})) ?? [];
			return {pod, ...answer, fixes: [...answer.fixes, ...proven]};
		}),
	);
}
