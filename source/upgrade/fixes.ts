// The audit's fixes, for what harms or stops an upgrade.
import {uniqBy} from 'es-toolkit';
import {isActive} from '../api/pods.ts';
import {fixesForForecast} from '../audit/fixes/index.ts';
import {isSurgeFix} from '../audit/fixes/surge.ts';
import {unique} from '../base/collections.ts';
import {messageKey} from '../base/message.ts';
import {causes, problemKey, type Cause} from '../forecast/causes.ts';
import {forecastOn, trialOn, type ForecastOptions} from '../forecast/forecast.ts';
import type {Base} from '../forecast/rehearse.ts';
import type {Fix, Risk, Watched} from '../forecast/types.ts';
import type {Action} from '../operations/action.ts';
import type {ClusterState} from '../state/state.ts';
import {sizeOf} from './orders.ts';
import {tryUpgrade} from './trial.ts';
import type {Roll} from './types.ts';

const mostDrains = 4;

/** In the units of `sizeOf`. Beyond it, a fix is proven on a drain alone. */
const workOnProofs = 15_000;

const drainOptions = {ignoreDaemonsets: true, deleteEmptydirData: true, force: true, isParallel: true};

const zeroes = new Set<Cause>(['one-node', 'one-zone', 'all-replicas']);

/** An upgrade and a drain may name one outage differently. */
const keyOf = (risk: Risk) => problemKey(zeroes.has(risk.cause) ? {...risk, cause: 'all-replicas'} : risk);

/** The nodes whose drain would show a risk. */
function hostsOf(state: ClusterState, {cause, workload, pods}: Risk): string[] {
	const own = [...pods.flatMap((key) => state.get('Pod', key) ?? []), ...state.podsOf(workload)];
	const hosts = unique(own.flatMap((pod) => (isActive(pod) ? (pod.node ?? []) : [])));
	return zeroes.has(cause) ? hosts : hosts.slice(0, 1);
}

async function fixesForDrains(base: Base, risks: readonly Risk[], options: ForecastOptions & Watched): Promise<Fix[]> {
	const drains = uniqBy(
		risks.map((risk) => hostsOf(base.settled.state, risk)),
		String,
	).filter(({length}) => length > 0);
	const fixes: Fix[] = [];
	let open = risks;
	for (const nodes of drains.slice(0, mostDrains)) {
		const [keys, harmed] = [new Set(open.map((risk) => keyOf(risk))), new Set(open.map(({workload}) => workload))];
		// A drain by itself has no new node to count on, so the room that it lacks is no concern here.
		const isElsewhere = (risk: Risk) => !harmed.has(risk.workload) || !causes[risk.cause].isInherent;
		const isExcused = (risk: Risk) =>
			!keys.has(keyOf(risk)) && (isElsewhere(risk) || options.isExcused?.(risk) === true);
		const actions: Action[] = [{type: 'drain', nodes, options: drainOptions}];
		const trial = await trialOn(base, actions, {...options, isExcused, isHasty: true});
		fixes.push(...(await fixesForForecast(base, actions, trial, {...options, isExcused})));
		open = open.filter(({workload}) => !trial.risks.some((risk) => risk.workload === workload));
	}

	// No platform drains with kubedrill's own surge.
	return uniqBy(
		fixes.filter((fix) => !isSurgeFix(fix)),
		({title}) => messageKey(title),
	);
}

/** Each cures a risk in a drain that shows it and, unless the cluster is large, in the whole upgrade too. */
export async function fixesFor(
	base: Base,
	rolls: readonly Roll[],
	risks: readonly Risk[],
	options: ForecastOptions & Watched,
) {
	const fixes = await fixesForDrains(base, risks, options);
	if (fixes.length * sizeOf(base, rolls) > workOnProofs) {
		return fixes;
	}

	const known = new Set(risks.map((risk) => keyOf(risk)));
	const proven: Fix[] = [];
	for (const fix of fixes) {
		const {after} = await forecastOn(base, fix.actions, {signal: options.signal, isHasty: true});
		const left = await tryUpgrade(after, rolls, {...options, seed: 1, isPassedOver: () => true});
		const isCured = (risk: Risk) =>
			left.risks.every(
				(other) => other.workload !== risk.workload || (known.has(keyOf(other)) && keyOf(other) !== keyOf(risk)),
			);
		const curesAny = risks.some((risk) => risk.workload && risk.text.code !== 'in-some-node-orders' && isCured(risk));
		if (curesAny || left.verdict === 'safe') {
			proven.push(fix);
		}
	}

	return proven;
}
