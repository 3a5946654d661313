import {groupBy} from '../../base/collections.ts';
import type {Forecast, WorkloadForecast} from '../../forecast/types.ts';
import type {Action} from '../../operations/action.ts';
import {changingWorkloads, riskBlocks, summaryOf, worstPodsFirst, type ToldPod} from '../../report/forecast.ts';
import type {ClusterState} from '../../state/state.ts';
import {words} from '../../words/console/forecasts.ts';
import {common} from '../../words/report/common.ts';
import {words as reportWords} from '../../words/report/forecast.ts';
import {say} from '../../words/say.ts';
import {shortNodeName} from '../looks/node-names.ts';
import {shortName, workloadName} from '../looks/pod.ts';
import {fateGlyphs} from '../map/pods.ts';
import type {Overlay} from '../shell/scene.ts';
import {drawn} from '../text/draw.ts';
import {joined, line, type Line, type Part} from '../text/line.ts';
import {badge, bold, faint, heading, inColourOf, verdictMark, warn} from '../text/theme.ts';

/** The predicted moves, and the verdict on the nodes that are acted on. */
export function forecastOverlay({verdict, pods}: Forecast, actions: readonly Action[]): Overlay {
	const marksOf = ({type, nodes}: Extract<Action, {nodes: unknown}>) =>
		nodes.map((node) => [node, {...verdictMark(verdict), text: words.asked(type)}] as const);
	const moved = pods.filter(({fate}) => fate === 'moved');
	return {
		nodes: new Map(actions.flatMap((action) => ('nodes' in action ? marksOf(action) : []))),
		fates: new Map(pods.map((pod) => [pod.pod, pod])),
		arrivals: groupBy(moved, ({to}) => to),
	};
}

const mostPods = 200;
const glyphs = {...fateGlyphs, created: heading('+'), stopped: fateGlyphs.lost, deleted: warn('-')};

function podLines(forecasts: readonly ToldPod[], state: ClusterState): Line[] {
	const rows = forecasts.slice(0, mostPods).map((forecast) => {
		const pod = state.get('Pod', forecast.pod);
		return {...forecast, name: pod ? `${pod.namespace}/${shortName(pod)}` : forecast.pod};
	});
	const width = Math.min(40, Math.max(...rows.map(({name}) => name.length)));
	const lines = rows.map(({name, workload, fate, from, to, reason}) => {
		const pod = line(glyphs[fate] ?? ' ', ' ', inColourOf(workload, name.padEnd(width)));
		return fate === 'moved' || fate === 'created'
			? line(
					pod,
					'  ',
					faint(`${from ? shortNodeName(state, from) : words.new} → `),
					bold(to && shortNodeName(state, to)),
					faint(` ${words.likely}`),
				)
			: joined([pod, warn(reportWords.fates[fate]), fate !== 'blocked' && faint(say(reason))]);
	});
	return forecasts.length > mostPods ? [...lines, faint(`  ${reportWords.more(forecasts.length - mostPods)}`)] : lines;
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
		line(badge(common.verdicts[verdict].toUpperCase(), verdictMark(verdict).colour), ' ', summaryOf(forecast)),
		...drawn(riskBlocks(risks)),
		...notes.map((note) => faint(say(note))),
		...podLines(hit, state),
		dips.length > 0 && line(faint(words.ready), joined(dips, ', ')),
	];
}
