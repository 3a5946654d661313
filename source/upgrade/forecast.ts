import {uniqBy} from 'es-toolkit';
import {unique} from '../base/collections.ts';
import {message, messageKey} from '../base/message.ts';
import {problemKey} from '../forecast/causes.ts';
import {lostWorkIn} from '../forecast/checks/jobs.ts';
import {report, type ForecastOptions} from '../forecast/forecast.ts';
import type {Base} from '../forecast/rehearse.ts';
import type {Risk, Watched} from '../forecast/types.ts';
import {worstOf} from '../forecast/verdict.ts';
import {notesOn} from './notes.ts';
import type {Pool} from './platforms/recognise.ts';
import {skewOf, type Target} from './platforms/skew.ts';
import {mainPlatformOf, rollsOf} from './rolls.ts';
import {suggest} from './suggest.ts';
import {tryUpgrade, type Trial} from './trial.ts';
import {worstTrial} from './trials.ts';
import type {Roll, Settings, UpgradeForecast} from './types.ts';

export type UpgradeOptions = ForecastOptions & Watched & {readonly settings?: Settings; readonly to?: Target};

/** A stop hides the rest of the upgrade, and its reader would otherwise meet each blocker in turn. */
async function risksBeyond(
	base: Base,
	rolls: readonly Roll[],
	trial: Trial,
	options: ForecastOptions,
): Promise<Risk[]> {
	const known = new Set(trial.risks.map((risk) => problemKey(risk)));
	const rest =
		trial.play.isHalted && (await tryUpgrade(base, rolls, {...options, seed: trial.seed, isPassedOver: () => true}));
	return rest ? rest.risks.filter((risk) => !known.has(problemKey(risk))) : [];
}

/** Plays the upgrade of these pools on copies of the cluster. The search for better settings takes longer, so it is apart. */
export async function forecastUpgrade(base: Base, pools: readonly Pool[], options: UpgradeOptions = {}) {
	const {present, settled} = base;
	const rolls = rollsOf(present, pools, options.settings);
	const nodes = pools.flatMap((pool) => pool.nodes);
	const skew = options.to ? skewOf(present, nodes, options.to, settled.identity.version) : {risks: [], notes: []};
	const played = await worstTrial(base, rolls, options);
	const risks = [...skew.risks, ...played.risks];
	const trial = {...played, risks, verdict: worstOf(risks)};
	const {play, stop, orders, extraNodes, seconds, rehearsal} = trial;
	const found = report(trial);
	const guesses = unique(rolls.flatMap(({assumed, nodeTime}) => (assumed.includes('nodeTime') ? nodeTime : [])));
	const times = [...guesses.map((time) => message('node-time-assumed', time)), ...found.times];
	const notes = [
		...notesOn(trial, rolls),
		...skew.notes,
		...found.notes,
		...lostWorkIn(base, found),
		...(orders.tried > 1 ? [message('orders-played', orders.tried, orders.alike)] : []),
		...pools.flatMap((pool) => pool.notes),
	];
	const forecast: UpgradeForecast = {
		...found,
		notes: uniqBy(notes, messageKey),
		seconds,
		times,
		platform: mainPlatformOf(rolls).name,
		rolls,
		steps: play.steps,
		batches: play.batches,
		stop,
		assumptions: times,
		beyond: await risksBeyond(base, rolls, trial, options),
		extraNodes,
		orders,
		timeline: rehearsal.timeline,
		startedAt: play.startedAt,
	};
	return {
		forecast,
		suggest: async (onProgress?: Watched['onProgress']) => suggest(base, pools, trial, {...options, onProgress}),
	};
}
