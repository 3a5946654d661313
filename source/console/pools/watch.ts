import {setImmediate, setTimeout} from 'node:timers/promises';
import {clamp, sortBy} from 'es-toolkit';
import {SimulatedCluster} from '../../simulator/index.ts';
import {playUpgrade} from '../../upgrade/play.ts';
import {countNodes} from '../../upgrade/rolls.ts';
import {nodesAt} from '../../upgrade/trial.ts';
import type {Roll, Step, UpgradeForecast} from '../../upgrade/types.ts';
import {words} from '../../words/console/pools.ts';
import {words as upgradeWords} from '../../words/report/platform-upgrade.ts';
import {shortNodeName} from '../looks/node-names.ts';
import type {Session} from '../shell/session.ts';
import type {Task} from '../shell/tasks.ts';
import {openTwin} from '../shell/twin.ts';

/** A wait is shown for this many simulated milliseconds, and then skipped. */
const waitShown = 5000;
const skipsAtOnce = 20;

/** How many seconds past the forecast's stop it waits, as a twin breaks ties in its own way. */
const stallShown = 120;

/** The timeline has its own word on cordons and taints. */
const unnoted = new Set<Step['what']>(['taint', 'cordon', 'uncordon', 'drained']);

/** In the order that the forecast reported, which is the worst that it found. */
function asPlayed({rolls, steps}: UpgradeForecast): Roll[] {
	const turns = new Map(nodesAt(steps, 'drain').map((name, index) => [name, index]));
	return rolls.map((roll) => {
		const placed = roll.nodes.map((name) => ({name, turn: turns.get(name) ?? Infinity}));
		return {...roll, nodes: sortBy(placed, ['turn']).map(({name}) => name)};
	});
}

function follow({tab}: Session, task: Task, {seconds}: UpgradeForecast) {
	const draining = new Set<string>();
	return ({what, nodes, second}: Step) => {
		const names = upgradeWords.listed(
			nodes.map((node) => shortNodeName(tab.cluster.state, node)),
			3,
		);
		for (const node of nodes) {
			draining[what === 'drain' ? 'add' : 'delete'](node);
		}

		task.draining = [...draining];
		task.report(
			`${upgradeWords.duration(second * 1000)}  ${upgradeWords.stepNames[what]} ${names}`,
			Math.min(1, second / Math.max(1, seconds)),
		);
		if (!unnoted.has(what)) {
			tab.note('upgrade', `${upgradeWords.stepNames[what]} ${names}`);
		}
	};
}

/** Boots, soaks and timeouts take most of an upgrade, and there is nothing to see in them. */
function skipWaits(cluster: SimulatedCluster, signal: AbortSignal): void {
	let changedAt = cluster.now();
	const stop = cluster.subscribe(() => {
		changedAt = cluster.now();
	});
	const skipping = async () => {
		for (let skips = 0; !signal.aborted; skips++) {
			const isIdle = !cluster.isPaused && cluster.now() - changedAt > waitShown;
			if (isIdle) {
				cluster.skipWait();
			}

			await (isIdle && skips % skipsAtOnce > 0 ? setImmediate() : setTimeout(50));
		}
	};

	void skipping().finally(stop);
}

/** Plays a forecast upgrade on a fresh twin, where its nodes join and leave the map. */
export async function watchUpgrade(session: Session, forecast: UpgradeForecast): Promise<void> {
	await openTwin(session);
	const {cluster} = session;
	if (!(cluster instanceof SimulatedCluster)) {
		return;
	}

	cluster.speed = clamp(2 ** Math.round(Math.log2(countNodes(forecast.rolls) / 2)), 4, 64);
	session.marked.clear();
	session.tell(words.howToWatch);
	const start = cluster.now();
	await session.tasks.start(words.playing, async (task) => {
		const over = new AbortController();
		const signal = AbortSignal.any([task.signal, over.signal]);
		const {stop} = forecast;
		skipWaits(cluster, signal);
		const playing = playUpgrade(cluster, asPlayed(forecast), {signal, onStep: follow(session, task, forecast)});
		// On a running clock, a wait with no end would never say so.
		const deadline = stop?.ending === 'stall' ? start + (stop.second + stallShown) * 1000 : Infinity;
		const stalling = cluster.until(() => false, {deadline, signal}).then(() => undefined);
		const play = await Promise.race([playing, stalling]).finally(() => {
			over.abort();
		});
		cluster.speed = 1;
		const held = play ? play.isHalted && play.holdups.at(-1) : stop;
		const time = cluster.now() - start;
		session.notify(
			held
				? {type: 'warning', text: words.stopped(shortNodeName(cluster.state, held.node), time), hint: words.whyStopped}
				: {type: 'news', text: words.done(time)},
		);
	});
}
