import {chunk, partition} from 'es-toolkit';
import {isDaemon, isHealthy} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {groupBy} from '../../base/collections.ts';
import {compareText} from '../../base/text.ts';
import type {Fate, PodForecast} from '../../forecast/types.ts';
import {words} from '../../words/console/map.ts';
import {glyphOf, inLookOf, podName, podStateOf, shortName, workloadName} from '../looks/pod.ts';
import type {Scene} from '../shell/scene.ts';
import {beside, flowed, joined, line, lineWidth, shortened, truncated, type Line, type Size} from '../text/line.ts';
import {accent, bad, bold, faint, inColourOf, warn} from '../text/theme.ts';

const mostGlyphs = 8;

export const fateGlyphs: Readonly<Record<Fate, Line | undefined>> = {
	moved: bold(accent('→')),
	pending: warn('◌'),
	blocked: bad('⊘'),
	lost: bad('✕'),
	stuck: bad('✕'),
	stays: undefined,
};

/** A drill's pods come first, and node agents last. */
const rankOf = (pod: Pod, {spotlight}: Scene) =>
	pod.namespace === spotlight ? 0 : 1 + Number(pod.namespace === 'kube-system') + 2 * Number(isDaemon(pod));

/** With those that wait for the node's room after a preemption. */
function podsDrawnOn(node: Node, scene: Scene): Pod[] {
	const nominated = scene.filter.podsOn(scene.state, '').filter((pod) => pod.nominatedNode === node.name);
	return [...scene.filter.podsOn(scene.state, node.name), ...nominated].toSorted(
		(a, b) => rankOf(a, scene) - rankOf(b, scene) || compareText(a.workload, b.workload) || compareText(a.name, b.name),
	);
}

const arrivalsOn = (node: Node, scene: Scene) => scene.overlay?.arrivals?.get(node.name) ?? [];

function glyph(pod: Pod, scene: Scene): Line {
	const predicted = fateGlyphs[scene.overlay?.fates?.get(pod.key)?.fate ?? 'stays'];
	const drawn = glyphOf(pod, podStateOf(pod, scene));
	return predicted ?? (isBackground(pod, scene) && !isStirred(pod, scene) ? faint(drawn) : drawn);
}

const isStirred = (pod: Pod, {blocked}: Scene) => !isHealthy(pod) || blocked.has(pod.uid);
const isBackground = (pod: Pod, {spotlight}: Scene) => spotlight !== undefined && pod.namespace !== spotlight;

function detail(pod: Pod, scene: Scene): Line {
	const state = podStateOf(pod, scene);
	return state.detail ? inLookOf(pod, state, state.detail) : [];
}

const arrivalGlyph = ({workload}: PodForecast) => bold(inColourOf(workload, '+'));
const namedArrival = ({workload}: PodForecast) =>
	line(bold(inColourOf(workload, `+ ${workloadName(workload)}`)), faint(` ${words.arrives}`));

function named(pod: Pod, scene: Scene, width: number): Line {
	const {fate = 'stays', to = ''} = scene.overlay?.fates?.get(pod.key) ?? {};
	const prediction = fate === 'moved' ? accent(words.to(to)) : warn(words.fates[fate]);
	const remark = fate === 'stays' ? detail(pod, scene) : prediction;
	const name = podName(pod, Math.max(10, width - 2 - (remark.length > 0 ? lineWidth(remark) + 1 : 0)));
	return joined([glyph(pod, scene), name, remark], ' ');
}

function namedColumns(pods: readonly Pod[], node: Node, scene: Scene, {width, height}: Size): Line[] | undefined {
	const arrivals = arrivalsOn(node, scene);
	const columns = Math.ceil((pods.length + arrivals.length) / Math.max(1, height));
	const columnWidth = Math.floor((width - 2 * (columns - 1)) / Math.max(1, columns));
	const longest = Math.max(0, ...pods.map((pod) => shortName(pod).length));
	if (columns > 1 && columnWidth < Math.min(longest + 2, 20)) {
		return undefined;
	}

	const items = [...pods.map((pod) => named(pod, scene, columnWidth)), ...arrivals.map((pod) => namedArrival(pod))];
	return beside(chunk(items, Math.ceil(items.length / Math.max(1, columns)) || 1), columnWidth, 2);
}

/** Each pod by its name, if they all fit. During a drill, other people's pods share the last lines instead. */
export function namedPods(node: Node, scene: Scene, {width, height}: Size): Line[] | undefined {
	const [others, own] = partition(podsDrawnOn(node, scene), (pod) => isBackground(pod, scene));
	const names = namedColumns(own, node, scene, {width, height: Math.max(1, height - Number(others.length > 0))});
	return names && [...names, ...chipRows(others, [], scene, {width, height: height - names.length})];
}

/** Past a handful, the pods that are simply ready are counted and the rest still drawn. */
function glyphRun(pods: readonly Pod[], scene: Scene): Line {
	const glyphs = pods.map((pod) => glyph(pod, scene));
	if (glyphs.length <= mostGlyphs) {
		return glyphs.flat();
	}

	const alike = [...groupBy(glyphs, ([span]) => span?.text).values()];
	const runs = alike.map((same) => (same.length > 3 ? line(same[0], faint(`×${same.length}`)) : same.flat()));
	return joined(runs, ' ');
}

function chipRows(drawn: Pod[], arriving: readonly PodForecast[], scene: Scene, {width, height}: Size): Line[] {
	const pods = groupBy(drawn, (pod) => pod.workload);
	const arrivals = groupBy(arriving, (pod) => pod.workload);
	const chips = [...new Set([...pods.keys(), ...arrivals.keys()])].map((workload) => {
		const own = pods.get(workload) ?? [];
		const pluses = (arrivals.get(workload) ?? []).flatMap((pod) => arrivalGlyph(pod));
		const remark = own.map((pod) => detail(pod, scene)).find((remark) => remark.length > 0);
		const marks = joined([line(glyphRun(own, scene), pluses), remark], ' ');
		const name = inColourOf(workload, shortened(workloadName(workload), Math.max(6, width - lineWidth(marks) - 1)));
		const chip = line(own[0] && isBackground(own[0], scene) ? faint(name) : name, ' ', marks);
		return {chip, count: own.length, isStirred: pluses.length > 0 || own.some((pod) => isStirred(pod, scene))};
	});
	const flow = (kept: typeof chips) => {
		const hidden = chips.reduce((sum, chip) => sum + (kept.includes(chip) ? 0 : chip.count), 0);
		return flowed([...kept.map(({chip}) => chip), ...(hidden > 0 ? [faint(words.others(hidden))] : [])], width);
	};

	// Workloads where nothing is happening give way first.
	let kept = chips;
	while (kept.length > 1 && flow(kept).length > height) {
		const calm = kept.findLastIndex((chip, index) => index > 0 && !chip.isStirred);
		kept = kept.toSpliced(calm, 1);
	}

	return flow(kept).slice(0, height);
}

/** `web ●●●◐  db ●`, with a count of the pods that there is no room for. */
export const podsByWorkload = (node: Node, scene: Scene, size: Size): Line[] =>
	chipRows(podsDrawnOn(node, scene), arrivalsOn(node, scene), scene, size);

/** A glyph a pod, those that are not simply ready first. */
export function podStrip(node: Node, scene: Scene, width: number): Line {
	const glyphs = [
		...arrivalsOn(node, scene).map((pod) => arrivalGlyph(pod)),
		...podsDrawnOn(node, scene).map((pod) => glyph(pod, scene)),
	];
	const isCalm = ([span]: Line) => Number(span?.text === '●');
	return truncated(glyphs.toSorted((a, b) => isCalm(a) - isCalm(b)).flat(), width);
}
