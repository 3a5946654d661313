import {groupBy} from '../base/collections.ts';
import {tableLines} from './columns.ts';
import {counted} from '../base/text.ts';
import type {Fate, Fix, Forecast, PodForecast, Verdict, WorkloadForecast} from '../forecast/types.ts';

const meanings: Record<Verdict, string> = {
	safe: 'it completes, and every workload keeps running',
	degraded: 'it completes, but does harm',
	blocked: 'it never completes',
	unknown: 'it cannot be called safe',
};

const fates: readonly Fate[] = ['blocked', 'lost', 'stuck', 'pending', 'moved', 'stays'];
const mostRows = 40;

const aligned = (rows: ReadonlyArray<readonly string[]>) => tableLines(rows).map((line) => `  ${line}`);

const shortened = (lines: readonly string[]): readonly string[] =>
	lines.length > mostRows ? [...lines.slice(0, mostRows), `  and ${lines.length - mostRows} more`] : lines;

export const section = (title: string, lines: readonly string[]): string[] =>
	lines.length > 0 ? ['', title, ...lines] : [];

function podRow({pod, fate, from, to, reason}: PodForecast): string[] {
	const way = to === undefined ? (from ?? '') : `${from ?? ''} → ${to}`.trim();
	return [fate, pod, way, reason];
}

const workloadRow = ({workload, desired, initialReady, minReady, finalReady}: WorkloadForecast): string[] => [
	workload,
	`${initialReady} now, ${minReady} at the lowest, ${finalReady} of ${desired} at the end`,
];

function tally(pods: readonly PodForecast[]): string {
	const byFate = groupBy(pods, ({fate}) => fate);
	const parts = fates
		.filter((fate) => byFate.has(fate))
		.map((fate) => `${byFate.get(fate)?.length} ${fate === 'stays' ? 'staying' : fate}`);
	return pods.length > 0 ? `${counted(pods.length, 'pod')}: ${parts.join(', ')}.` : 'No pod is affected.';
}

/** A forecast as plain text, the verdict and its reasons first. */
export function forecastLines(forecast: Forecast): string[] {
	const {verdict, pods, workloads, risks, notes} = forecast;
	const byFate = pods.toSorted((a, b) => fates.indexOf(a.fate) - fates.indexOf(b.fate));
	const changing = workloads.filter(
		(each) => each.minReady !== each.initialReady || each.finalReady !== each.initialReady,
	);
	const reasons = risks.map((risk) => `  ${risk.verdict === 'unknown' ? '?' : '✕'} ${risk.text}`);
	return [
		`${verdict.toUpperCase()}: ${meanings[verdict]}. ${tally(pods)}`,
		...shortened(reasons),
		...notes.map((note) => `  Note: ${note}`),
		...section('Pods, with likely destinations', shortened(aligned(byFate.map((pod) => podRow(pod))))),
		...section('Ready pods', shortened(aligned(changing.map((workload) => workloadRow(workload))))),
	];
}

export const fixLines = (fixes: ReadonlyArray<Pick<Fix, 'title' | 'commands'>>, indent = '  '): string[] =>
	fixes.flatMap(({title, commands}) => [
		`${indent}Fix: ${title}`,
		...commands.map((command) => `${indent}  ${command}`),
	]);
