import {forecastLines} from '../../forecast/lines.ts';
import type {Forecast, Verdict} from '../../forecast/types.ts';
import {groupBy} from '../../model/collections.ts';
import type {Action} from '../../operations/action.ts';
import type {NodeMark, Overlay} from '../scene.ts';
import {line, type Line} from '../text/line.ts';
import {coloured} from '../text/report.ts';
import {badge, verdictLooks} from '../text/theme.ts';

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

/** What `kubedrill forecast` prints, closed up and with the verdict as a badge. */
export function forecastParts(forecast: Forecast): Line[] {
	const [first = '', ...rest] = forecastLines(forecast).filter(Boolean);
	const verdict = badge(forecast.verdict.toUpperCase(), verdictLooks[forecast.verdict].colour);
	return [line(verdict, first.slice(first.indexOf(':') + 1)), ...rest.map((text) => coloured(text))];
}
