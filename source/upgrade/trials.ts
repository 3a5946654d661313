// Plays an upgrade in several orders, and keeps the worst.
import {clamp, uniqBy} from 'es-toolkit';
import {message} from '../base/message.ts';
import {causes, problemKey} from '../forecast/causes.ts';
import type {ForecastOptions} from '../forecast/forecast.ts';
import type {Base} from '../forecast/rehearse.ts';
import type {Risk, Watched} from '../forecast/types.ts';
import {worstFirst} from '../forecast/verdict.ts';
import {sizeOf} from './orders.ts';
import {countNodes} from './rolls.ts';
import {tryUpgrade, type Trial} from './trial.ts';
import type {Roll} from './types.ts';

/** In the units of `sizeOf`. A large cluster gets only the order that is made to do most harm. */
const workOnOrders = 6000;

/** Where the nodes' order is fixed, the scheduler's ties are still not. */
function triesFor(base: Base, rolls: readonly Roll[]): number {
	const most = rolls.every(({platform}) => platform.order === 'name') ? 4 : 8;
	return clamp(Math.floor(workOnOrders / sizeOf(base, rolls)), 1, most);
}

const isBoundToStop = ({risks}: Trial) =>
	risks.some(({verdict, cause}) => verdict === 'blocked' && causes[cause].isInherent);

const keyOf = (risk: Risk) => `${risk.verdict} ${problemKey(risk)}`;

/** The worst order's risks and, unless it stops short, those that only other orders run. */
function risksAmong(worst: Trial, trials: readonly Trial[]): Risk[] {
	const isAlike = trials.every(({verdict}) => verdict === worst.verdict);
	const keys = trials.map(({risks}) => new Set(risks.map((risk) => keyOf(risk))));
	const isSure = (risk: Risk) => (isAlike && worst.play.isHalted) || keys.every((own) => own.has(keyOf(risk)));
	const shown = new Set(worst.risks.map((risk) => problemKey(risk)));
	const others = worst.play.isHalted
		? []
		: trials.flatMap(({risks}) => risks.filter((risk) => !shown.has(problemKey(risk))));
	return [...worst.risks, ...uniqBy(others, problemKey)]
		.map((risk) => (isSure(risk) ? risk : {...risk, text: message('in-some-node-orders', risk.text)}))
		.toSorted(worstFirst);
}

export async function worstTrial(
	base: Base,
	rolls: readonly Roll[],
	{onProgress, ...options}: ForecastOptions & Watched,
) {
	const [tries, nodes] = [triesFor(base, rolls), countNodes(rolls)];
	const trials: Trial[] = [];
	const onBegun = (count: number) =>
		onProgress?.({
			phase: message('playing-upgrade'),
			done: Math.floor((trials.length * nodes + Math.min(count, nodes)) / tries),
			total: nodes,
		});
	const isDecided = (trial: Trial) => isBoundToStop(trial) || (options.isHasty && trial.verdict !== 'safe');
	while (trials.length < tries && !trials.some((trial) => isDecided(trial))) {
		trials.push(await tryUpgrade(base, rolls, {...options, seed: trials.length + 1, onBegun}));
	}

	const worst = trials.toSorted(worstFirst)[0]!;
	const orders = {tried: trials.length, alike: trials.filter(({verdict}) => verdict === worst.verdict).length};
	return {...worst, risks: risksAmong(worst, trials), orders};
}
