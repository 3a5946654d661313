import {changingWorkloads, riskBlocks, summaryOf, worstPodsFirst} from '../../report/forecast.ts';
import type {Forecast, PodForecast, Verdict, WorkloadForecast} from '../../forecast/types.ts';
import {groupBy} from '../../base/collections.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Action} from '../../operations/action.ts';
import {words} from '../../words/console/forecasts.ts';
import {common} from '../../words/report/common.ts';
import {words as reportWords} from '../../words/report/forecast.ts';
import {say} from '../../words/say.ts';
import {fateGlyphs} from '../map/pods.ts';
import {shortName, workloadName} from '../looks/pod.ts';
import type {NodeMark, Overlay} from '../shell/scene.ts';
import {joined, line, type Line, type Part} from '../text/line.ts';
import {drawn} from '../text/draw.ts';
import {badge, bold, faint, inColourOf, verdictLooks, warn} from '../text/theme.ts';

export const verdictMark = (verdict: Verdict): NodeMark => ({...verdictLooks[verdict], text: common.verdicts[verdict]});

/** The predicted moves, and the verdict on the nodes that are acted on. */
export function forecastOverlay({verdict, pods}: Forecast, actions: readonly Action[]): Overlay {
	const marks = actions.flatMap((action) =>
		'nodes' in action
			? action.nodes.map((node) => [node, {...verdictMark(verdict), text: words.asked(action.type)}] as const)
			: [],
	);
	return {
		nodes: new Map(marks),
		fates: new Map(pods.map((pod) => [pod.pod, pod])),
		arrivals: groupBy(
			pods.filter(({fate}) => fate === 'moved'),
			({to}) => to,
		),
	};
}

const mostPods = 200;

function podLines(forecasts: readonly PodForecast[], state: ClusterState): Line[] {
	const rows = forecasts.slice(0, mostPods).map((forecast) => {
		const pod = state.get('Pod', forecast.pod);
		return {...forecast, name: pod ? `${pod.namespace}/${shortName(pod)}` : forecast.pod};
	});
	const width = Math.min(40, Math.max(...rows.map(({name}) => name.length)));
	return [
		...rows.map(({name, workload, fate, from, to, reason}) =>
			joined([
				line(fateGlyphs[fate] ?? ' ', ' ', inColourOf(workload, name.padEnd(width))),
				fate === 'moved'
					? line(faint(`${from ?? words.new} → `), bold(to), faint(` ${words.likely}`))
					: warn(reportWords.fates[fate]),
				fate !== 'moved' && fate !== 'blocked' && faint(say(reason)),
			]),
		),
		...(forecasts.length > mostPods ? [faint(`  ${reportWords.more(forecasts.length - mostPods)}`)] : []),
	];
}

function readyCount({workload, desired, initialReady, minReady, finalReady}: WorkloadForecast): Line {
	const counts = `${initialReady}→${minReady}→${finalReady} ${words.of} ${desired}`;
	const isHarmed = minReady === 0 || finalReady < Math.min(initialReady, desired);
	return line(inColourOf(workload, workloadName(workload)), ' ', isHarmed ? warn(counts) : counts);
}

/** The verdict and its reasons, then the pods that are hit, the worst first, and how low each workload goes. */
export function forecastParts(forecast: Forecast, state: ClusterState): Part[] {
	const {verdict, risks, notes} = forecast;
	const hit = worstPodsFirst(forecast).filter(({fate}) => fate !== 'stays');
	const dips = changingWorkloads(forecast).map((workload) => readyCount(workload));
	return [
		line(badge(common.verdicts[verdict].toUpperCase(), verdictLooks[verdict].colour), ' ', summaryOf(forecast)),
		...drawn(riskBlocks(risks)),
		...notes.map((note) => faint(say(note))),
		...podLines(hit, state),
		dips.length > 0 && line(faint(words.ready), joined(dips, ', ')),
	];
}
