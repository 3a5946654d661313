// One play of an upgrade, judged.
import {partition} from 'es-toolkit';
import {isAgent} from '../api/pods.ts';
import {groupBy} from '../base/collections.ts';
import {weigh, type ForecastOptions} from '../forecast/forecast.ts';
import {rehearseScript, type Base, type Performance, type Stage} from '../forecast/rehearse.ts';
import type {Risk} from '../forecast/types.ts';
import {followChanges} from '../forecast/under-way.ts';
import {worstFirst, worstOf} from '../forecast/verdict.ts';
import {stragglersOf} from './lateness.ts';
import {inOrder} from './orders.ts';
import type {Play, PlayOptions} from './play-state.ts';
import {playUpgrade} from './play.ts';
import {isForced, overruledBy, risksOf} from './risks.ts';
import type {Roll, Step} from './types.ts';

export type TrialOptions = ForecastOptions &
	Pick<PlayOptions, 'isPassedOver'> & {
		readonly seed: number;
		/** Hears how many nodes have been begun. */
		readonly onBegun?: (count: number) => void;
	};

export type Trial = Awaited<ReturnType<typeof playAndJudge>>;

export const nodesAt = (steps: readonly Step[], wanted: Step['what']): string[] =>
	steps.flatMap(({what, nodes}) => (what === wanted ? nodes : []));

/** The most nodes that are paid for at once, beyond the usual. */
function extraNodesIn(steps: readonly Step[]): number {
	let [extra, most] = [0, 0];
	for (const {what, nodes} of steps) {
		extra += nodes.length * (Number(what === 'launch') - Number(what === 'remove'));
		most = Math.max(most, extra);
	}

	return most;
}

async function playAndJudge(base: Base, rolls: readonly Roll[], options: TrialOptions) {
	const {seed, signal, isPassedOver, onBegun} = options;
	/** Why each workload's pods had to be forced out, as the cluster showed it then. */
	const overruled = new Map<string, Risk[]>();
	let play!: Play;
	let endsAt = 0;
	async function script(stage: Stage): Promise<Performance> {
		const {cluster, nodesOut} = stage;
		let begun = 0;
		play = await playUpgrade(cluster, inOrder(base, rolls, seed), {
			signal,
			isPassedOver,
			onStep({what, nodes}) {
				for (const node of what === 'drain' || what === 'join' ? nodes : []) {
					nodesOut.add(node);
				}

				begun += what === 'drain' ? nodes.length : 0;
				onBegun?.(begun);
			},
			onHoldup(holdup) {
				const forced = isForced(holdup) ? holdup.obstacles : [];
				for (const [workload, obstacles] of groupBy(forced, ({pod}) => pod.workload)) {
					overruled.set(workload, overruled.get(workload) ?? overruledBy(stage, {...holdup, obstacles}));
				}
			},
		});
		const doneAt = cluster.now();
		const changes = followChanges(cluster);
		const isCapped = (await cluster.settle({signal})) === 'capped';
		changes.stop();
		endsAt = changes.lastOutside(undefined, doneAt);
		return {
			actions: [{type: 'drain', nodes: nodesAt(play.steps, 'drain'), options: {}}],
			obstacles: play.holdups.filter((holdup) => !isForced(holdup)).flatMap(({obstacles}) => obstacles),
			stragglers: stragglersOf(play),
			remarks: [],
			rejection: undefined,
			isCapped,
			doneAt,
			isRoll: true,
		};
	}

	const rehearsal = await rehearseScript(base, script, {seed, signal});
	const judged = weigh(rehearsal, options);
	const isLetOff = (risk: Risk) => Boolean(options.isExcused?.(risk) || options.isAccepted?.(risk));
	const [excused, risks] = partition(risksOf(play, [...overruled.values()].flat(), judged.risks), isLetOff);
	const held = new Set(risks.flatMap(({verdict, pods}) => (verdict === 'blocked' ? pods : [])));
	const stop = play.holdups.find(
		(holdup) => !isForced(holdup) && (holdup.reason ?? holdup.obstacles.some(({pod}) => held.has(pod.key))),
	);
	const end = Math.round((Math.min(endsAt, rehearsal.endsAt) - play.startedAt) / 1000);
	// A node's agents come and go with it, which is no news.
	const named = new Set(risks.map(({workload}) => workload));
	const agents = judged.endings.filter(({pod}) => isAgent(pod) && !named.has(pod.workload));
	const quiet = new Set(agents.map(({pod}) => pod.workload));
	return {
		...judged,
		endings: judged.endings.filter(({pod}) => !quiet.has(pod.workload)),
		touched: judged.touched.filter(({workload}) => !quiet.has(workload)),
		risks: risks.toSorted(worstFirst),
		excused: [...judged.excused, ...excused],
		verdict: worstOf(risks),
		play,
		seed,
		stop,
		extraNodes: extraNodesIn(play.steps),
		seconds: stop && stop.ending !== 'skip' ? stop.second : end,
	};
}

/** A stop that is only in doubt must not hide what is certain beyond it. */
export async function tryUpgrade(base: Base, rolls: readonly Roll[], options: TrialOptions): Promise<Trial> {
	const first = await playAndJudge(base, rolls, options);
	if (first.stop ?? !first.play.isHalted) {
		return first;
	}

	const whole = await playAndJudge(base, rolls, {...options, isPassedOver: () => true});
	const {node} = whole.stop ?? {};
	return node === undefined
		? whole
		: playAndJudge(base, rolls, {...options, isPassedOver: (holdup) => holdup.node !== node});
}
