import {chunk, partition} from 'es-toolkit';
import {isDaemon, isHealthy} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {groupBy} from '../../base/collections.ts';
import {compareText} from '../../base/text.ts';
import type {Fate, PodForecast} from '../../forecast/types.ts';
import {toldFate} from '../../report/forecast.ts';
import {words} from '../../words/console/map.ts';
import {words as reportWords} from '../../words/report/forecast.ts';
import {shortNodeName} from '../looks/node-names.ts';
import {glyphOf, inLookOf, podStateOf, shortName, workloadName} from '../looks/pod.ts';
import type {Scene} from '../shell/scene.ts';
import {
	beside,
	flowed,
	joined,
	line,
	lineWidth,
	restyled,
	shortened,
	truncated,
	type Line,
	type Size,
} from '../text/line.ts';
import {accent, bad, bold, faint, inColourOf, selection, warn} from '../text/theme.ts';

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
export function podsDrawnOn(node: string, scene: Scene): Pod[] {
	const nominated = scene.filter.podsOn(scene.state, '').filter((pod) => pod.nominatedNode === node);
	return [...scene.filter.podsOn(scene.state, node), ...nominated].toSorted(
		(a, b) => rankOf(a, scene) - rankOf(b, scene) || compareText(a.workload, b.workload) || compareText(a.name, b.name),
	);
}

const arrivalsOn = (node: Node, scene: Scene) => scene.overlay?.arrivals?.get(node.name) ?? [];

const isPointed = (pod: Pod, {pointedPod}: Scene) => pod.key === pointedPod && pod.node !== undefined;

function stateGlyph(pod: Pod, scene: Scene): Line {
	const predicted = fateGlyphs[scene.overlay?.fates?.get(pod.key)?.fate ?? 'stays'];
	const drawn = glyphOf(pod, podStateOf(pod, scene));
	return predicted ?? (isBackground(pod, scene) && !isStirred(pod, scene) ? faint(drawn) : drawn);
}

const glyph = (pod: Pod, scene: Scene): Line =>
	isPointed(pod, scene) ? restyled(line('▸', stateGlyph(pod, scene)), selection) : stateGlyph(pod, scene);

const isStirred = (pod: Pod, {blocked}: Scene) => !isHealthy(pod) || blocked.has(pod.uid);
const isBackground = (pod: Pod, {spotlight}: Scene) => spotlight !== undefined && pod.namespace !== spotlight;

function detail(pod: Pod, scene: Scene): Line {
	const state = podStateOf(pod, scene);
	return state.detail ? inLookOf(pod, state, state.detail) : [];
}

const arrivalGlyph = ({workload}: PodForecast) => bold(inColourOf(workload, '+'));
const namedArrival = ({workload}: PodForecast) =>
	line(bold(inColourOf(workload, `+ ${workloadName(workload)}`)), faint(` ${words.arrives}`));

/** A static pod's name ends in its node's, which the card already gives. */
const withoutHost = (name: string, pod: Pod | undefined) =>
	pod?.node && name.endsWith(`-${pod.node}`) ? name.slice(0, -pod.node.length - 1) : name;

function named(pod: Pod, scene: Scene, width: number): Line {
	const foreseen = scene.overlay?.fates?.get(pod.key);
	const fate = foreseen ? toldFate(foreseen) : 'stays';
	const prediction = foreseen?.to
		? accent(words.to(shortNodeName(scene.state, foreseen.to)))
		: warn(reportWords.fates[fate]);
	const remark = fate === 'stays' ? detail(pod, scene) : prediction;
	const room = Math.max(10, width - 2 - (remark.length > 0 ? lineWidth(remark) + 1 : 0));
	const name = inColourOf(pod.workload, shortened(withoutHost(shortName(pod), pod), room));
	const start = isPointed(pod, scene)
		? line(glyph(pod, scene), restyled(name, selection))
		: line(glyph(pod, scene), ' ', name);
	return joined([start, remark], ' ');
}

function namedColumns(pods: readonly Pod[], node: Node, scene: Scene, {width, height}: Size): Line[] | undefined {
	const arrivals = arrivalsOn(node, scene);
	const columns = Math.ceil((pods.length + arrivals.length) / Math.max(1, height));
	const columnWidth = Math.floor((width - 2 * (columns - 1)) / Math.max(1, columns));
	const longest = Math.max(0, ...pods.map((pod) => withoutHost(shortName(pod), pod).length));
	// A countdown must not be cut off.
	const remark = Math.max(0, ...pods.map((pod) => lineWidth(detail(pod, scene))));
	if (columns > 1 && columnWidth < Math.min(longest + 2, 20) + remark) {
		return undefined;
	}

	const items = [...pods.map((pod) => named(pod, scene, columnWidth)), ...arrivals.map((pod) => namedArrival(pod))];
	return beside(chunk(items, Math.ceil(items.length / Math.max(1, columns)) || 1), columnWidth, 2);
}

/** Each pod by its name, if they all fit. During a drill, other people's pods share the last lines instead. */
export function namedPods(node: Node, scene: Scene, {width, height}: Size): Line[] | undefined {
	const [others, own] = partition(podsDrawnOn(node.name, scene), (pod) => isBackground(pod, scene));
	const names = namedColumns(own, node, scene, {width, height: Math.max(1, height - Number(others.length > 0))});
	const isCursorLost = names?.length === height && others.some((pod) => isPointed(pod, scene));
	return names && !isCursorLost
		? [...names, ...chipRows(others, [], scene, {width, height: height - names.length})]
		: undefined;
}

/** Past a handful, the pods that are simply ready are counted and the rest still drawn. */
export function glyphRun(pods: readonly Pod[], scene: Scene): Line {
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
		const name = inColourOf(
			workload,
			shortened(withoutHost(workloadName(workload), own[0]), Math.max(6, width - lineWidth(marks) - 1)),
		);
		const chip = line(own[0] && isBackground(own[0], scene) ? faint(name) : name, ' ', marks);
		const isActive = pluses.length > 0 || own.some((pod) => isStirred(pod, scene));
		const urgency = own.some((pod) => isPointed(pod, scene)) ? 3 : Number(isActive) + Number(remark !== undefined);
		return {chip, count: own.length, urgency};
	});
	const flow = (kept: typeof chips) => {
		const hidden = chips.reduce((sum, chip) => sum + (kept.includes(chip) ? 0 : chip.count), 0);
		return flowed([...kept.map(({chip}) => chip), ...(hidden > 0 ? [faint(words.others(hidden))] : [])], width);
	};

	// Workloads where nothing is happening give way first, and a countdown or the cursor last.
	let kept = chips;
	while (kept.length > 1 && flow(kept).length > height) {
		const least = Math.min(...kept.map(({urgency}) => urgency));
		kept = kept.toSpliced(
			kept.findLastIndex(({urgency}) => urgency === least),
			1,
		);
	}

	return flow(kept).slice(0, height);
}

/** `web ●●●◐  db ●`, with a count of the pods that there is no room for. */
export const podsByWorkload = (node: Node, scene: Scene, size: Size): Line[] =>
	chipRows(podsDrawnOn(node.name, scene), arrivalsOn(node, scene), scene, size);

/** A glyph a pod, those that are not simply ready first. */
export function podStrip(node: Node, scene: Scene, width: number): Line {
	const glyphs = [
		...arrivalsOn(node, scene).map((pod) => arrivalGlyph(pod)),
		...podsDrawnOn(node.name, scene).map((pod) => glyph(pod, scene)),
	];
	const isCalm = ([span]: Line) => Number(span?.text === '●');
	return truncated(glyphs.toSorted((a, b) => isCalm(a) - isCalm(b)).flat(), width);
}
