import {pick} from 'es-toolkit';
import {unique} from '../base/collections.ts';
import {addsUp} from '../upgrade/platforms/pace.ts';
import {countNodes} from '../upgrade/rolls.ts';
import {isBeyondSettings} from '../upgrade/suggest.ts';
import type {Roll, Settings, Step, Suggestion, UpgradeForecast} from '../upgrade/types.ts';
import {words as general} from '../words/report/forecast.ts';
import {words} from '../words/report/platform-upgrade.ts';
import {say} from '../words/say.ts';
import {command, item, section, table, type Block, type Blocks} from './blocks.ts';
import {forecastJson} from './forecast-json.ts';
import {forecastBlocks, riskBlocks} from './forecast.ts';

const mostRisks = 20;

/** How many steps are shown at the start, and as many at the end. */
const stepsAtEachEnd = 10;

export const upgradeTitle = ({rolls}: UpgradeForecast): string =>
	words.title(countNodes(rolls), unique(rolls.map(({platform}) => platform.title ?? platform.name)));

function poolRow(roll: Roll): string[] {
	const {name, platform, nodes, pace, timeout, nodeTime, soak, assumed} = roll;
	const marked = (setting: keyof Settings, value: number | string) => `${value}${assumed.includes(setting) ? '*' : ''}`;
	return [
		name,
		platform.name,
		String(nodes.length),
		marked('maxSurge', pace.surge),
		marked('maxUnavailable', addsUp(platform) ? pace.unavailable : pace.atOnce),
		timeout > 0
			? `${marked('timeout', words.duration(timeout))}, ${words.endings[platform.drain.onTimeout]}`
			: marked('timeout', words.none),
		marked('nodeTime', words.duration(nodeTime)),
		marked('soak', words.duration(soak)),
	];
}

const stepRow = ({second, what, nodes}: Step) => [
	words.duration(second * 1000),
	words.stepNames[what],
	words.listed(nodes, 3),
];

/** A drain stands for the cordon before it and the emptying after. */
function stepsBlock({steps}: UpgradeForecast): Block {
	const isImplied = ({what, nodes}: Step, next?: Step) =>
		what === 'drained' || (what === 'cordon' && next?.what === 'drain' && next.nodes.length >= nodes.length);
	const rows = steps.filter((step, index) => !isImplied(step, steps[index + 1])).map((step) => stepRow(step));
	const hidden = rows.length - 2 * stepsAtEachEnd;
	const shown = hidden > 1 ? rows.toSpliced(stepsAtEachEnd, hidden, ['…', '', words.moreSteps(hidden)]) : rows;
	return section(words.steps, [table(words.stepColumns, shown, true)]);
}

function stopLine({stop, steps, rolls}: UpgradeForecast): Block {
	if (!stop || stop.ending === 'skip') {
		return false;
	}

	const done = steps.filter(({what}) => what === 'remove' || what === 'reboot').flatMap(({nodes}) => nodes);
	return words.stops(stop.node, stop.second * 1000, done.length, countNodes(rolls));
}

const shortRisks = (risks: UpgradeForecast['risks']): Blocks => [
	...riskBlocks(risks.slice(0, mostRisks)),
	risks.length > mostRisks && general.more(risks.length - mostRisks),
];

/** In an upgrade every pod moves, so only those that fare otherwise are listed. */
export function upgradeBlocks(forecast: UpgradeForecast): Blocks {
	const {rolls, pods, workloads, risks, beyond, excused} = forecast;
	const [summary] = forecastBlocks(forecast);
	const named = new Set(risks.map(({workload}) => workload));
	const [, ...details] = forecastBlocks({
		...forecast,
		pods: pods.filter(({fate}) => fate !== 'moved' && fate !== 'stays'),
		workloads: workloads.toSorted((a, b) => Number(named.has(b.workload)) - Number(named.has(a.workload))),
	});
	return [
		summary,
		stopLine(forecast),
		section(words.beyond, shortRisks(beyond)),
		section(
			words.accepted,
			excused.slice(0, mostRisks).map(({text}) => item(say(text))),
		),
		section(words.pools, [
			table(
				words.poolColumns,
				rolls.map((roll) => poolRow(roll)),
			),
			rolls.some(({assumed}) => assumed.length > 0) && words.assumed,
		]),
		stepsBlock(forecast),
		...details,
	];
}

/** The flags with which kubedrill plays a suggestion. */
const flagsOf = ({maxSurge, maxUnavailable, timeout}: Suggestion): string =>
	[
		maxSurge !== undefined && `--max-surge ${maxSurge}`,
		maxUnavailable !== undefined && `--max-unavailable ${maxUnavailable}`,
		timeout !== undefined && `--timeout ${timeout / 1000}s`,
	]
		.filter(Boolean)
		.join(' ');

export function suggestionBlocks({verdict, risks}: UpgradeForecast, suggestion: Suggestion | undefined): Blocks {
	if (!suggestion) {
		return verdict === 'safe' ? [] : ['', isBeyondSettings(risks) ? words.beyondSettings : words.noSafeSettings];
	}

	const {isCurrent, seconds, extraNodes, needsSpares, maxSurge = 0, maxUnavailable = 0, commands} = suggestion;
	return [
		section(words.soonest(isCurrent), [
			words.outcome(seconds * 1000, extraNodes),
			needsSpares && words.addSpares(maxSurge),
			commands.length === 0 && words.atOnce(maxUnavailable || maxSurge),
			...commands.map((text) => command(text)),
			!isCurrent && words.seeIt(flagsOf(suggestion)),
		]),
	];
}

const secondsOf = (time: number | undefined) => (time ? time / 1000 : undefined);

const poolJson = ({name, platform, nodes, pace, timeout, nodeTime, soak, ...roll}: Roll) => ({
	name,
	platform: platform.name,
	nodes,
	...pick(roll, ['maxSurge', 'maxUnavailable']),
	surge: pace.surge,
	atOnce: pace.atOnce,
	timeoutSeconds: secondsOf(timeout),
	onTimeout: timeout > 0 ? platform.drain.onTimeout : undefined,
	nodeSeconds: nodeTime / 1000,
	soakSeconds: soak / 1000,
	assumed: roll.assumed,
});

export function upgradeJson(forecast: UpgradeForecast, suggestion: Suggestion | undefined) {
	const {platform, steps, stop, rolls, beyond, excused, extraNodes, orders} = forecast;
	const reasonsOf = (risks: UpgradeForecast['risks']) => forecastJson({...forecast, risks}).reasons;
	return {
		...forecastJson(forecast),
		platform,
		stop: stop && {node: stop.node, pool: stop.roll.name, second: stop.second, what: stop.ending},
		beyond: reasonsOf(beyond),
		accepted: reasonsOf(excused),
		pools: rolls.map((roll) => poolJson(roll)),
		extraNodes,
		orders,
		steps,
		suggestion: suggestion && {
			maxSurge: suggestion.maxSurge,
			maxUnavailable: suggestion.maxUnavailable,
			timeoutSeconds: secondsOf(suggestion.timeout),
			...pick(suggestion, ['seconds', 'extraNodes', 'commands', 'needsSpares', 'isCurrent']),
		},
	};
}
