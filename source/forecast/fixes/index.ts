import type {Cluster} from '../../cluster/cluster.ts';
import {groupBy, unique} from '../../model/collections.ts';
import {isActive} from '../../model/pods.ts';
import type {Pod} from '../../model/records.ts';
import type {Action} from '../../operations/action.ts';
import {kubectlFor} from '../../operations/describe.ts';
import {pendingCause} from '../diagnose.ts';
import {forecastOn, type ForecastOptions} from '../forecast.ts';
import {baseOf, type Base} from '../rehearse.ts';
import type {Fix, Forecast, Risk} from '../types.ts';
import {candidatesFor} from './candidates.ts';
import type {Ladder, Problem} from './remedy.ts';
import {tolerating} from './workloads.ts';

const mostFixes = 3;
const mostProblems = 10;

type Concern = Pick<Risk, 'cause' | 'workload' | 'budgets'>;

/** Names a problem wherever it shows. */
export const problemKey = ({cause, workload}: Omit<Concern, 'budgets'>): string => `${cause} ${workload}`;

/** A fix must do no harm itself, and then pass the test. */
async function prove(
	base: Base,
	ladders: readonly Ladder[],
	isCured: (fixed: Base) => Promise<boolean> | boolean,
	signal?: AbortSignal,
): Promise<Fix[]> {
	const fixes: Fix[] = [];
	for (const ladder of ladders) {
		for (const candidate of fixes.length < mostFixes ? ladder : []) {
			const {forecast, after} = await forecastOn(base, candidate.actions, {signal});
			if (forecast.verdict === 'safe' && (await isCured(after))) {
				fixes.push({commands: candidate.actions.flatMap(action => kubectlFor(action)), ...candidate});
				break;
			}
		}
	}

	return fixes;
}

const hostsOf = (base: Base, workload: string): string[] =>
	unique(base.settled.state.podsOf(workload).flatMap(pod => (isActive(pod) ? (pod.node ?? []) : [])));

/** A rollout moves pods, and a problem that only moved with them is not cured. */
function followingPods(trials: ReadonlyArray<readonly Action[]>, newHosts: readonly string[]): Action[][] {
	const drain = trials.flat().find(action => action.type === 'drain');
	return drain ? newHosts.map(node => [{...drain, nodes: [node]}]) : [];
}

/** Fixes after which none of the trials shows the problem, nor any other that is not already `known`. */
export async function fixesForTrials(
	base: Base,
	concern: Concern,
	trials: ReadonlyArray<readonly Action[]>,
	{known, ...options}: ForecastOptions & {readonly known: ReadonlySet<string>},
): Promise<Fix[]> {
	const {state} = base.settled;
	const {cause, workload, budgets} = concern;
	const [actions = []] = trials;
	const nodes = new Set(actions.flatMap(action => ('nodes' in action ? action.nodes : [])));
	const pods = state.podsOf(workload);
	const pod = pods.find(({node}) => nodes.has(node ?? '')) ?? pods[0];
	if (!pod) {
		return [];
	}

	const problem: Problem = {cause, workload, budgets, state, pod, nodes};
	const taints = actions.flatMap(action => (action.type === 'taint' && 'add' in action.edit ? action.edit.add : []));
	const ladders = [...(taints.length > 0 ? [tolerating(problem, taints)] : []), ...candidatesFor(problem)];
	const oldHosts = new Set(hostsOf(base, workload));
	const isOwn = (risk: Risk) => risk.workload === workload;
	const isOld = (risk: Risk) => problemKey(risk) !== problemKey(concern) && known.has(problemKey(risk));

	async function isCured(fixed: Base) {
		const newHosts = hostsOf(fixed, workload).filter(node => !oldHosts.has(node));
		for (const trial of [...trials, ...followingPods(trials, newHosts)]) {
			const {forecast} = await forecastOn(fixed, trial, options);
			if (forecast.risks.some(risk => (trials.includes(trial) || isOwn(risk)) && !isOld(risk))) {
				return false;
			}
		}

		return true;
	}

	return prove(base, ladders, isCured, options.signal);
}

/** Proven fixes for the harms in a forecast of these actions, worst harm first. */
export async function fixesForForecast(
	base: Base,
	actions: readonly Action[],
	{risks}: Pick<Forecast, 'risks'>,
	options: ForecastOptions = {},
): Promise<Fix[]> {
	const known = new Set(risks.map(risk => problemKey(risk)));
	const problems = [...groupBy(risks, problemKey).values()].flatMap(same => same.slice(0, 1));
	const fixes = new Map<string, Fix>();
	for (const risk of problems.slice(0, mostProblems)) {
		for (const fix of await fixesForTrials(base, risk, [actions], {...options, known})) {
			fixes.set(fix.title, fix);
		}
	}

	return [...fixes.values()];
}

/** Proven fixes after which a Pending pod, or those that take its place, are all placed. */
export async function fixesForPod(cluster: Cluster, pod: Pod, {signal}: ForecastOptions = {}): Promise<Fix[]> {
	const base = await baseOf(cluster, signal);
	const {state} = base.settled;
	const waitingIn = ({settled}: Base) => settled.state.podsOf(pod.workload).filter(each => isActive(each) && !each.node);
	const [waiting] = waitingIn(base);
	if (pod.node !== undefined || !waiting) {
		return [];
	}

	const problem = {cause: pendingCause(waiting), workload: pod.workload, budgets: [], state, pod: waiting};
	return prove(base, candidatesFor({...problem, nodes: new Set()}), fixed => waitingIn(fixed).length === 0, signal);
}
