import {isActive} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {groupBy} from '../../base/collections.ts';
import {words} from '../../words/console/map.ts';
import type {Scene} from '../shell/scene.ts';
import {folded, labelled, line, restyled, wrapped, type Line, type Size} from '../text/line.ts';
import {bold, faint, selection, warn} from '../text/theme.ts';
import {glyphOf, podName, podStateOf} from './pod.ts';

const patience = 2000;

/** The scheduler's first sentence; what follows it is about preemption, and is in the pod's details. */
export function pendingReason(pod: Pod): string {
	if (pod.nominatedNode) {
		return words.nominated(pod.nominatedNode);
	}

	const message = pod.unscheduled?.message ?? words.unscheduled;
	return message.replace(/\.? (no new claims to deallocate, )?preemption: .*/s, '.');
}

/** Those of a running scenario first. */
export const pendingPods = ({filter, state, spotlight}: Scene): Pod[] =>
	filter
		.podsOn(state, '')
		.filter((pod) => isActive(pod))
		.toSorted((a, b) => Number(b.namespace === spotlight) - Number(a.namespace === spotlight));

/** Most pods are placed at once, and a tray that opened for each would shake the map. */
const isWaiting = ({unscheduled, createdAt = 0}: Pod, {now, clock}: Scene) =>
	unscheduled !== undefined || Math.abs(now - createdAt) > patience || clock() - createdAt > patience;

/** A line for each workload's waiting pods, with the scheduler's reason in full where there is room. */
export function pendingTray(scene: Scene, {width, height}: Size): Line[] {
	const waiting = pendingPods(scene).filter((pod) => isWaiting(pod, scene));
	const groups = [...groupBy(waiting, (pod) => `${pod.workload} ${pod.nominatedNode}`).values()];
	const isPointed = (pod: Pod) => pod.key === scene.pointedPod;
	// The pod under the cursor stands for its workload.
	for (const group of groups) {
		group.sort((a, b) => Number(isPointed(b)) - Number(isPointed(a)));
	}

	const shown = groups.slice(0, groups.length > height ? Math.max(1, height - 1) : height);
	const rest = groups.slice(shown.length).flat().length;
	const most = Math.max(1, Math.floor((height - Number(rest > 0)) / shown.length));
	const rowsOf = (pod: Pod, others: number) => {
		const glyph = glyphOf(pod, podStateOf(pod, scene));
		const own = isPointed(pod)
			? restyled(line('▸', glyph, podName(pod, 28)), selection)
			: line(glyph, ' ', podName(pod, 28));
		const name = line(own, others > 0 && warn(` +${others}`));
		return folded(wrapped(line(name, '  ', pendingReason(pod)), width - 10, 2), most, width - 10, ' ');
	};

	const rows = shown.flatMap(([pod, ...others]) => (pod ? rowsOf(pod, others.length) : []));
	const more = rest > 0 ? [faint(words.morePending(rest))] : [];
	return labelled(bold(warn(' Pending ')), 9, [...rows, ...more]).slice(0, height);
}
