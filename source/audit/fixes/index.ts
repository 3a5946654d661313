import type {Cluster} from '../../cluster/cluster.ts';
import {groupBy, tally, unique} from '../../base/collections.ts';
import {message, messageKey} from '../../base/message.ts';
import {domainOf, zoneKeyOf} from '../../api/nodes.ts';
import {isActive, isHealthy} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import type {Action, DrainOptions} from '../../operations/action.ts';
import {problemKey} from '../../forecast/causes.ts';
import {pendingCause} from '../../forecast/fates.ts';
import {trialOn, type ForecastOptions} from '../../forecast/forecast.ts';
import {baseOf, nodesOf, type Base} from '../../forecast/rehearse.ts';
import type {Fix, Forecast, Risk, Watched} from '../../forecast/types.ts';
import {zonesOf} from '../../forecast/zones.ts';
import {isKnockOn} from '../ranking.ts';
import {candidatesFor, hasRemedy} from './candidates.ts';
import {prove, type Result} from './prove.ts';
import type {Ladder} from './remedy.ts';
import {surgeFirst, surgeFixes} from './surge.ts';
import {tolerating} from './workloads.ts';

const mostWorkloads = 10;

/** Each proof repeats the action. For a zone of a large cluster, that allows only the worst workload its turn. */
const mostPodsInProofs = 20_000;

type Concern = Pick<Risk, 'cause' | 'workload' | 'budgets'>;
type Trial = readonly Action[];

function laddersFor({settled: {state}}: Base, {cause, workload, budgets}: Concern, actions: Trial): Ladder[] {
	const nodes = new Set(nodesOf(actions));
	const pods = state.podsOf(workload);
	const pod = pods.find(({node}) => nodes.has(node ?? '')) ?? pods[0];
	if (!pod) {
		return [];
	}

	const problem = {cause, workload, budgets, state, pod, nodes};
	const taints = actions.flatMap((action) => (action.type === 'taint' && 'add' in action.edit ? action.edit.add : []));
	return [...(taints.length > 0 ? [tolerating(problem, taints)] : []), ...candidatesFor(problem)];
}

const hostsOf = (base: Base, workload: string): string[] =>
	unique(base.settled.state.podsOf(workload).flatMap((pod) => (isActive(pod) ? (pod.node ?? []) : [])));

/** The same disruption as these trials', where they do not go: a node's drain, or the loss of a node or of its zone. */
function trialsAt({settled: {state}}: Base, trials: readonly Trial[], hosts: readonly string[]): Trial[] {
	const actions = trials.flat();
	const model = actions.find((action) => action.type === 'drain' || action.type === 'outage');
	const zones = [...zonesOf(state.nodes()).values()];
	const isZonal = model?.type === 'outage' && zones.some((own) => own.every((node) => model.nodes.includes(node)));
	const tried = new Set(nodesOf(actions));
	const places = isZonal
		? zones.filter((own) => hosts.some((node) => own.includes(node) && !tried.has(node)))
		: hosts.map((node) => [node]);
	return model ? places.map((nodes) => [{...model, nodes}]) : [];
}

/** How many of a workload's pods stay ready through the loss of its fullest zone. */
function survivorsOf({settled: {state}}: Base, workload: string): number {
	const zoneKey = zoneKeyOf(state.nodes());
	const ready = state.podsOf(workload).filter((pod) => isHealthy(pod));
	const zones = tally(ready, ({node = ''}) => domainOf(state.get('Node', node), zoneKey));
	return ready.length - Math.max(0, ...zones.values());
}

/** Fixes after which none of the trials shows the problem, nor any other that is not `known`. */
export async function fixesForTrials(
	base: Base,
	concern: Concern,
	trials: readonly Trial[],
	{known, shown, ...options}: ForecastOptions & {readonly known: ReadonlySet<string>; readonly shown?: DrainOptions},
): Promise<Fix[]> {
	const {workload} = concern;
	const oldHosts = new Set(hostsOf(base, workload));
	const isOld = (risk: Risk) => problemKey(risk) !== problemKey(concern) && known.has(problemKey(risk));

	async function check(fixed: Base): Promise<Result> {
		if (survivorsOf(fixed, workload) < survivorsOf(base, workload)) {
			return 'failed';
		}

		// A rollout moves pods, and a problem that only moved with them is not cured.
		const newHosts = hostsOf(fixed, workload).filter((node) => !oldHosts.has(node));
		for (const trial of [...trials, ...trialsAt(fixed, trials, newHosts)]) {
			const isExcused = (risk: Risk) =>
				isOld(risk) || (!trials.includes(trial) && risk.workload !== workload) || (options.isExcused?.(risk) ?? false);
			const {risks} = await trialOn(fixed, trial, {...options, isExcused, isHasty: true});
			const [risk] = risks;
			if (risk) {
				return risk.workload === workload && risk.cause !== concern.cause ? laddersFor(fixed, risk, trial) : 'failed';
			}
		}

		return 'cured';
	}

	const isExcused = (risk: Risk) => isOld(risk) || (options.isExcused?.(risk) ?? false);
	const surge = hasRemedy(concern.cause)
		? await surgeFixes(base, workload, trials, {...options, shown, isExcused})
		: [];
	const changes = await prove(base, laddersFor(base, concern, trials[0] ?? []), {check, signal: options.signal});
	return [...surge, ...changes];
}

/** Proven fixes for a forecast of these actions. Each cures all that can be cured of one workload, the worst first. */
export async function fixesForForecast(
	base: Base,
	actions: Trial,
	{risks}: Pick<Forecast, 'risks'>,
	{onProgress, ...options}: ForecastOptions & Watched = {},
): Promise<Fix[]> {
	const curable = risks.filter(
		(risk) => (hasRemedy(risk.cause) && !isKnockOn(risk)) || actions.some(({type}) => type === 'taint'),
	);
	const fixes = new Map<string, Fix>();
	const workloads = [...groupBy(curable, ({workload}) => workload).values()].slice(0, mostWorkloads);
	const limit = base.work.pods + mostPodsInProofs;
	for (const [done, own] of workloads.entries()) {
		if (base.work.pods >= limit) {
			break;
		}

		onProgress?.({phase: message('proving-fixes'), done, total: workloads.length});
		const known = new Set(risks.filter((risk) => !own.includes(risk)).map((risk) => problemKey(risk)));
		for (const fix of await fixesForTrials(base, own[0]!, [actions], {...options, known})) {
			fixes.set(messageKey(fix.title), fix);
		}
	}

	return surgeFirst([...fixes.values()]);
}

/** Proven fixes after which a Pending pod, or those that take its place, are all placed. */
export async function fixesForPod(cluster: Cluster, pod: Pod, {signal}: ForecastOptions = {}): Promise<Fix[]> {
	function check({settled: {state}}: Base): Result {
		const {workload} = pod;
		const waiting = state.podsOf(workload).find((each) => isActive(each) && !each.node);
		return waiting
			? candidatesFor({
					cause: pendingCause(state, waiting),
					workload,
					budgets: [],
					pod: waiting,
					state,
					nodes: new Set(),
				})
			: 'cured';
	}

	const base = pod.node === undefined ? await baseOf(cluster, signal) : undefined;
	const start = base && check(base);
	return base && typeof start === 'object' ? prove(base, start, {check, signal}) : [];
}
