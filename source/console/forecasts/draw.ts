import {forecastLines} from '../../report/forecast.ts';
import type {Fate, Forecast, PodForecast, Verdict, WorkloadForecast} from '../../forecast/types.ts';
import {groupBy} from '../../base/collections.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Action} from '../../operations/action.ts';
import {fateGlyphs} from '../map/pods.ts';
import {shortName, workloadName} from '../looks/pod.ts';
import type {NodeMark, Overlay} from '../shell/scene.ts';
import {joined, line, type Line, type Part} from '../text/line.ts';
import {coloured} from '../text/report.ts';
import {badge, bold, faint, inColourOf, verdictLooks, warn} from '../text/theme.ts';

export const verdictMark = (verdict: Verdict): NodeMark => ({...verdictLooks[verdict], text: verdict});

/** The predicted moves, and the verdict on the nodes that are acted on. */
export function forecastOverlay({verdict, pods}: Forecast, actions: readonly Action[]): Overlay {
	const marks = actions.flatMap((action) =>
		'nodes' in action
			? action.nodes.map((node) => [node, {...verdictMark(verdict), text: `${action.type}?`}] as const)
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

const fateOrder: readonly Fate[] = ['blocked', 'lost', 'stuck', 'pending', 'moved', 'stays'];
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
				fate === 'moved' ? line(faint(`${from ?? 'new'} → `), bold(to), faint(' likely')) : warn(fate),
				fate !== 'moved' && fate !== 'blocked' && faint(reason),
			]),
		),
		...(forecasts.length > mostPods ? [faint(`  and ${forecasts.length - mostPods} more`)] : []),
	];
}

function readyCount({workload, desired, initialReady, minReady, finalReady}: WorkloadForecast): Line {
	const counts = `${initialReady}→${minReady}→${finalReady} of ${desired}`;
	const isHarmed = minReady === 0 || finalReady < Math.min(initialReady, desired);
	return line(inColourOf(workload, workloadName(workload)), ' ', isHarmed ? warn(counts) : counts);
}

/** The verdict and its reasons, then the pods that are hit, the worst first, and how low each workload goes. */
export function forecastParts(forecast: Forecast, state: ClusterState): Part[] {
	const {verdict, risks, notes, pods, workloads} = forecast;
	const [summary = ''] = forecastLines(forecast);
	const hit = pods
		.filter(({fate}) => fate !== 'stays')
		.toSorted((a, b) => fateOrder.indexOf(a.fate) - fateOrder.indexOf(b.fate));
	const dips = workloads.filter(
		({initialReady, minReady, finalReady}) => minReady !== initialReady || finalReady !== initialReady,
	);
	return [
		line(badge(verdict.toUpperCase(), verdictLooks[verdict].colour), summary.slice(summary.indexOf(':') + 1)),
		...risks.map(({verdict, text}) => coloured(`${verdict === 'unknown' ? '?' : '✕'} ${text}`)),
		...notes.map((note) => faint(note)),
		...podLines(hit, state),
		dips.length > 0 &&
			line(
				faint('Ready now→lowest→after: '),
				joined(
					dips.map((workload) => readyCount(workload)),
					', ',
				),
			),
	];
}
